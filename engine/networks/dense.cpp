#include "engine/networks/dense.h"

#include <cmath>

#include "base/io/error.h"

namespace flipstone::network {
namespace {

constexpr int kSumBits = DenseLayers::kActivationBits + DenseLayers::kWeightBits;

DenseLayers::Layer quantise(const Model& model, const std::string& name, int64_t outputs,
                            size_t padding, const std::vector<double>& input_scales) {
  const size_t inputs = input_scales.size();
  const Tensor& weight = model.tensor(name + ".weight", {outputs, static_cast<int64_t>(inputs)});
  const Tensor& bias = model.tensor(name + ".bias", {weight.shape[0]});
  if (bias.values.size() > kMaxWidth) throw Error("{} is wider than {}", name, kMaxWidth);
  const auto fixed = [&](double real, double limit) {
    const double scaled = std::round(std::ldexp(real, kSumBits));
    if (std::abs(scaled) > limit)
      throw Error("{} has a weight too large for integer inference", name);
    return static_cast<int64_t>(scaled);
  };

  DenseLayers::Layer layer{inputs, round_up(bias.values.size(), padding), {}, {}};
  layer.weights.resize(layer.inputs * layer.outputs);
  layer.biases.resize(layer.outputs);
  for (size_t out = 0; out < bias.values.size(); ++out) {
    layer.biases[out] = fixed(bias.values[out], 0x1p50);
    for (size_t in = 0; in < inputs; ++in) {
      // 2^10 inputs of 2^24, times this limit, stay below 2^63.
      layer.weights[in * layer.outputs + out] =
          static_cast<int32_t>(fixed(weight.values[out * inputs + in] / input_scales[in], 0x1p28));
    }
  }
  return layer;
}

}  // namespace

std::string hidden_layer_name(size_t index) {
  return index == 0 ? "hidden" : "hidden" + std::to_string(index + 1);
}

void add_dense_tensors(Tensors& tensors, int64_t inputs, const std::vector<int>& widths,
                       size_t first, Random& random) {
  for (size_t i = first; i <= widths.size(); ++i) {
    const std::string name = i < widths.size() ? hidden_layer_name(i) : "output";
    const int64_t outputs = i < widths.size() ? widths[i] : 1;
    tensors[name + ".weight"] = uniform_tensor(outputs, inputs, 1 / std::sqrt(inputs), random);
    tensors[name + ".bias"] = {{outputs}, std::vector<float>(outputs)};
    inputs = outputs;
  }
}

std::vector<int> dense_widths(const Model& model, size_t first) {
  std::vector<int> widths;
  for (size_t i = first; model.tensors.contains(hidden_layer_name(i) + ".weight"); ++i)
    widths.push_back(static_cast<int>(model.tensors.at(hidden_layer_name(i) + ".weight").shape[0]));
  return widths;
}

DenseLayers::DenseLayers(const Model& model, std::vector<double> input_scales) {
  for (size_t index = 1; index < kMaxHiddenLayers; ++index) {
    const std::string name = hidden_layer_name(index);
    if (!model.tensors.contains(name + ".weight")) break;
    hidden.push_back(quantise(model, name, kAnyLength, kBlock, input_scales));
    input_scales.assign(model.tensors.at(name + ".bias").values.size(), 1 << kActivationBits);
  }
  output = quantise(model, "output", 1, 1, input_scales);
}

DenseLayers::Layer DenseLayers::branch(const Model& model, const std::string& name,
                                       int64_t outputs) const {
  return quantise(model, name, outputs, kBlock,
                  std::vector<double>(output.inputs, 1 << kActivationBits));
}

}  // namespace flipstone::network
