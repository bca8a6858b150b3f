#include <algorithm>
#include <cmath>

#include "engine/search/engine.h"
#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

/// Minimax with no pruning, whose every leaf is evaluated from scratch.
double minimax(search::Engine& fresh, const Board& board, int depth) {
  if (board.over()) return fresh.search(board).score.shown;
  if (depth == 0 && !board.is_legal(kPass)) return fresh.evaluate(board).shown;
  double best = -1e9;
  for (const Move move : board.legal_moves()) {
    const auto next = board.clone();
    next->play(move);
    best = std::max(best, -minimax(fresh, *next, move == kPass ? depth : depth - 1));
  }
  return best;
}

void expect_minimax(const std::shared_ptr<const search::Evaluator>& evaluator, int depth,
                    size_t stride) {
  search::Engine fresh(evaluator, {});
  search::Engine with_table(evaluator, {.limits = {.depth = depth}});
  search::Engine without_table(evaluator, {.limits = {.depth = depth}, .max_bytes = 0});
  const auto boards = random_positions(*reversi(), 2, depth);
  for (size_t i = 0; i < boards.size(); i += stride) {
    const double expected = minimax(fresh, *boards[i], depth);
    // A deeper search fills the table with answers that must not be used.
    with_table.search(*boards[i], {.depth = depth + 2});
    ASSERT_EQ(with_table.search(*boards[i]).score.shown, expected) << "depth " << depth;
    ASSERT_EQ(without_table.search(*boards[i]).score.shown, expected) << "depth " << depth;
  }
}

TEST(PlainSearch, ReturnsTheMinimaxValueAtOddAndEvenDepthsWithAndWithoutTheTable) {
  for (const auto& evaluator :
       {reversi()->baseline(),
        network::make_evaluator(*reversi(), random_flat_model(*reversi(), {128}, 1))}) {
    for (int depth = 1; depth <= 4; ++depth) expect_minimax(evaluator, depth, 1);
    expect_minimax(evaluator, 5, 9);
    expect_minimax(evaluator, 6, 53);
  }
}

TEST(PlainSearch, TheTableSavesNodesAndChangesNoAnswer) {
  search::Engine with_table(reversi()->baseline(), {.limits = {.depth = 8}});
  search::Engine without_table(reversi()->baseline(), {.limits = {.depth = 8}, .max_bytes = 0});
  int64_t saved = 0;
  for (const auto& board : random_positions(*reversi(), 1, 7)) {
    const search::Result with = with_table.search(*board);
    const search::Result without = without_table.search(*board);
    ASSERT_EQ(std::pair(with.best, with.score.shown), std::pair(without.best, without.score.shown));
    saved += static_cast<int64_t>(without.nodes - with.nodes);
  }
  EXPECT_GT(saved, 0);
}

TEST(IncrementalEvaluator, AgreesWithAFreshOneOnEveryInstructionSetAndShape) {
  for (const std::vector<int>& hidden : {std::vector{128}, {40}, {300}, {128, 20}, {64, 32, 9}}) {
    const auto network =
        network::make_evaluator(*reversi(), random_flat_model(*reversi(), hidden, 2));
    on_every_instruction_set([&] { expect_minimax(network, 3, 3); });
  }
  for (const auto& [channels, neurons] : {std::pair(16, 16), {32, 16}, {16, 48}}) {
    const auto network = network::make_evaluator(
        *reversi(), random_model(*reversi(), {"patterns", {channels, neurons}}, 2));
    on_every_instruction_set([&] { expect_minimax(network, 3, 3); });
  }
}

TEST(Analysis, GivesEveryMoveItsValueRatherThanABound) {
  search::Engine engine(reversi()->baseline(), {.limits = {.depth = 3}});
  for (const auto& board : random_positions(*reversi(), 1, 8)) {
    const search::Result result = engine.analyze(*board);
    ASSERT_EQ(result.moves.size(), board->legal_moves().size());
    ASSERT_EQ(result.best, engine.search(*board).best);
    for (const auto& [move, score, visits, line] : result.moves) {
      const auto next = board->clone();
      next->play(move);
      ASSERT_EQ(score.shown, -minimax(engine, *next, move == kPass ? 3 : 2));
    }
  }
}

