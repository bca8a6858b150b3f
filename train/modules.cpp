#include "train/modules.h"

#include <torch/nn/modules/linear.h>
#include <torch/utils.h>

#include "engine/network/head.h"

namespace flipstone::train {
namespace {

/// One input a cell, ReLU layers, and one tanh output.
class FlatNetwork final : public Network {
 public:
  explicit FlatNetwork(const network::Model& model) {
    for (size_t i = 0; model.tensors.contains(network::hidden_layer_name(i) + ".weight"); ++i) {
      hidden_.push_back(add_layer(model, network::hidden_layer_name(i)));
    }
    output_ = add_layer(model, "output");
  }

  torch::Tensor forward(const torch::Tensor& boards) override {
    torch::Tensor x = boards.to(output_->weight.scalar_type());
    for (torch::nn::Linear& layer : hidden_) x = layer(x).relu_();
    return torch::tanh(output_(x)).squeeze(1);
  }

 private:
  torch::nn::Linear add_layer(const network::Model& model, const std::string& name) {
    const std::vector<int64_t>& shape = model.tensors.at(name + ".weight").shape;
    return register_module(name, torch::nn::Linear(shape[1], shape[0]));
  }

  std::vector<torch::nn::Linear> hidden_;
  torch::nn::Linear output_{nullptr};
};

}  // namespace

std::shared_ptr<Network> make_module(const Game& game, const network::Model& model) {
  game.evaluator(model);  // Checks every shape.
  const auto module = std::make_shared<FlatNetwork>(model);
  const torch::NoGradGuard no_gradient;
  for (auto& parameter : module->named_parameters()) {
    parameter.value().copy_(to_torch(model.tensors.at(parameter.key())));
  }
  return module;
}

network::Tensor from_torch(const torch::Tensor& tensor) {
  const torch::Tensor dense = tensor.detach().to(torch::kCPU, torch::kFloat).contiguous();
  const float* values = dense.data_ptr<float>();
  return {dense.sizes().vec(), {values, values + dense.numel()}};
}

torch::Tensor to_torch(const network::Tensor& tensor) {
  torch::Tensor result = torch::empty(tensor.shape);
  std::ranges::copy(tensor.values, result.data_ptr<float>());
  return result;
}

}  // namespace flipstone::train
