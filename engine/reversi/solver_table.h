#pragma once

#include <algorithm>
#include <array>

#include "engine/core/aligned.h"
#include "engine/reversi/bitboard.h"
#include "engine/search/slot.h"

namespace flipstone::reversi {

/// Bounds on the final margins of positions. A bucket is one cache line, and gives up the entry
/// that was cheapest to find.
class SolverTable {
 public:
  struct Entry {
    uint16_t epoch = 0;
    int8_t low = -64;
    int8_t high = 64;
    int8_t move = kNoMove;
    uint8_t empty = 0;
    /// That of the pass that found the bounds.
    uint16_t level = 0;
  };

  /// Makes room for a root with that many empty squares. What is in use follows from the roots
  /// since clear() alone, so that equal games count equal nodes.
  void fit(int empty, size_t max_bytes) {
    const size_t wanted = size_t{1} << std::clamp(4 * (empty - 7) / 3 - 2, 4, 22);
    const size_t count = std::min(wanted, std::bit_floor(max_bytes / sizeof(Bucket) | 1));
    if (count <= used_) return;
    clear();
    used_ = count;
    if (count <= buckets_.size()) return;
    buckets_ = AlignedVector<Bucket>();
    buckets_.resize(count);
  }

  void clear() {
    used_ = 0;
    if (++epoch_ != 0) return;
    std::ranges::fill(buckets_, Bucket{});
    epoch_ = 1;
  }

  static uint64_t key_of(Discs discs) {
    const auto mix = [](uint64_t bits) { return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15; };
    const uint64_t key = mix(mix(mix(discs.own)) ^ discs.other);
    return key ^ key >> 32;
  }

  void prefetch(uint64_t key) const { __builtin_prefetch(&buckets_[key & (used_ - 1)]); }

  /// Bounds that say nothing, if no pass as careful as `level` knows the position.
  Entry find(uint64_t key, int level) const {
    for (const auto& slot : buckets_[key & (used_ - 1)]) {
      const auto [stored, entry] = slot.load();
      if (stored == key && entry.epoch == epoch_)
        return entry.level >= level ? entry : Entry{.move = entry.move};
    }
    return {};
  }

  void store(uint64_t key, Entry news) {
    news.epoch = epoch_;
    const auto worth = [&](const search::Slot<Entry>& slot) {
      const auto [stored, entry] = slot.load();
      return entry.epoch != epoch_ ? 0 : (stored == key ? -1 : entry.empty);
    };
    std::ranges::min_element(buckets_[key & (used_ - 1)], {}, worth)->store(key, news);
  }

 private:
  using Bucket = std::array<search::Slot<Entry>, 4>;

  AlignedVector<Bucket> buckets_;
  size_t used_ = 0;
  uint16_t epoch_ = 1;
};

}  // namespace flipstone::reversi
