#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>
#include "engine/core/aligned.h"

#include "engine/core/move.h"

namespace flipstone::search {

/// The transposition table. A new entry always replaces the one in its slot.
class Table {
 public:
  enum class Bound : uint8_t { kExact, kLower, kUpper };

  struct Entry {
    uint64_t tag = 0;
    int32_t score = 0;
    Move move = kNoMove;
    uint8_t depth = 0;
    Bound bound = Bound::kExact;

    /// Whether the score answers a search with this window.
    bool decides(int alpha, int beta) const {
      return bound == Bound::kExact || (bound == Bound::kLower ? score >= beta : score <= alpha);
    }
  };

  /// Takes at most `bytes`. The first call after clear() sets the size, and later ones can only
  /// raise it. A new size forgets every entry.
  void fit(size_t bytes) {
    const size_t count = std::bit_floor(bytes / sizeof(Entry));
    const bool is_first = !std::exchange(sized_, true);
    if (count == entries_.size() || (count < entries_.size() && !is_first)) return;
    entries_ = AlignedVector<Entry>();
    entries_.resize(count);
  }

  /// Forgets every entry. Self-play does so for each game, so it must not touch them all.
  void clear() {
    sized_ = false;
    if (++epoch_ != 0) return;
    std::ranges::fill(entries_, Entry{});
    epoch_ = 1;
  }

  /// Starts to fetch what find() will read.
  void prefetch(uint64_t key) const {
    if (!entries_.empty()) __builtin_prefetch(&entries_[key & (entries_.size() - 1)]);
  }

  const Entry* find(uint64_t key) const {
    if (entries_.empty()) return nullptr;
    const Entry& entry = entries_[key & (entries_.size() - 1)];
    return entry.tag == tag(key) ? &entry : nullptr;
  }

  /// Stores the result of a search with the window (alpha, beta).
  void store(uint64_t key, int depth, int alpha, int beta, int score, Move move) {
    if (entries_.empty()) return;
    const Bound bound =
        score <= alpha ? Bound::kUpper : (score >= beta ? Bound::kLower : Bound::kExact);
    entries_[key & (entries_.size() - 1)] = {tag(key), score, move, static_cast<uint8_t>(depth),
                                             bound};
  }

 private:
  // The slot already stands for the low bits of the key, which frees them for the epoch.
  uint64_t tag(uint64_t key) const { return (key & ~uint64_t{0xFFFF}) | epoch_; }

  AlignedVector<Entry> entries_;
  uint16_t epoch_ = 1;
  bool sized_ = false;
};

}  // namespace flipstone::search
