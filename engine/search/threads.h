#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include <array>
#include <cstdint>
#include "engine/search/budget.h"

namespace flipstone::search {

/// What the threads of a search are in the middle of, by key. Each puts those moves off,
/// so that they share a node's moves out. Two keys may meet in a place, which only costs time.
/// Keys that differ in their low six bits alone share a cache line.
class BusyMoves {
 public:
  bool has(uint64_t key) const {
    return places_[key % kPlaces].load(std::memory_order_relaxed) == tag(key);
  }

  /// Marks a key while it lives.
  class Mark {
   public:
    Mark(BusyMoves& busy, uint64_t key) : place_(busy.places_[key % kPlaces]) {
      place_.store(tag(key), std::memory_order_relaxed);
    }
    ~Mark() { place_.store(0, std::memory_order_relaxed); }

   private:
    std::atomic<uint8_t>& place_;
  };

 private:
  static uint8_t tag(uint64_t key) { return key >> 56 | 1; }

  static constexpr size_t kPlaces = 1 << 15;
  alignas(64) std::array<std::atomic<uint8_t>, kPlaces> places_{};
};

/// The threads of one search. The first leads, and the others help it for as long as it works.
/// They are the standard library's, since the static players cannot link TBB.
class SearchThreads {
 public:
  SearchThreads() {
    signal_.raise_when([this] { return dismissed_.load(std::memory_order_relaxed); });
  }

  /// What the helpers' budgets obey.
  const StopSignal& signal() const { return signal_; }

  /// Calls `help(i)` for i from 1 to below `size`.
  void run(size_t size, const auto& lead, const auto& help) {
    dismissed_ = false;
    std::vector<std::jthread> helpers;
    // However the lead ends, the helpers are dismissed before they are joined.
    const auto dismiss = [](std::atomic<bool>* flag) { *flag = true; };
    const std::unique_ptr<std::atomic<bool>, decltype(dismiss)> guard(&dismissed_, dismiss);
    for (size_t index = 1; index < size; ++index) helpers.emplace_back(help, index);
    lead();
  }

 private:
  std::atomic<bool> dismissed_ = false;
  StopSignal signal_;
};

}  // namespace flipstone::search
