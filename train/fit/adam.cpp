#include "train/fit/adam.h"

#include <torch/utils.h>

#include <cmath>

#include "base/io/text.h"

namespace flipstone::train {
namespace {

constexpr float kMeanDecay = 0.9F;
constexpr float kSquareDecay = 0.999F;
constexpr double kEpsilon = 1e-8;

/// The weights, and their two moments.
using Tables = std::array<torch::Tensor, 3>;

void step_all(const Tables& tables, const torch::Tensor& gradient, const AdamStep& step) {
  const auto& [weights, means, squares] = tables;
  means.lerp_(gradient, step.mean_rate);
  squares.lerp_(gradient.mul_(gradient), step.square_rate);
  if (step.keep < 1) weights.mul_(step.keep);
  weights.addcdiv_(means, gradient.copy_(squares).sqrt_().add_(step.epsilon), -step.size);
}

/// A row that the batch did not touch keeps its weights and its moments.
void step_rows(const Tables& tables, const torch::Tensor& rows, const torch::Tensor& values,
               const AdamStep& step) {
  Tables touched;
  for (size_t i = 0; i < tables.size(); ++i) touched[i] = tables[i].index_select(0, rows);
  step_all(touched, values, step);
  for (size_t i = 0; i < tables.size(); ++i) tables[i].index_copy_(0, rows, touched[i]);
}

}  // namespace

Adam::Adam(const torch::nn::Module& module, const network::RateShares& shares) {
  for (const auto& item : module.named_parameters()) {
    const auto moment = [&] {
      return network::aligned_zeros(item.value().sizes()).to(item.value().options());
    };
    slots_.push_back({item.key(), item.value(), moment(), moment(),
                      shares.contains(item.key()) ? shares.at(item.key()) : 1});
  }
}

AdamStep Adam::Slot::next_step(const Rates& rates) {
  const auto count = static_cast<double>(++steps);
  const double mean_bias = 1 - std::pow(kMeanDecay, count);
  const double root_bias = std::sqrt(1 - std::pow(kSquareDecay, count));
  const double rate = rates.learning * rate_share;
  return {1 - kMeanDecay, 1 - kSquareDecay, static_cast<float>(kEpsilon * root_bias),
          static_cast<float>(1 - rate * rates.weight_decay),
          static_cast<float>(rate * root_bias / mean_bias)};
}

void Adam::step(const Rates& rates, bool rows_may_repeat) {
  const torch::NoGradGuard no_gradient;
  std::vector<torch::Tensor> numbers;
  for (Slot& slot : slots_) {
    torch::Tensor& gradient = slot.parameter.mutable_grad();
    if (!gradient.defined()) gradient = torch::zeros_like(slot.parameter);
    if (gradient.is_sparse() && rows_may_repeat) gradient = gradient.coalesce();
    numbers.push_back(gradient.is_sparse() ? gradient._values() : gradient);
  }
  if (rates.max_norm > 0) {
    torch::Tensor square = torch::zeros({});
    for (const torch::Tensor& own : numbers) square = own.square().sum() + square;
    const torch::Tensor scale = (square.rsqrt() * rates.max_norm).clamp_max(1);
    for (const torch::Tensor& own : numbers) own.mul_(scale);
  }
  for (size_t i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[i];
    const torch::Tensor gradient = std::exchange(slot.parameter.mutable_grad(), torch::Tensor());
    const Tables tables = {slot.parameter, slot.mean, slot.square};
    if (gradient.is_sparse()) {
      step_rows(tables, gradient._indices()[0], numbers[i], slot.next_step(rates));
    } else {
      step_all(tables, gradient, slot.next_step(rates));
    }
  }
}

void Adam::save(State& state, const std::string& prefix, bool with_weights) const {
  for (const Slot& slot : slots_) {
    const std::string name = prefix + slot.name;
    state.metadata[name + ".steps"] = std::to_string(slot.steps);
    state.tensors[name + ".mean"] = slot.mean;
    state.tensors[name + ".square"] = slot.square;
    if (with_weights) state.tensors[name] = slot.parameter;
  }
}

void Adam::load(network::TensorFile& file, const std::string& prefix, bool with_weights) {
  const torch::NoGradGuard no_gradient;
  for (Slot& slot : slots_) {
    const std::string name = prefix + slot.name;
    const auto stored = [&](const char* suffix) {
      const network::Tensor& tensor = file.tensors[name + suffix];
      if (tensor.shape != slot.parameter.sizes()) throw Error("does not fit {}", name);
      return network::to_torch(tensor);
    };
    slot.mean.copy_(stored(".mean"));
    slot.square.copy_(stored(".square"));
    if (with_weights) slot.parameter.copy_(stored(""));
    slot.steps = io::parse_number<int64_t>(file.metadata[name + ".steps"], 0, int64_t{1} << 50);
  }
}

}  // namespace flipstone::train
