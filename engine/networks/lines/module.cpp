#include "engine/networks/areas/module_embedding.h"
#include "engine/networks/lines/network.h"

namespace flipstone::network::lines {

namespace {

/// The float twin of LinesNetwork.
class LinesModule final : public areas::EmbeddingModule {
 public:
  LinesModule(const Model& model, int size)
      : EmbeddingModule(model, 1, size), policy_weights_(add_parameter(model, "policy.weight")) {}

  Output forward(const Inputs& inputs) override {
    const torch::Tensor active = cell_sums(inputs).relu();
    return {values(active.sum(1) / LinesNetwork::kPoolDivisor),
            torch::matmul(active, policy_weights_[0])};
  }

 private:
  torch::Tensor policy_weights_;
};

}  // namespace

std::shared_ptr<Module> make_module(const Game& game, const Model& model) {
  return std::make_shared<LinesModule>(model, game.size());
}

}  // namespace flipstone::network::lines
