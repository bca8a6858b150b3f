#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "engine/search/stop_signal.h"

namespace flipstone::search {

/// Runs `work(i)` for each i below `count`: 0 on the caller's thread, and the others beside it
/// where threads are free, or else after it. threads_tbb.cpp and threads_standard.cpp each have it.
void run_together(size_t count, const std::function<void(size_t)>& work);

/// The threads of one search. The first leads, and the others help it for as long as it works.
class Crew {
 public:
  Crew() {
    signal_.raise_when([this] { return dismissed_.load(std::memory_order_relaxed); });
  }

  /// What the helpers' budgets obey.
  const StopSignal& signal() const { return signal_; }

  /// Calls `help(i)` for i from 1 to below `size`.
  void run(size_t size, const auto& lead, const auto& help) {
    if (size == 1) return lead();
    dismissed_ = false;
    run_together(size, [&](size_t index) {
      if (index > 0) return dismissed_ ? void() : help(index);
      const auto dismiss = [](Crew* crew) { crew->dismissed_ = true; };
      const std::unique_ptr<Crew, decltype(dismiss)> guard(this, dismiss);
      lead();
    });
  }

 private:
  std::atomic<bool> dismissed_ = false;
  StopSignal signal_;
};

}  // namespace flipstone::search
