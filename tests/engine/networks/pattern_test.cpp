#include <set>

#include "engine/core/notation.h"
#include "engine/networks/corners/features.h"
#include "engine/networks/tuples/features.h"
#include "engine/reversi/stability.h"
#include "engine/search/engine.h"
#include "tests/support/helpers.h"
#include "tests/support/plain_reversi.h"

namespace flipstone::test {
namespace {

const auto& features() { return network::tuples::pattern_features(); }

auto shipped_network() {
  return network::make_evaluator(
      *reversi(), network::load_model(source_path("models/reversi-pattern.safetensors")));
}

TEST(Patterns, FortySixOfThemCoverEverySquareAndPickTheSlotsThatTheyDescribe) {
  ASSERT_EQ(features().patterns.size(), 46U);
  std::set<Move> covered;
  for (const auto& pattern : features().patterns)
    covered.insert(pattern.cells.begin(), pattern.cells.end());
  EXPECT_EQ(covered.size(), 64U);

  std::vector<int32_t> slots(features().ranges.size());
  for (const auto& board : random_positions(*reversi(), 5, 1)) {
    const PlainReversi plain{cells_of(*reversi(), *board)};
    features().extract(plain.cells, slots);
    std::vector<int32_t> expected;
    for (const auto& pattern : features().patterns) {
      int index = 0;
      for (size_t i = pattern.cells.size(); i-- > 0;)
        index = 3 * index + plain.cells[pattern.cells[i]];
      expected.push_back(pattern.origin + index);
    }
    const auto stones = 64 - std::ranges::count(plain.cells, 0);
    for (const auto count :
         {std::ssize(plain.moves()), std::ssize(plain.after(kPass).moves()), stones})
      expected.push_back(features().ranges[expected.size()].first + static_cast<int32_t>(count));
    ASSERT_EQ(slots, expected);
  }
}

TEST(Corners, EachSidesMovesAtEachCornerPickTheSlotThatTheShapeDescribes) {
  using namespace network::corners;
  std::vector<int32_t> slots(kAllFeatures);
  for (const auto& board : random_positions(*reversi(), 5, 1)) {
    const PlainReversi plain{cells_of(*reversi(), *board)};
    corner_features().extract(plain.cells, slots);
    size_t feature = kFeatureCount;
    for (const auto& moves : {plain.moves(), plain.after(kPass).moves()}) {
      for (int corner = 0; corner < 4; ++corner, ++feature) {
        int32_t expected = corner_features().ranges[feature].first;
        for (size_t i = 0; i < kMoveShape.size() / 2; ++i)
          expected +=
              std::ranges::count(moves, shape_square(kMoveShape, i, corner)) > 0 ? 1 << i : 0;
        ASSERT_EQ(slots[feature], expected);
      }
    }
  }
}

TEST(Corners, AChannelGoesWhereItsCornerDoes) {
  using namespace network::corners;
  constexpr std::string_view kCorners = "a1h1a8h8";
  for (int symmetry = 0; symmetry < 8; ++symmetry) {
    for (size_t channel = 0; channel < kCornerChannels; ++channel) {
      const size_t image = turned(channel, symmetry);
      EXPECT_EQ(image / 4, channel / 4);
      EXPECT_EQ(shape_square(kCorners, image % 4, 0),
                shape_square(kCorners, channel % 4, symmetry));
    }
    EXPECT_EQ(turned(kCornerChannels + 1, symmetry), kCornerChannels + 1);
  }
}

TEST(Corners, ASumPastTheClipCountsAsTheClipAndNeverOverflows) {
  // Every sum is 57 times the weight, and the logit is a sixteenth of one's square.
  for (const auto& [weight, logit] : {std::pair(2.0F / 57, 0.25), {30.0F, 1.0}, {-30.0F, 0.0}}) {
    network::Model model = random_model(*reversi(), {"corners", {32, 32}}, 1);
    for (auto& [name, tensor] : model.tensors) std::ranges::fill(tensor.values, 0.0F);
    std::ranges::fill(model.tensors["corners.weight"].values, weight);
    std::ranges::fill(model.tensors["heads.hidden.weight"].values, 1.0F / 32);
    std::ranges::fill(model.tensors["heads.output.weight"].values, 1.0F / (32 * 16));
    const auto network = network::make_evaluator(*reversi(), model);
    const double expected = std::tanh(logit);
    on_every_instruction_set([&] {
      EXPECT_NEAR(search::Engine(network, {}).evaluate(*reversi()->start()).value, expected, 0.01);
    });
  }
}

TEST(Stability, NoLaterMoveTurnsAStableDisc) {
  int found = 0;
  // Black's discs, and white's.
  std::array<reversi::Bits, 2> stable{};
  for (const auto& board : random_positions(*reversi(), 300, 3)) {
    const std::vector<Cell> cells = cells_of(*reversi(), *board);
    std::array<reversi::Bits, 2> discs{};
    for (int square = 0; square < 64; ++square) {
      if (cells[square] != 0)
        discs[(cells[square] > 0) == (board->to_move() == Color::kBlack) ? 0 : 1] |=
            reversi::bit(square);
    }
    for (size_t side = 0; side < 2; ++side) {
      ASSERT_EQ(stable[side] & ~discs[side], 0U) << board_text(*reversi(), *board);
      stable[side] =
          board->over() ? 0
                        : stable[side] | reversi::stable_discs(discs[side], ~(discs[0] | discs[1]));
      found += std::popcount(stable[side]);
    }
  }
  EXPECT_GT(found, 50'000);
}

TEST(ReversiSolver, AgreesWithAPlainSearchToTheEndWhateverGuidesIt) {
  search::Engine plain(network::make_evaluator(*reversi(), random_flat_model(*reversi(), {8}, 1)),
                       {.limits = {.depth = 15}});
  for (const auto& board : random_positions(*reversi(), 8, 4)) {
    if (const auto empty = empty_squares(*board); empty != 11 && empty != 15) continue;
    const int margin = plain.search(*board).score.margin.value_or(0);
    on_every_instruction_set([&] {
      for (const auto& guide :
           {reversi()->baseline(),
            network::make_evaluator(*reversi(), random_flat_model(*reversi(), {128}, 2))})
        ASSERT_EQ(search::Engine(guide, {.limits = {.depth = 1}, .exact = 15})
                      .search(*board)
                      .score.margin,
                  margin);
    });
  }
}

TEST(FullSearch, PrunesMostNodesOfADeepSearchAndMostlyKeepsItsMove) {
  const auto network = shipped_network();
  search::Engine plain(network, {.limits = {.depth = 9}});
  search::Engine full(network, {.mode = search::Mode::kFull, .limits = {.depth = 9}});
  const auto boards = random_positions(*reversi(), 1, 5);
  uint64_t plain_nodes = 0;
  uint64_t full_nodes = 0;
  int same = 0;
  for (size_t ply = 10; ply < 30; ++ply) {
    const search::Result exact = plain.search(*boards[ply]);
    const search::Result pruned = full.search(*boards[ply]);
    plain_nodes += exact.nodes;
    full_nodes += pruned.nodes;
    same += exact.best == pruned.best ? 1 : 0;
  }
  EXPECT_LT(2 * full_nodes, plain_nodes);
  EXPECT_GE(same, 12);
}

TEST(FullSearch, StillPrunesOnceItSeesTheEndOfARoutAndClaimsOnlyMarginsThatHold) {
  const auto network = shipped_network();
  search::Engine winner(network, {.limits = {.depth = 2}});
  search::Engine full(network, {.mode = search::Mode::kFull, .limits = {.depth = 13}, .exact = 0});
  search::Engine solver(network,
                        {.mode = search::Mode::kFull, .limits = {.depth = 1}, .exact = 64});
  Random random(1);
  uint64_t nodes = 0;
  int claims = 0;
  for (int game = 0; game < 60; ++game) {
    const auto board = reversi()->start();
    while (!board->over()) {
      const auto empty = empty_squares(*board);
      if (empty == 17 || empty == 18) {
        const search::Result result = full.search(*board);
        nodes += result.nodes;
        if (const int claimed = result.score.bound.value_or(result.score.margin.value_or(0));
            claimed != 0) {
          ++claims;
          const int exact = solver.search(*board).score.margin.value_or(0);
          EXPECT_EQ(result.score.margin.value_or(exact), exact) << game;
          EXPECT_TRUE(claimed > 0 ? exact >= claimed : exact <= claimed) << game;
        }
      }
      board->play(board->to_move() == Color::kBlack ? winner.search(*board).best
                                                    : reversi()->exploring_move(*board, random));
    }
  }
  EXPECT_GE(claims, 30);
  // Searched in full, they take over 100 million.
  EXPECT_LT(nodes, 10'000'000U);
}

TEST(FullSearch, GoesOnWithWiderMarginsWhileTheSolverIsOutOfReach) {
  const auto network = shipped_network();
  search::Engine player(network, {.limits = {.depth = 2}});
  const auto board = reversi()->start();
  while (empty_squares(*board) > 28) board->play(player.search(*board).best);

  search::Engine full(network, {.mode = search::Mode::kFull});
  std::vector<uint64_t> nodes;
  full.stop_when([&] { return nodes.size() == 3; });
  const auto count = [&](const search::Result& so_far) {
    if (so_far.depth == 27) nodes.push_back(so_far.nodes);
  };
  full.analyze(*board, {.nodes = 10'000'000}, count, {.lines = 1});
  ASSERT_EQ(nodes.size(), 3U);
  // Each repeat searches anew, and is not answered from the table.
  EXPECT_GT(nodes[1] - nodes[0], nodes[0] / 10);
  EXPECT_GT(nodes[2] - nodes[1], nodes[0] / 10);
}

TEST(FullSearch, PrunesLessWithEachWidening) {
  const auto network = shipped_network();
  const auto boards = random_positions(*reversi(), 1, 5);
  const auto nodes_at = [&](int widening) {
    search::Shared shared{{.mode = search::Mode::kFull}, network->margin_scale};
    shared.stop.start(0);
    const auto worker = network->make_worker(shared);
    worker->budget.start();
    for (size_t ply = 10; ply < 40; ply += 3) {
      worker->set_root(*boards.at(ply));
      worker->search_move(boards[ply]->legal_moves().front(), 0, {8, widening}, -search::kInfinity,
                          search::kInfinity);
    }
    return worker->budget.nodes();
  };
  // With no table, only the margins differ.
  EXPECT_GT(nodes_at(2), nodes_at(0) * 11 / 10);
  EXPECT_GT(nodes_at(4), nodes_at(2) * 11 / 10);
}

}  // namespace
}  // namespace flipstone::test
