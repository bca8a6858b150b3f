#include "engine/networks/module.h"

#include <c10/util/accumulate.h>
#include <torch/utils.h>

#include "base/io/text.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FLIPSTONE_ARCHITECTURE(name)                                         \
  namespace flipstone::network::name {                                       \
  std::shared_ptr<Module> make_module(const Game& game, const Model& model); \
  }
#include "architectures.inc"
#include "engine/networks/architecture.h"
#include "engine/networks/dense.h"
#undef FLIPSTONE_ARCHITECTURE

namespace flipstone::network {

namespace {

std::shared_ptr<Module> unfilled_module(const Game& game, const Model& model) {
  static const std::map<std::string, std::shared_ptr<Module> (*)(const Game&, const Model&)>
      makers = {
#define FLIPSTONE_ARCHITECTURE(name) {#name, name::make_module},
#include "architectures.inc"
#undef FLIPSTONE_ARCHITECTURE
      };
  return makers.at(model.architecture)(game, model);
}

}  // namespace

torch::Tensor Module::Output::log_policy(const Inputs& inputs, double temperature) const {
  return copy_of(inputs.legal, logits)
      .view_as(logits)
      .to(logits.options())
      .sub_(1)
      .mul_(1e9)
      .add_(logits, 1 / temperature)
      .log_softmax(1);
}

DenseModule::DenseModule(const Model& model, size_t first_layer) {
  const size_t end = first_layer + dense_widths(model, first_layer).size();
  for (size_t i = first_layer; i <= end; ++i) {
    const std::string name = i < end ? hidden_layer_name(i) : "output";
    layers_.push_back(
        {add_parameter(model, name + ".weight"), add_parameter(model, name + ".bias")});
  }
}

torch::Tensor DenseModule::values(const torch::Tensor& inputs) const {
  torch::Tensor x = inputs.to(layers_.back().weight.options());
  for (const Layer& layer : layers_) {
    x = torch::linear(x, layer.weight, layer.bias);
    if (&layer != &layers_.back()) x.relu_();
  }
  return torch::tanh(x).squeeze(1);
}

torch::Tensor Module::add_parameter(const Model& model, const std::string& name) {
  // A parameter's own name may hold no dot, so each part before one is a module.
  torch::nn::Module* owner = this;
  const std::vector<std::string_view> parts = io::split(name, ".");
  for (const std::string_view part : std::span(parts).first(parts.size() - 1)) {
    const std::string key(part);
    if (!owner->named_children().contains(key))
      owner->register_module(key, std::make_shared<torch::nn::Module>());
    owner = owner->named_children()[key].get();
  }
  return owner->register_parameter(std::string(parts.back()),
                                   aligned_zeros(model.tensors.at(name).shape));
}

FloatWeights Module::float_weights() const {
  FloatWeights weights;
  for (const auto& item : named_parameters()) {
    const torch::Tensor& tensor = item.value();
    if (!tensor.is_cpu() || tensor.scalar_type() != torch::kFloat) return {};
    const auto length = [&](int64_t axis) {
      return static_cast<size_t>(tensor.dim() < -axis ? 1 : tensor.size(axis));
    };
    weights.push_back({item.key(), tensor.data_ptr<float>(), static_cast<size_t>(tensor.numel()),
                       length(-2), length(-1), item.key() == table_});
    weights.back().transpose(0, weights.back().rows());
  }
  return weights;
}

Module::Output Module::evaluate(const Inputs& inputs) {
  const torch::NoGradGuard no_gradient;
  const FloatWeights weights = float_weights();
  const std::unique_ptr<Pass> pass = weights.empty() ? nullptr : make_pass(weights);
  if (!pass) return forward(inputs);
  pass->forward(inputs);
  return output_of(*pass);
}

torch::Tensor touched_embeddings(const torch::Tensor& table, const std::vector<int64_t>& rows) {
  return torch::embedding(table, copy_of<int64_t>(rows, table), -1, false, /*sparse=*/true);
}

std::shared_ptr<Module> make_module(const Game& game, const Model& model, torch::Device device) {
  make_evaluator(game, model);  // Checks every shape.
  std::shared_ptr<Module> module = unfilled_module(game, model);
  module->table_ = find_architecture(game, model.architecture).table;
  const torch::NoGradGuard no_gradient;
  for (auto& parameter : module->named_parameters()) {
    parameter.value().copy_(to_torch(model.tensors.at(parameter.key())));
  }
  module->to(device);
  return module;
}

Module::Output output_of(const Pass& pass) {
  const auto copy = [](const Floats& floats) { return view<float>(floats).clone(); };
  if (pass.logits.empty()) return {copy(pass.values), {}};
  return {copy(pass.values), copy(pass.logits).view({std::ssize(pass.values), -1})};
}

torch::Tensor aligned_zeros(torch::IntArrayRef shape) {
  const auto floats = std::make_shared<Floats>(c10::multiply_integers(shape));
  return torch::from_blob(floats->data(), shape, [floats](void*) {});
}

Tensor from_torch(const torch::Tensor& tensor) {
  const torch::Tensor dense = tensor.detach().to(torch::kCPU, torch::kFloat).contiguous();
  const float* values = dense.data_ptr<float>();
  return {dense.sizes().vec(), {values, values + dense.numel()}};
}

torch::Tensor to_torch(const Tensor& tensor) {
  torch::Tensor result = torch::empty(tensor.shape);
  std::ranges::copy(tensor.values, result.data_ptr<float>());
  return result;
}

}  // namespace flipstone::network
