// The search of a network under `full`, and what steers it.

#include "engine/core/notation.h"
#include "engine/games.h"
#include "engine/players/swap2.h"
#include "selfplay/selfplay.h"
#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

class TunedSearch : public testing::TestWithParam<std::string> {
 protected:
  std::shared_ptr<const Game> game_ = make_game({GetParam(), 0, ""});
  std::shared_ptr<const search::Evaluator> network_ =
      network::make_evaluator(*game_, players::load_network(game_->defaults().model));

  /// Positions of sound play, as random ones are soon decided.
  std::vector<std::unique_ptr<Board>> boards() const {
    const players::Factory player =
        players::in_memory(*game_, network_, {.source = "", .limits = {.depth = 2}});
    std::vector<std::unique_ptr<Board>> found;
    for (const auto& record :
         selfplay::play_games({player, Random(1), {.opening_balance = 0.2}}, 2)) {
      const auto board = game_->start();
      for (size_t i = 0; i < std::min<size_t>(44, record.plies.size()); ++i) {
        if (i % 11 == 10) found.push_back(board->clone());
        board->play(record.plies[i].move);
      }
    }
    return found;
  }
};
INSTANTIATE_TEST_SUITE_P(EveryGame, TunedSearch, testing::ValuesIn(game_names()));

TEST_P(TunedSearch, RepeatsAfterAClearAndHeedsEachParameter) {
  const auto positions = boards();
  const auto trace = [&](search::Engine& engine) {
    std::vector<uint64_t> nodes;
    for (const auto& board : positions) {
      engine.clear();
      engine.analyze(*board, {.nodes = 20'000},
                     [&](const search::Result& result) { nodes.push_back(result.nodes); }, {1});
    }
    return nodes;
  };
  search::Engine usual(network_, {.mode = search::Mode::kFull});
  const std::vector<uint64_t> expected = trace(usual);
  EXPECT_EQ(trace(usual), expected);
  for (size_t i = 0; i < game_->defaults().parameters.size(); ++i) {
    const Parameter& parameter = game_->defaults().parameters[i];
    EXPECT_TRUE(parameter.low <= parameter.usual && parameter.usual <= parameter.high)
        << parameter.name;
    bool differs = false;
    for (const int value : {parameter.low, parameter.high}) {
      search::Options options{.mode = search::Mode::kFull};
      options.parameters[i] = value;
      search::Engine other(network_, options);
      differs = trace(other) != expected || differs;
    }
    EXPECT_TRUE(differs) << parameter.name;
  }
}

TEST_P(TunedSearch, AFewLinesAreTheHeadOfTheWholeAnalysis) {
  search::Engine engine(network_, {.limits = {.depth = 2}});
  for (const auto& board : boards()) {
    const search::Result whole = engine.analyze(*board);
    const search::ScoredMove& worst = whole.moves.back();
    const search::Result few = engine.analyze(*board, {.depth = 2}, {}, {3, worst.move});
    ASSERT_EQ(few.moves.size(), std::min<size_t>(4, whole.moves.size()));
    for (size_t i = 0; i + 1 < few.moves.size(); ++i) {
      EXPECT_EQ(few.moves[i].score.shown, whole.moves[i].score.shown);
      EXPECT_EQ(few.moves[i].line.front(), few.moves[i].move);
    }
    EXPECT_EQ(few.moves.back().score.shown, worst.score.shown);
  }
}

TEST_P(TunedSearch, PonderingLeavesLessToSearch) {
  search::Engine engine(network_, {.mode = search::Mode::kFull, .limits = {.depth = 10}});
  uint64_t cold = 0;
  uint64_t warm = 0;
  for (const auto& board : boards()) {
    const auto next = board->clone();
    // The move that pondering will expect.
    engine.clear();
    next->play(engine.search(*board, {.depth = 11}).best);
    engine.clear();
    cold += engine.search(*next).nodes;
    engine.clear();
    engine.ponder(*board, {.depth = 11});
    warm += engine.search(*next).nodes;
  }
  EXPECT_LT(warm, cold * 2 / 3);
}

/// The table keeps its proofs from one move to the next, and hands them to searches of any depth.
TEST(GuidedSearch, WinsWithinThePliesThatItHasProved) {
  const auto game = make_game({"gomoku", 0, ""});
  const auto network = network::make_evaluator(*game, players::load_network("gomoku"));
  const players::Factory player =
      players::in_memory(*game, network, {.source = "", .limits = {.depth = 1}});
  search::Engine attacker(network, {.mode = search::Mode::kFull, .limits = {.nodes = 3000}});
  search::Engine defender(network, {.mode = search::Mode::kFull, .limits = {.nodes = 10'000}});
  int long_wins = 0;
  for (const auto& record : selfplay::play_games({player, Random(2), {}}, 12)) {
    const auto board = game->start();
    int promised = 0;
    for (const auto& ply : record.plies) {
      const search::Score score = attacker.search(*board).score;
      promised = score.value > 0 ? score.plies.value_or(0) : 0;
      if (promised > 0) break;
      board->play(ply.move);
    }
    if (board->over()) continue;
    long_wins += promised > 7 ? 1 : 0;
    int plies = 0;
    for (; !board->over(); ++plies)
      board->play((plies % 2 == 0 ? attacker : defender).search(*board).best);
    EXPECT_EQ(plies % 2, 1);
    EXPECT_LE(plies, promised);
  }
  EXPECT_GT(long_wins, 3);
}

TEST(Swap2, TakesTheBetterSideAndOffersAnEvenGame) {
  const auto game = make_game({"gomoku", 0, ""});
  const auto player = load_player(game, "gomoku,nodes=8000").make_player();
  const auto turn = [&](const char* moves) {
    records::LiveGame live(*game);
    live.play_list(moves);
    return players::swap2_turn(*player, live, static_cast<int>(live.record().plies.size()), {},
                               Random(1));
  };
  EXPECT_THAT(turn("h8 a1 h9"), testing::IsEmpty());
  EXPECT_THAT(turn("h8 a1 h9 o1 i8"), testing::IsEmpty());
  EXPECT_THAT(turn("a1 h8 o15"), testing::SizeIs(1));
  EXPECT_THAT(turn("a1 h8 o15 h9 a15"), testing::SizeIs(1));
  const std::vector<Move> offer = turn("");
  ASSERT_THAT(offer, testing::SizeIs(3));
  EXPECT_LT(
      std::abs(player->engine()->search(records::LiveGame(*game, {"", offer}).board()).score.value),
      0.2);
  EXPECT_THAT(error_of([&] { turn("h8"); }), HasSubstr("0, 3 or 5 stones, not 1"));
}

}  // namespace
}  // namespace flipstone::test
