#pragma once

#include <cstdint>

#include "engine/core/aligned.h"
#include "engine/search/score.h"

namespace flipstone::search {

/// One thread's latest evaluations by a network. They depend on the position alone, so it changes
/// no move and is never cleared.
class ValueCache {
 public:
  /// It has 2^bits entries of 8 bytes.
  explicit ValueCache(int bits) : shift_(64 - bits), entries_(size_t{1} << bits, ~uint64_t{0}) {}

  /// The logit under a well-mixed key. `evaluate` gives it if it is not there.
  [[gnu::always_inline]] int find(uint64_t key, const auto& evaluate) {
    uint64_t& entry = entries_[key >> shift_];
    if ((entry ^ key << kValueBits) >> kValueBits != 0)
      entry = key << kValueBits | (evaluate() + kMaxLogit);
    return static_cast<int>(entry % (1 << kValueBits)) - kMaxLogit;
  }

  void prefetch(uint64_t key) const { __builtin_prefetch(&entries_[key >> shift_]); }

 private:
  static constexpr int kValueBits = 18;

  int shift_;
  /// The low bits of a key, and below them its value.
  AlignedVector<uint64_t> entries_;
};

}  // namespace flipstone::search
