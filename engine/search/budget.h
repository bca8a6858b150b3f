#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>
#include <utility>

#include <chrono>
#include <functional>

namespace flipstone::search {

/// Tells every worker of an engine when to end a search: at its deadline, or on request.
class StopSignal {
 public:
  /// Starts the time of a search; 0 for no deadline.
  void start(int ms) {
    timed_ = ms > 0;
    if (timed_) deadline_ = Clock::now() + std::chrono::milliseconds(ms);
  }
  void raise_when(std::function<bool()> requested) { requested_ = std::move(requested); }

  bool may_rise() const { return timed_ || requested_; }
  bool raised() const {
    return (timed_ && Clock::now() >= deadline_) || (requested_ && requested_());
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool timed_ = false;
  Clock::time_point deadline_;
  std::function<bool()> requested_;
};

/// Counts the nodes of one worker's search, and says when that must end.
class Budget {
 public:
  explicit Budget(const StopSignal& stop) : stop_(&stop) {}

  void obey(const StopSignal& stop) { stop_ = &stop; }

  void start() {
    nodes_ = 0;
    published_.store(0, std::memory_order_relaxed);
    suspend();
  }

  /// Lets the search run whatever the limits.
  void suspend() {
    spent_ = false;
    next_check_ = kNever;
  }

  /// Obeys the stop signal, and a limit on the nodes since the start unless that is 0.
  void enforce(uint64_t max_nodes) {
    max_nodes_ = max_nodes > 0 ? max_nodes : kNever;
    check();
  }

  /// Makes a budget that is not spent seem so until resume(), which unwinds a search.
  void pause() {
    spent_ = true;
    paused_check_ = std::exchange(next_check_, kNever);
  }
  void resume() {
    spent_ = false;
    next_check_ = paused_check_;
  }

  void count(uint64_t nodes = 1) {
    nodes_ += nodes;
    if (nodes_ >= next_check_) [[unlikely]] {
      check();
    }
  }

  bool spent() const { return spent_; }
  uint64_t nodes() const { return nodes_; }
  /// The nodes at the last look at the stop signal. Any thread may ask.
  uint64_t published_nodes() const { return published_.load(std::memory_order_relaxed); }

 private:
  static constexpr uint64_t kNever = std::numeric_limits<uint64_t>::max();
  static constexpr uint64_t kNodesBetweenClockReads = 512;

  [[gnu::noinline]] void check() {
    published_.store(nodes_, std::memory_order_relaxed);
    spent_ = nodes_ >= max_nodes_ || stop_->raised();
    next_check_ =
        stop_->may_rise() ? std::min(max_nodes_, nodes_ + kNodesBetweenClockReads) : max_nodes_;
  }

  const StopSignal* stop_;
  std::atomic<uint64_t> published_ = 0;
  uint64_t nodes_ = 0;
  uint64_t next_check_ = kNever;
  uint64_t paused_check_ = kNever;
  uint64_t max_nodes_ = kNever;
  bool spent_ = false;
};

}  // namespace flipstone::search
