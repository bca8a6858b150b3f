#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>

#include "engine/search/crew.h"

namespace flipstone::search {

void run_together(size_t count, const std::function<void(size_t)>& work) {
  count = std::min(count,
                   tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  // In an arena of its own, a thread that waits for its helpers takes up no other game.
  thread_local std::unique_ptr<tbb::task_arena> arena;
  if (!arena || arena->max_concurrency() != static_cast<int>(count))
    arena = std::make_unique<tbb::task_arena>(static_cast<int>(count));
  arena->execute([&] {
    tbb::task_group helpers;
    for (size_t i = 1; i < count; ++i) helpers.run([&work, i] { work(i); });
    work(0);
    helpers.wait();
  });
}

}  // namespace flipstone::search
