#include "base/cluster/team.h"
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>
#include <atomic>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>
#include "base/cluster/ordered_map.h"
#include "base/io/stopwatch.h"

namespace flipstone::cluster {

/// The indices of a loop that one thread has the first claim to.
class alignas(64) LoopShare {
 public:
  void set(size_t first, size_t end) {
    range_ = {static_cast<uint32_t>(first), static_cast<uint32_t>(end)};
  }

  /// Its owner takes from the front, and others from the back.
  std::optional<size_t> take(bool is_owner) {
    for (Range old = range_; old.first < old.end;) {
      const Range rest = is_owner ? Range{old.first + 1, old.end} : Range{old.first, old.end - 1};
      if (range_.compare_exchange_weak(old, rest)) return is_owner ? old.first : rest.end;
    }
    return std::nullopt;
  }

 private:
  struct alignas(8) Range {
    uint32_t first;
    uint32_t end;
  };

  std::atomic<Range> range_;
};

/// A thread has the same share of each loop, and so finds what it wrote last time in its own cache.
class Team::Members {
 public:
  explicit Members(size_t size) : shares_(std::max<size_t>(size, 1)) {
    for (size_t member = 1; member < size; ++member) {
      helpers_.run([this, member, leader = std::this_thread::get_id()] {
        if (std::this_thread::get_id() != leader) help(member);
      });
    }
  }

  ~Members() {
    dismiss();
    helpers_.wait();
  }

  void dismiss() { dismissed_ = true; }

  void for_each(size_t count, const std::function<void(size_t)>& work) {
    work_ = &work;
    unfinished_ = count;
    for (size_t i = 0; i < shares_.size(); ++i)
      shares_[i].set(count * i / shares_.size(), count * (i + 1) / shares_.size());
    ++loops_;
    take_parts(0);
    wait_until([this] { return unfinished_ == 0; });
    if (fault_) std::rethrow_exception(std::exchange(fault_, nullptr));
  }

 private:
  static void wait_until(const auto& is_over) {
    // A pause of a few microseconds is usual. A longer one may mean that another needs this core.
    constexpr int kPatience = 20'000;
    for (int64_t idle = 0; !is_over(); ++idle) {
      if (idle > kPatience) std::this_thread::yield();
    }
  }

  void help(size_t member) {
    while (!dismissed_) {
      const uint64_t seen = loops_;
      take_parts(member);
      wait_until([&] { return loops_ != seen || dismissed_; });
    }
  }

  void take_parts(size_t member) {
    size_t done = 0;
    for (size_t i = 0; i < shares_.size(); ++i) {
      LoopShare& share = shares_[(member + i) % shares_.size()];
      for (; const std::optional<size_t> index = share.take(i == 0); ++done) do_part(*index);
    }
    if (done > 0) unfinished_ -= done;
  }

  void do_part(size_t index) {
    try {
      (*work_)(index);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!fault_) fault_ = std::current_exception();
    }
  }

  std::vector<LoopShare> shares_;
  alignas(64) std::atomic<uint64_t> loops_ = 0;
  std::atomic<bool> dismissed_ = false;
  const std::function<void(size_t)>* work_ = nullptr;
  alignas(64) std::atomic<size_t> unfinished_ = 0;
  std::mutex mutex_;
  std::exception_ptr fault_;
  tbb::task_group helpers_;
};

Team::Team() = default;

Team::Team(size_t size, Watcher watcher)
    : members_(std::make_unique<Members>(std::min<size_t>(size, thread_count()))),
      size_(size),
      watcher_(std::move(watcher)) {}

Team::~Team() = default;

void Team::for_each(size_t count, const std::function<void(size_t)>& work) const {
  if (!members_) {
    tbb::parallel_for(size_t{0}, count, work);
  } else if (!watcher_) {
    members_->for_each(count, work);
  } else {
    std::vector<double> seconds(count);
    members_->for_each(count, [&](size_t index) {
      const io::Stopwatch watch;
      work(index);
      seconds[index] = watch.seconds();
    });
    watcher_(size_, seconds);
  }
}

void Team::dismiss() const {
  if (members_) members_->dismiss();
}

}  // namespace flipstone::cluster
