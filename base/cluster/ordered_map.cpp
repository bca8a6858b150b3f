#include "base/cluster/ordered_map.h"
#include <tbb/enumerable_thread_specific.h>
#include <tbb/global_control.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include "base/io/machine.h"
#include "base/io/scope.h"

namespace flipstone::cluster {
namespace {

/// So that a long game keeps no thread waiting for its answer to be taken.
constexpr size_t kRequestsAhead = 32;

void map_on_threads(const AnyTask& task, const Executor::Source& next, const Executor::Sink& take) {
  io::Scope* scope = io::Scope::current();
  tbb::enumerable_thread_specific<AnyTask::Handler> handlers(task.make_handler);
  const auto deal = [&](tbb::flow_control& flow) {
    const io::Scope::Member member(scope);
    std::any request = next();
    if (!request.has_value()) flow.stop();
    return request;
  };
  const auto work = [&](const std::any& request) {
    const io::Scope::Member member(scope);
    return handlers.local()(request);
  };
  const auto gather = [&](std::any answer) {
    const io::Scope::Member member(scope);
    take(std::move(answer));
  };
  tbb::parallel_pipeline(
      kRequestsAhead * thread_count(),
      tbb::make_filter<void, std::any>(tbb::filter_mode::serial_in_order, deal) &
          tbb::make_filter<std::any, std::any>(tbb::filter_mode::parallel, work) &
          tbb::make_filter<std::any, void>(tbb::filter_mode::serial_in_order, gather));
}

}  // namespace

Executor::Pending Executor::start(AnyTask task, Source next) {
  return [task = std::move(task), next = std::move(next)](const Sink& take) {
    with_room_for(task.threads, [&] { map_on_threads(task, next, take); });
  };
}

Executor& Executor::at_home() { return threads(); }

Executor& threads() {
  static Executor executor;
  return executor;
}

void with_threads(int count, const std::function<void()>& work) {
  if (count == 0) {
    const int cores = io::usable_cores();
    count = std::min(cores, thread_count());
  }
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, count);
  tbb::task_arena(count).execute(work);
}

void with_room_for(int threads, const std::function<void()>& work) {
  threads == 1 ? work() : tbb::task_arena(std::max(1, thread_count() / threads)).execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

}  // namespace flipstone::cluster
