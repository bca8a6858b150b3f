#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace flipstone::gomoku {

/// What the policy says of a position's likeliest moves, which are all that most nodes need.
struct Leaders {
  int doubt = 0;
  /// Those of RankedMoves, in falling order.
  std::array<int, 5> keys{};
};

/// One thread's latest Leaders. Half of all nodes come again, and are spared the network. Like a
/// search::ValueCache, it changes no move.
class LeaderCache {
 public:
  /// `rank` gives them if they are not there.
  [[gnu::always_inline]] Leaders find(uint64_t hash, const auto& rank) {
    Entry& entry = entries_[slot_of(hash)];
    if (entry.hash != hash) entry = {hash, rank()};
    return entry.leaders;
  }

  void prefetch(uint64_t hash) const { __builtin_prefetch(&entries_[slot_of(hash)]); }

 private:
  struct Entry {
    uint64_t hash = ~uint64_t{0};
    Leaders leaders;
  };
  static constexpr int kBits = 13;

  static size_t slot_of(uint64_t hash) { return hash >> (64 - kBits); }

  std::vector<Entry> entries_ = std::vector<Entry>(1 << kBits);
};

}  // namespace flipstone::gomoku
