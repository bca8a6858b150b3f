#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "engine/core/aligned.h"
#include "engine/core/move.h"
#include "engine/search/slot.h"

namespace flipstone::search {

/// The transposition table, which all threads of a search share.
class Table {
 public:
  enum class Bound : uint8_t { kNone, kExact, kLower, kUpper };

  struct Entry {
    int64_t score : 24;
    int64_t move : 10;
    int64_t depth : 14;
    Bound bound : 8;
    /// Counts the searches since clear().
    uint8_t age : 8;

    /// False for a key that the table lacks. GCC copies a std::optional of this through memory,
    /// which cost a search's threads a tenth of their time.
    explicit operator bool() const { return bound != Bound::kNone; }

    /// Whether the score answers a search with this window.
    bool decides(int alpha, int beta) const {
      return bound == Bound::kExact || (bound == Bound::kLower ? score >= beta : score <= alpha);
    }
  };
  static constexpr size_t kEntryBytes = sizeof(Slot<Entry>);

  /// Makes a key's place a bucket of one cache line, which gives up its oldest entry, or else its
  /// shallowest. Without this a key has one slot, and a new entry always takes it.
  void use_buckets() { ways_ = 64 / kEntryBytes; }

  /// Starts a search, with at most `bytes`. The first call after clear() sets the size, and later
  /// ones can only raise it. A new size forgets every entry.
  void fit(size_t bytes) {
    ++age_;
    const size_t count = std::bit_floor(bytes / kEntryBytes / ways_) * ways_;
    const bool is_first = !std::exchange(sized_, true);
    if (count == slots_.size() || (count < slots_.size() && !is_first)) return;
    slots_ = AlignedVector<Slot<Entry>>();
    slots_.resize(count);
  }

  /// Forgets every entry. Self-play does so for each game, so it must not touch them all.
  void clear() {
    sized_ = false;
    age_ = 0;
    if (++epoch_ != 0) return;
    std::ranges::fill(slots_, Slot<Entry>());
    epoch_ = 1;
  }

  /// Starts to fetch what find() will read.
  void prefetch(uint64_t key) const {
    if (!slots_.empty()) __builtin_prefetch(&slots_[first_slot(key)]);
  }

  Entry find(uint64_t key) const {
    if (slots_.empty()) return {};
    for (size_t way = 0; way < ways_; ++way) {
      const auto [stored, entry] = slots_[first_slot(key) + way].load();
      if (stored == tag(key)) return entry;
    }
    return {};
  }

  /// Stores the result of a search with the window (alpha, beta).
  void store(uint64_t key, int depth, int alpha, int beta, int score, Move move) {
    if (slots_.empty()) return;
    const Bound bound =
        score <= alpha ? Bound::kUpper : (score >= beta ? Bound::kLower : Bound::kExact);
    Slot<Entry>* bucket = &slots_[first_slot(key)];
    Slot<Entry>* victim = bucket;
    for (int64_t way = 0, least = INT64_MAX; ways_ > 1 && std::cmp_less(way, ways_); ++way) {
      const auto [stored, entry] = bucket[way].load();
      if (stored == tag(key)) {
        if (entry.age == age_ && entry.depth > 2 * depth) return;
        // A search that failed low knows no best move.
        if (bound == Bound::kUpper) move = static_cast<Move>(entry.move);
        victim = bucket + way;
        break;
      }
      const int64_t worth = static_cast<uint16_t>(stored) != epoch_
                                ? -1
                                : entry.depth >> std::min((age_ - entry.age) & 255, 16);
      if (worth >= least) continue;
      least = worth;
      victim = bucket + way;
    }
    victim->store(tag(key), {score, move, depth, bound, age_});
  }

 private:
  size_t first_slot(uint64_t key) const { return key & (slots_.size() - ways_); }
  // The slot already stands for the low bits of the key, which frees them for the epoch.
  uint64_t tag(uint64_t key) const { return (key & ~uint64_t{0xFFFF}) | epoch_; }

  AlignedVector<Slot<Entry>> slots_;
  size_t ways_ = 1;
  uint16_t epoch_ = 1;
  uint8_t age_ = 0;
  bool sized_ = false;
};

}  // namespace flipstone::search
