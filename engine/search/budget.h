#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>

namespace flipstone::search {

/// Counts the nodes of one search, and says when its nodes or its time are spent.
class Budget {
 public:
  void start(int ms) {
    nodes_ = 0;
    timed_ = ms > 0;
    if (timed_) deadline_ = Clock::now() + std::chrono::milliseconds(ms);
    suspend();
  }

  /// Lets the search run whatever the limits.
  void suspend() {
    spent_ = false;
    next_check_ = kNever;
  }

  /// Applies the time limit, and a limit on the nodes since the start unless that is 0.
  void enforce(uint64_t max_nodes) {
    max_nodes_ = max_nodes > 0 ? max_nodes : kNever;
    check();
  }

  void count(uint64_t nodes = 1) {
    nodes_ += nodes;
    if (nodes_ >= next_check_) [[unlikely]] {
      check();
    }
  }

  /// Later searches also run out of time once this says so.
  void stop_when(std::function<bool()> stopped) { stopped_ = std::move(stopped); }

  bool out_of_time() const {
    return (timed_ && Clock::now() >= deadline_) || (stopped_ && stopped_());
  }
  bool spent() const { return spent_; }
  uint64_t nodes() const { return nodes_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr uint64_t kNever = std::numeric_limits<uint64_t>::max();
  static constexpr uint64_t kNodesBetweenClockReads = 512;

  [[gnu::noinline]] void check() {
    spent_ = nodes_ >= max_nodes_ || out_of_time();
    next_check_ =
        timed_ || stopped_ ? std::min(max_nodes_, nodes_ + kNodesBetweenClockReads) : max_nodes_;
  }

  uint64_t nodes_ = 0;
  uint64_t next_check_ = kNever;
  uint64_t max_nodes_ = kNever;
  bool spent_ = false;
  bool timed_ = false;
  Clock::time_point deadline_;
  std::function<bool()> stopped_;
};

}  // namespace flipstone::search
