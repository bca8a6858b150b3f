// Searches on several threads. They are also run under ThreadSanitizer.

#include <tbb/global_control.h>

#include "engine/core/notation.h"
#include "engine/games.h"
#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

class SearchThreads : public testing::Test {
 protected:
  static std::vector<std::unique_ptr<Board>> endgames(int empty, int games) {
    auto boards = random_positions(*reversi(), games, 7);
    std::erase_if(
        boards, [&](const auto& board) { return board->over() || empty_squares(*board) != empty; });
    return boards;
  }

  tbb::global_control threads_{tbb::global_control::max_allowed_parallelism, 4};
};

TEST_F(SearchThreads, APlainSearchIsStillMinimax) {
  for (const std::string& name : game_names()) {
    // Deep enough for the threads to share nodes below the root's moves.
    const auto game = make_game({name, name == "reversi" ? 8 : 9, ""});
    const search::Limits limits{.depth = name == "reversi" ? 6 : 5};
    search::Engine alone(game->baseline(), {.limits = limits});
    search::Engine together(game->baseline(), {.limits = limits, .threads = 3});
    const auto boards = random_positions(*game, 1, 3);
    for (size_t i = 1; i < boards.size(); i += 6) {
      const search::Result expected = alone.search(*boards[i]);
      const search::Result result = together.search(*boards[i]);
      ASSERT_EQ(result.score.shown, expected.score.shown) << board_text(*game, *boards[i]);
      ASSERT_EQ(result.best, expected.best);
    }
  }
}

TEST_F(SearchThreads, TheSolverIsExactOnAnyNumberAndAfterItsSelectivePasses) {
  search::Engine plain(reversi()->baseline(), {.limits = {.depth = 1}, .exact = 64});
  const auto network = network::make_evaluator(*reversi(), random_flat_model(*reversi(), {16}, 1));
  for (const auto& board : endgames(16, 4)) {
    const std::optional<int> margin = plain.search(*board).score.margin;
    ASSERT_TRUE(margin);
    for (const int threads : {1, 4}) {
      search::Options options{.mode = search::Mode::kFull, .exact = 64, .threads = threads};
      const search::Result result = search::Engine(network, options).search(*board);
      EXPECT_EQ(result.score.margin, margin) << threads << ' ' << board_text(*reversi(), *board);
      const auto next = board->clone();
      next->play(result.best);
      EXPECT_EQ(-plain.search(*next).score.margin.value_or(99), margin);
      options.only_sign = true;
      EXPECT_EQ(search::Engine(network, options).search(*board).score.value,
                std::clamp(margin.value_or(0), -1, 1));
    }
  }
}

TEST_F(SearchThreads, AStopEndsEveryThreadAndLeavesALegalMove) {
  for (const std::string& name : game_names()) {
    const auto game = make_game({name, 0, ""});
    const auto player =
        load_player(game, game->defaults().model + ",threads=3,hash=1").make_player();
    search::Engine& engine = *player->engine();
    const auto boards = random_positions(*game, 1, 5);
    for (size_t i = 2; i + 1 < boards.size(); i += 9) {
      engine.stop_when([&] { return engine.nodes() > 20'000; });
      ASSERT_TRUE(boards[i]->is_legal(engine.search(*boards[i], {}).best));
    }
  }
}

}  // namespace
}  // namespace flipstone::test
