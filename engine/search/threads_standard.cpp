// For the static build of the players, as TBB comes only as a shared library.

#include <thread>
#include <vector>

#include "engine/search/crew.h"

namespace flipstone::search {

void run_together(size_t count, const std::function<void(size_t)>& work) {
  std::vector<std::jthread> helpers;
  for (size_t i = 1; i < count; ++i) helpers.emplace_back(work, i);
  work(0);
}

}  // namespace flipstone::search
