#include <torch/optim/adamw.h>
#include "engine/games.h"
#include "tests/support/helpers.h"
#include "train/fit/adam.h"
#include "train/fit/descent.h"

namespace flipstone::test {
namespace {

torch::Tensor loss_of(network::Module& network, const network::Inputs& boards) {
  const network::Module::Output output = network.forward(boards);
  const torch::Tensor loss = (output.values - 0.3).square().sum();
  return output.logits.defined() ? loss + output.logits.square().sum() / 1000 : loss;
}

TEST(Passes, InPartsTakeTheStepsOfLibTorchInOnePiece) {
  const auto gomoku = make_game({"gomoku", 9, ""});
  for (const network::Model& model :
       {random_model(*reversi(), {"flat", {100, 7}}, 1), random_model(*gomoku, {"flat", {16}}, 1),
        random_model(*reversi(), {"patterns", {32, 16}}, 1),
        random_model(*reversi(), {"corners", {32, 16}}, 1),
        random_model(*gomoku, {"areas", {64, 16}}, 1),
        random_model(*gomoku, {"areas", {64, 48, 16}}, 1)}) {
    const auto game = make_game(model.variant);
    const network::InputBuffer buffer = inputs_of(*game, random_positions(*game, 3, 1));
    const network::Inputs boards = buffer.inputs();
    const size_t third = boards.size() / 3;
    const train::Adam::Rates rates{1e-3, 0.1, 0.5};

    const auto plain = network::make_module(*game, model);
    train::Adam optimizer(*plain, plain->rate_shares());
    for (int step = 0; step < 3; ++step) {
      loss_of(*plain, boards.slice(0, 3 * third)).backward();
      optimizer.step(rates, false);
    }
    train::Adam::State expected;
    optimizer.save(expected, "", false);

    on_every_instruction_set([&] {
      train::Descent descent(*game, model, torch::kCPU);
      ASSERT_TRUE(descent.has_passes());
      for (int step = 0; step < 3; ++step) {
        descent.add_losses({}, 3, [&](network::Module& network, size_t part) {
          return loss_of(network, boards.slice(part * third, third));
        });
        descent.step({}, rates);
      }
      // Adam's moments show the gradients, at their true scale.
      train::Adam::State found;
      descent.save(found, "", false);
      for (const auto& [name, theirs] : expected.tensors) {
        EXPECT_LT(((found.tensors.at(name) - theirs).norm() / theirs.norm()).item<double>(), 5e-3)
            << model.architecture << ' ' << name;
      }
    });
  }
}

TEST(SparseAdam, StepsTheTouchedRowsAsLibTorchsAdamWDoesAndLeavesTheRest) {
  const torch::Tensor start = torch::arange(5 * 32).view({5, 32}).sin();
  const std::vector<int64_t> rows = {1, 4};
  on_every_instruction_set([&] {
    torch::nn::Module module;
    const torch::Tensor table = module.register_parameter("table", start.clone());
    train::Adam ours(module);
    const torch::Tensor touched = start.index_select(0, torch::tensor(rows)).requires_grad_();
    torch::optim::AdamW theirs({touched}, torch::optim::AdamWOptions(0.01).weight_decay(0.1));
    for (int step = 0; step < 20; ++step) {
      // Two backward passes, as when both losses are on.
      for (const double target : {0.5, -0.1 * step}) {
        (network::touched_embeddings(table, rows) - target).square().sum().backward();
        (touched - target).square().sum().backward();
      }
      ours.step({0.01, 0.1}, true);
      theirs.step();
      theirs.zero_grad();
    }
    EXPECT_TRUE(torch::allclose(table, start.index_copy(0, torch::tensor(rows), touched), 0, 1e-5));
  });
}

}  // namespace
}  // namespace flipstone::test
