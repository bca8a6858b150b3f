// What every architecture must do in each game that it plays. One is covered as soon as it is
// registered; tests/integration/test_readers.py holds its ONNX graph to the same values.

#include "engine/core/notation.h"
#include "engine/games.h"
#include "selfplay/selfplay.h"
#include "tests/support/helpers.h"
#include "train/fit/trainer.h"

namespace flipstone::test {
namespace {

class EveryArchitecture : public testing::TestWithParam<std::pair<std::string, std::string>> {
 protected:
  search::Engine integers(int depth = 1) const {
    return {network::make_evaluator(*game_, model_), {.limits = {.depth = depth}}};
  }

  std::shared_ptr<const Game> game_ = make_game({GetParam().first, 0, ""});
  network::Architecture kind_ = network::find_architecture(*game_, GetParam().second);
  network::Model model_ = random_model(*game_, {kind_.name, kind_.usual_widths}, 1);
  std::vector<std::unique_ptr<Board>> boards_ = random_positions(*game_, 3, 1);
};
INSTANTIATE_TEST_SUITE_P(Registered, EveryArchitecture, testing::ValuesIn(every_architecture()),
                         [](const auto& test) {
                           return test.param.first + "_" + test.param.second;
                         });

TEST_P(EveryArchitecture, HasTheSameValuesInIntegersAndInLibTorch) {
  const std::vector<float> floats =
      train::make_trainer(*game_, model_)->values(inputs_of(*game_, boards_).inputs());
  EXPECT_GT(std::ranges::max(floats) - std::ranges::min(floats), 0.05);
  on_every_instruction_set([&] {
    search::Engine engine = integers();
    for (size_t i = 0; i < boards_.size(); ++i)
      ASSERT_NEAR(engine.evaluate(*boards_[i]).value, floats[i], 0.02) << i;
  });
}

TEST_P(EveryArchitecture, IsSymmetricExactlyIfTheManualSaysSo) {
  search::Engine engine = integers();
  bool symmetric = true;
  for (const auto& board : boards_) {
    for (const Symmetry& symmetry : game_->symmetries()) {
      network::InputBuffer turned(game_->cell_count());
      turned.add(*board, &symmetry);
      const auto image = game_->set_up(turned.inputs().cells, board->to_move());
      symmetric = symmetric && engine.evaluate(*image).value == engine.evaluate(*board).value;
      for (Move cell = 0; std::cmp_less(cell, game_->cell_count()); ++cell)
        ASSERT_EQ(turned.inputs().legal[cell] != 0, image->is_legal(cell));
    }
  }
  EXPECT_EQ(symmetric, kind_.name != "flat" && kind_.name != "corners");
}

TEST_P(EveryArchitecture, GivesTheSameValueAfterAMoveAsFromScratch) {
  on_every_instruction_set([&] {
    search::Engine incremental = integers();
    search::Engine fresh = integers();
    for (size_t i = 0; i < boards_.size(); i += 5) {
      for (const search::ScoredMove& scored : incremental.analyze(*boards_[i]).moves) {
        const auto next = boards_[i]->clone();
        next->play(scored.move);
        if (scored.move == kPass || next->over() || next->is_legal(kPass)) continue;
        ASSERT_EQ(scored.score.value, -fresh.evaluate(*next).value) << board_text(*game_, *next);
      }
    }
  });
}

TEST_P(EveryArchitecture, ComesBackFromItsFileWithOrWithoutMetadata) {
  EXPECT_EQ(kind_.widths_of(model_), kind_.usual_widths);
  EXPECT_TRUE(network::decode_model(network::encode_model(model_)) == model_);
  EXPECT_TRUE(train::make_trainer(*game_, model_)->model() == model_);
  std::string bytes;
  network::write_safetensors({}, network::views_of(model_.tensors),
                             [&](std::string_view piece) { bytes += piece; });
  network::Model bare = network::decode_model(bytes);
  network::identify(bare);
  EXPECT_EQ(bare.architecture, kind_.name);
  EXPECT_EQ(bare.variant, model_.variant);
}

TEST_P(EveryArchitecture, LearnsSomethingOfGamesThatItNeverSaw) {
  train::ReplayWindow window(600, 0.1);
  window.add(selfplay::play_games({load_player(game_, "baseline,depth=1")}, 600));
  const auto trainer = train::make_trainer(*game_, model_);
  train::Settings settings;
  settings.targets.lambda = 0;
  settings.batch = 128;
  settings.steps = 1;
  const double before = trainer->fit(window, settings, 0, Random(1), {}).held_out.value_or(0);
  settings.steps = 150;
  EXPECT_LT(trainer->fit(window, settings, 0, Random(2), {}).held_out.value_or(before),
            0.95 * before);
}

}  // namespace
}  // namespace flipstone::test
