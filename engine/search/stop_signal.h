#pragma once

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

}  // namespace flipstone::search
