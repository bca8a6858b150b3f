#include "selfplay/labels.h"

#include <cmath>
#include <numeric>

#include "engine/core/portable_math.h"
#include "engine/games.h"
#include "selfplay/selfplay.h"
#include "tests/support/helpers.h"
#include "tests/support/plain_reversi.h"

namespace flipstone::test {
namespace {

std::vector<records::GameRecord> labelled_games(const std::shared_ptr<const Game>& game,
                                                const std::string& player,
                                                const std::string& teacher,
                                                selfplay::Labelling labelling, size_t count) {
  return selfplay::play_games({.player = load_player(game, player),
                               .teacher = selfplay::Teacher{load_player(game, teacher), labelling}},
                              count);
}

/// Calls `check` with the board, the ply and the policy of each label.
void for_each_label(const Game& game, const records::GameRecord& record, const auto& check) {
  records::LiveGame live(game);
  const records::Visit* visits = record.visits.data();
  for (const records::Ply& ply : record.plies) {
    if (ply.is_label()) check(live.board(), ply, std::span(visits, ply.visited));
    visits += ply.visited;
    live.play(ply);
  }
}

TEST(Labels, AreTheTeachersScoresAndLeaveTheMovesAlone) {
  const auto plain = selfplay::play_games({load_player(reversi(), "random")}, 4);
  const auto taught = labelled_games(reversi(), "random", "baseline,depth=2,exact=5", {}, 4);
  int proofs = 0;
  for (size_t i = 0; i < plain.size(); ++i) {
    EXPECT_EQ(taught[i].opening(), plain[i].opening());
    for_each_label(*reversi(), taught[i], [&](const Board& board, const records::Ply& ply, auto) {
      const PlainReversi reference{cells_of(*reversi(), board)};
      if (empty_squares(board) > 5) {
        EXPECT_NEAR(ply.value(), std::tanh(reference.baseline_score(2) / 100.0), 1e-4);
      } else {
        EXPECT_EQ(ply.score, reference.solve());
        ++proofs;
      }
    });
  }
  EXPECT_GE(proofs, 16);
}

TEST(Labels, GoToTheirShareOfThePositionsAfterTheOpening) {
  double labels = 0;
  double positions = 0;
  for (const auto& record :
       labelled_games(reversi(), "baseline,depth=1", "baseline,depth=2", {0.25}, 60)) {
    for (const records::Ply& ply : record.plies) {
      labels += ply.is_label() ? 1 : 0;
      positions += ply.choice == records::Choice::kOpening || ply.move == kPass ? 0 : 1;
    }
  }
  EXPECT_NEAR(labels / positions, 0.25, 0.03);
}

TEST(Labels, ASoftPolicyIsTheSoftmaxOfTheMovesNearTheBest) {
  const std::string teacher =
      source_path("models/reversi.safetensors").string() + ",search=plain,depth=2";
  const auto judge = load_player(reversi(), teacher).make_player();
  constexpr double kSoftness = 0.05;
  int shared = 0;
  for_each_label(
      *reversi(), labelled_games(reversi(), "random", teacher, {1, kSoftness}, 1)[0],
      [&](const Board& board, const records::Ply&, std::span<const records::Visit> policy) {
        const search::Result all = judge->engine()->analyze(board);
        if (all.score.is_proven()) return;
        std::map<Move, double> weights;
        double total = 0;
        for (const search::ScoredMove& each : all.moves) {
          const double gap =
              (std::atanh(all.score.value) - std::atanh(each.score.value)) / kSoftness;
          if (gap < 3 && weights.size() < records::kMaxVisited)
            total += weights[each.move] = std::exp(-gap);
        }
        ASSERT_EQ(policy.size(), weights.size());
        for (const records::Visit& visit : policy)
          EXPECT_NEAR(visit.share / records::Ply::kUnit, weights[visit.move] / total, 1e-3);
        shared += policy.size() > 1 ? 1 : 0;
      });
  EXPECT_GT(shared, 10);
}

TEST(Labels, ValuesMoveFromOneMarginScaleToAnother) {
  for (const double x : {-0.9999, -0.3, 0.0, 1e-3, 0.76})
    EXPECT_NEAR(portable_atanh(x), std::atanh(x), 1e-11);
  EXPECT_EQ(portable_atanh(0), 0);
  const auto scored = [](double discs, double scale) {
    // What a network learns where the margins are normal, with a deviation of 10 discs.
    double sum = 0;
    double weights = 0;
    for (int luck = -50; luck <= 50; ++luck) {
      const double weight = std::exp(-luck * luck / 200.0);
      sum += weight * std::tanh((discs + luck) / scale);
      weights += weight;
    }
    return records::Ply::searched(0, {sum / weights});
  };
  records::GameRecord record{"",
                             {scored(10, 24), scored(-6, 12), {0, records::Choice::kProven, 4}}};
  const records::GameRecord before = record;
  records::rescale(*reversi(), record, {24, 12}, 48);
  for (const auto& [ply, scale] : {std::pair(0, 24.0), {1, 12.0}}) {
    const double discs = before.plies[ply].expected_margin(*reversi(), scale);
    // The square root of 48 * 48 + 50 pi.
    EXPECT_NEAR(record.plies[ply].score,
                records::Ply::searched(0, {std::tanh(discs / 49.60927)}).score, 1);
  }
  EXPECT_NEAR(record.plies[0].value(), scored(10, 48).value(), 0.005);
  EXPECT_NEAR(record.plies[1].value(), scored(-6, 48).value(), 0.01);
  EXPECT_NEAR(record.plies[0].expected_margin(*reversi(), 48), 10, 0.25);
  EXPECT_EQ(record.plies[2].score, 4);
}

}  // namespace
}  // namespace flipstone::test
