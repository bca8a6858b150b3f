#include "train/adam.h"

#include <torch/utils.h>

#include <cmath>

#include "io/text.h"

namespace flipstone::train {
namespace {

constexpr double kMeanDecay = 0.9;
constexpr double kSquareDecay = 0.999;
constexpr double kEpsilon = 1e-8;
constexpr const char* kFormat = "flipstone-optimizer";
constexpr const char* kVersion = "1";

}  // namespace

Adam::Adam(const torch::nn::Module& module) {
  for (const auto& item : module.named_parameters()) {
    slots_.push_back({item.key(), item.value(), torch::zeros_like(item.value()),
                      torch::zeros_like(item.value())});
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

std::string Adam::save() const {
  network::TensorFile file{{{"format", kFormat}, {"version", kVersion}}, {}};
  for (const Slot& slot : slots_) {
    file.metadata[slot.name + ".steps"] = std::to_string(slot.steps);
    file.tensors[slot.name + ".mean"] = from_torch(slot.mean);
    file.tensors[slot.name + ".square"] = from_torch(slot.square);
  }
  return network::encode_safetensors(file);
}

void Adam::load(std::string_view bytes) {
  network::TensorFile file = network::decode_safetensors(bytes);
  if (file.metadata["format"] != kFormat || file.metadata["version"] != kVersion) {
    throw Error("is not an optimizer state of version {}", kVersion);
  }
  for (Slot& slot : slots_) {
    const auto moment = [&](const char* suffix) {
      const network::Tensor& tensor = file.tensors[slot.name + suffix];
      if (tensor.shape != slot.parameter.sizes()) throw Error("does not fit {}", slot.name);
      return to_torch(tensor);
    };
    slot.mean.copy_(moment(".mean"));
    slot.square.copy_(moment(".square"));
    slot.steps =
        io::parse_number<int64_t>(file.metadata[slot.name + ".steps"], 0, int64_t{1} << 50);
  }
}

}  // namespace flipstone::train