TEST(Limits, TheFirstThatIsReachedEndsTheSearch) {
  search::Engine engine(reversi()->baseline(), {});
  const auto boards = random_positions(*reversi(), 1, 9);
  const Board& board = *boards[20];
  for (const uint64_t nodes : {100, 1234, 50'000})
    EXPECT_EQ(engine.search(board, {.depth = 30, .nodes = nodes}).nodes, nodes);
  EXPECT_EQ(engine.search(board, {.depth = 3, .nodes = 1'000'000}).depth, 3);
  EXPECT_TRUE(board.is_legal(engine.search(board, {.nodes = 1}).best));
  // Without the clock, this search would not end.
  EXPECT_LT(engine.search(board, {.depth = 40, .ms = 5}).depth, 40);
}

TEST(Limits, TheSolverFollowsTheDepthUnderFullAndIsOffUnderPlain) {
  const auto boards = random_positions(*reversi(), 1, 9);
  const auto proves = [&](const search::Options& options, int empty) {
    const auto board =
        std::ranges::find(boards, empty, [](const auto& each) { return empty_squares(*each); });
    return search::Engine(reversi()->baseline(), options).search(**board).score.margin.has_value();
  };
  EXPECT_TRUE(proves({.mode = search::Mode::kFull, .limits = {.depth = 4}}, 8));
  EXPECT_FALSE(proves({.mode = search::Mode::kFull, .limits = {.depth = 4}}, 9));
  EXPECT_FALSE(proves({.mode = search::Mode::kFull, .limits = {.depth = 4}, .exact = 0}, 8));
  EXPECT_TRUE(proves({.mode = search::Mode::kFull, .limits = {.nodes = 10}, .exact = 12}, 12));
  EXPECT_FALSE(proves({.mode = search::Mode::kPlain, .limits = {.depth = 4}}, 8));
}

TEST(PortableMath, AgreesWithTheStandardLibrary) {
  for (int i = -3000; i <= 3000; ++i) {
    const double x = i / 97.0;
    ASSERT_NEAR(portable_exp(x) / std::exp(x), 1, 1e-10);
    ASSERT_NEAR(portable_tanh(x), std::tanh(x), 1e-10);
  }
}

TEST(Random, GivesThePublishedSplitMix64Sequence) {
  Random random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317U);
  EXPECT_EQ(random.next(), 3203168211198807973U);
}

TEST(Table, ShrinksForANewGameAndOnlyGrowsWithinOne) {
  // Two keys that share a slot in a table of 16 entries, and in no larger one.
  const auto holds_both = [](search::Table& table) {
    constexpr std::array<uint64_t, 2> kKeys = {0x10000, 0x20010};
    for (const uint64_t key : kKeys) table.store(key, 1, 0, 1, 0, 0);
    return static_cast<bool>(table.find(kKeys[0]));
  };
  constexpr size_t kSmall = 16 * search::Table::kEntryBytes;
  search::Table table;
  table.fit(4 * kSmall);
  table.fit(kSmall);
  EXPECT_TRUE(holds_both(table));
  table.clear();
  table.fit(kSmall);
  EXPECT_FALSE(holds_both(table));
}

TEST(Table, ABucketGivesUpItsShallowestEntryAndThenOneOfAnOlderSearch) {
  search::Table table;
  table.use_buckets();
  table.fit(64);
  const auto store = [&](int name, int depth) {
    table.store(uint64_t{1} << (16 + name), depth, 0, 1, -name, kPass);
  };
  const auto kept = [&] {
    std::vector<int> names;
    for (int name = 0; name < 8; ++name) {
      const auto entry = table.find(uint64_t{1} << (16 + name));
      if (entry && entry.move == kPass) names.push_back(-entry.score);
    }
    return names;
  };
  for (const auto& [name, depth] : {std::pair{0, 9}, {1, 2}, {2, 7}, {3, 8}, {4, 1}})
    store(name, depth);
  EXPECT_THAT(kept(), ElementsAre(0, 2, 3, 4));
  table.fit(64);
  store(5, 5);
  store(6, 5);
  EXPECT_THAT(kept(), ElementsAre(0, 3, 5, 6));
}

TEST(Limits, ATighterTimeAlsoTakesTheSpareTime) {
  const search::Limits clock{.ms = 100, .spare_ms = 200};
  EXPECT_EQ(clock.and_also({.depth = 3}), (search::Limits{3, 0, 100, 200}));
  EXPECT_EQ(clock.and_also({.ms = 150}), (search::Limits{0, 0, 100, 50}));
  EXPECT_EQ(clock.and_also({.ms = 50}), (search::Limits{0, 0, 50, 0}));
}

TEST(TimeManager, GivesASettledMoveLessThanItsShareAndOneInDoubtMore) {
  search::TimeManager settled;
  search::TimeManager wavering;
  search::TimeManager sinking;
  for (Move depth = 1; depth < 12; ++depth) {
    settled.hear({.best = 1});
    wavering.hear({.best = depth});
    sinking.hear({.best = 1, .score = {-0.05 * depth}});
  }
  EXPECT_LT(settled.share(), 0.7);
  EXPECT_GT(wavering.share(), 2);
  EXPECT_GT(sinking.share(), 1);
}

}  // namespace
}  // namespace flipstone::test
