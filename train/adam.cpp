#include "train/adam.h"

#include <torch/utils.h>

#include <cmath>

#include "io/text.h"

namespace flipstone::train {
namespace {

constexpr double kMeanDecay = 0.9;
constexpr double kSquareDecay = 0.999;
constexpr double kEpsilon = 1e-8;

}  // namespace

Adam::Adam(const torch::nn::Module& module) {
  for (const auto& item : module.named_parameters()) {
    slots_.push_back({item.key(), item.value(), torch::zeros_like(item.value()),
                      torch::zeros_like(item.value())});
  }
}

void Adam::limit_gradient(double max_norm) {
  double square = 0;
  for (const Slot& slot : slots_) {
    if (slot.parameter.grad().defined())
      square += slot.parameter.grad().square().sum().item<double>();
  }
  if (square <= max_norm * max_norm) return;
  for (const Slot& slot : slots_) {
    if (slot.parameter.grad().defined()) slot.parameter.grad().mul_(max_norm / std::sqrt(square));
  }
}

void Adam::step(double learning_rate, double weight_decay) {
  const torch::NoGradGuard no_gradient;
  for (Slot& slot : slots_) {
    torch::Tensor gradient = std::exchange(slot.parameter.mutable_grad(), torch::Tensor());
    if (!gradient.defined()) continue;
    const auto steps = static_cast<double>(++slot.steps);
    const double mean_bias = 1 - std::pow(kMeanDecay, steps);
    const double root_bias = std::sqrt(1 - std::pow(kSquareDecay, steps));
    slot.mean.lerp_(gradient, 1 - kMeanDecay);
    slot.square.lerp_(gradient.mul_(gradient), 1 - kSquareDecay);
    const torch::Tensor spread = torch::sqrt_out(gradient, slot.square).add_(kEpsilon * root_bias);
    if (weight_decay > 0) slot.parameter.mul_(1 - learning_rate * weight_decay);
    slot.parameter.addcdiv_(slot.mean, spread, -learning_rate * root_bias / mean_bias);
  }
}

void Adam::save(network::TensorFile& file, const std::string& prefix, bool with_weights) const {
  for (const Slot& slot : slots_) {
    const std::string name = prefix + slot.name;
    file.metadata[name + ".steps"] = std::to_string(slot.steps);
    file.tensors[name + ".mean"] = from_torch(slot.mean);
    file.tensors[name + ".square"] = from_torch(slot.square);
    if (with_weights) file.tensors[name] = from_torch(slot.parameter);
  }
}

void Adam::load(network::TensorFile& file, const std::string& prefix, bool with_weights) {
  const torch::NoGradGuard no_gradient;
  for (Slot& slot : slots_) {
    const std::string name = prefix + slot.name;
    const auto stored = [&](const char* suffix) {
      const network::Tensor& tensor = file.tensors[name + suffix];
      if (tensor.shape != slot.parameter.sizes()) throw Error("does not fit {}", name);
      return to_torch(tensor);
    };
    slot.mean.copy_(stored(".mean"));
    slot.square.copy_(stored(".square"));
    if (with_weights) slot.parameter.copy_(stored(""));
    slot.steps = io::parse_number<int64_t>(file.metadata[name + ".steps"], 0, int64_t{1} << 50);
  }
}

}  // namespace flipstone::train
