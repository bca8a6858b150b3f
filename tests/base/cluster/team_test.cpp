#include "base/cluster/team.h"
#include <tbb/task_group.h>
#include <future>
#include "base/cluster/ordered_map.h"
#include "base/io/error.h"
#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

TEST(Team, DoesEachPartOnceAndGoesOnAfterAFault) {
  for (const int threads : {1, 2, 5}) {
    cluster::with_threads(threads, [] {
      const cluster::Team team(4);
      for (size_t loop = 0; loop < 300; ++loop) {
        std::vector<int> calls(loop % 9);
        team.for_each(calls.size(), [&](size_t part) { ++calls[part]; });
        ASSERT_THAT(calls, testing::Each(1));
        if (loop % 100 != 0) continue;
        EXPECT_EQ(error_of([&] { team.for_each(3, [](size_t) { throw Error("fault"); }); }),
                  "fault");
      }
    });
  }
}

TEST(Team, TakesAnIdleThreadBeforeLaterWorkDoes) {
  // Only so that a failure does not hang.
  static constexpr std::chrono::seconds kPatience(30);
  cluster::with_threads(2, [] {
    const cluster::Team team(2);
    std::promise<void> fitted;
    tbb::task_group games;
    games.run([&] { fitted.get_future().wait(); });
    std::array<std::promise<void>, 2> begun;
    team.for_each(2, [&](size_t part) {
      begun[part].set_value();
      EXPECT_EQ(begun[1 - part].get_future().wait_for(kPatience), std::future_status::ready);
    });
    team.dismiss();
    fitted.set_value();
    games.wait();
  });
}

}  // namespace
}  // namespace flipstone::test
