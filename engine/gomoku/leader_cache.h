#pragma once

#include <array>
#include <cstdint>

#include "engine/core/aligned.h"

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
  /// It has 2^bits entries of 32 bytes.
  explicit LeaderCache(int bits) : shift_(64 - bits), entries_(size_t{1} << bits) {}

  /// `rank` gives them if they are not there.
  [[gnu::always_inline]] Leaders find(uint64_t hash, const auto& rank) {
    Entry& entry = entries_[hash >> shift_];
    if (entry.hash != hash) entry = {hash, rank()};
    return entry.leaders;
  }

  void prefetch(uint64_t hash) const { __builtin_prefetch(&entries_[hash >> shift_]); }

 private:
  struct Entry {
    uint64_t hash = ~uint64_t{0};
    Leaders leaders;
  };

  int shift_;
  AlignedVector<Entry> entries_;
};

}  // namespace flipstone::gomoku
