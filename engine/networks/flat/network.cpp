#include "engine/networks/flat/network.h"

#include <cmath>

#include "base/io/error.h"

#include <numeric>
#include "engine/networks/architecture.h"

namespace flipstone::network::flat {
namespace {

/// For each neuron, the largest magnitude that any board can give it.
std::vector<double> neuron_bounds(const Tensor& weight, const Tensor& bias, size_t cell_count) {
  std::vector<double> bounds;
  for (size_t neuron = 0; neuron < bias.values.size(); ++neuron) {
    double bound = std::abs(bias.values[neuron]);
    for (size_t cell = 0; cell < cell_count; ++cell) {
      bound += std::abs(weight.values[neuron * cell_count + cell]);
    }
    bounds.push_back(bound);
  }
  return bounds;
}

/// Quantises the output layer, and returns each neuron's scale. A ReLU commutes with a positive
/// scale, so that scale is chosen to make the neuron's output weight a whole number exactly.
std::vector<double> quantise_output(const Model& model, const std::vector<double>& bounds,
                                    FlatNetwork& network) {
  const auto& weights = model.tensor("output.weight", {1, std::ssize(bounds)}).values;
  const double bias = model.tensor("output.bias", {1}).values[0];
  double total = std::abs(bias);
  for (size_t i = 0; i < bounds.size(); ++i) total += std::abs(weights[i]) * bounds[i];

  int bits = 24;
  while (bits >= search::kLogitBits && std::ldexp(total, bits) > 0x1.Cp29) --bits;
  if (bits < search::kLogitBits) throw Error("has weights too large for integer inference");
  network.output_shift = bits - search::kLogitBits;
  network.output_bias = static_cast<int32_t>(std::round(std::ldexp(bias, bits)));
  network.output_weights.resize(network.width);

  std::vector<double> scales;
  for (size_t i = 0; i < bounds.size(); ++i) {
    const double weight = std::ldexp(std::abs(weights[i]), bits);
    const double whole = std::max(1.0, std::ceil(weight * bounds[i] / kMaxFixedSum));
    network.output_weights[i] = static_cast<int16_t>(std::copysign(whole, weights[i]));
    scales.push_back(weight / whole);
  }
  return scales;
}

}  // namespace

FlatNetwork::FlatNetwork(const Model& model, size_t cell_count) {
  const Tensor& weight =
      model.tensor("hidden.weight", {kAnyLength, static_cast<int64_t>(cell_count)});
  const Tensor& bias = model.tensor("hidden.bias", {weight.shape[0]});
  const size_t neurons = bias.values.size();
  if (neurons > kMaxWidth) throw Error("hidden is wider than {}", kMaxWidth);
  width = round_up(neurons, kBlock);

  const std::vector<double> bounds = neuron_bounds(weight, bias, cell_count);
  std::vector<double> scales;
  if (model.tensors.contains(hidden_layer_name(1) + ".weight")) {
    for (const double bound : bounds) scales.push_back(kMaxFixedSum / std::max(bound, 1.0));
    head.emplace(model, scales);
  } else {
    scales = quantise_output(model, bounds, *this);
  }
  model.expect_tensor_count(2 + (head ? head->tensor_count() : 2));

  weights.resize((cell_count + 1) * width);
  biases.resize(width);
  for (size_t neuron = 0; neuron < neurons; ++neuron) {
    const auto fixed = [&](float real) {
      return static_cast<int16_t>(std::round(real * scales[neuron]));
    };
    biases[neuron] = fixed(bias.values[neuron]);
    for (size_t cell = 0; cell < cell_count; ++cell) {
      weights[cell * width + neuron] = fixed(weight.values[neuron * cell_count + cell]);
    }
  }
}

constexpr const char* kRecipe = R"(
generations: 90
selfplay: {games: 3000, search: plain, depth: 3, random_moves: 0.02}
replay: {games: 60000}
train:
  steps: 1200
  decay_generations: 90
  weight_decay: 0.05
  lambda: 1  # so small a network learns more from outcomes than from its own scores
  margin_scale: 48
arena: {depth: 3, pairs: 30, rating_every: 10, rating_pairs: 200}
)";

Architecture architecture() {
  return {
      .name = "flat",
      .games = {"reversi", "gomoku"},
      .usual_widths = {128},
      .recipes = {{"reversi", kRecipe}},
      .part_size = 128,
      .check_widths = [](const Widths&) {},
      .widths_of = [](const Model& model) { return dense_widths(model, 0); },
      .recognise =
          [](const Model& model) {
            if (!model.tensors.contains("hidden.weight")) return 0;
            const int64_t inputs = model.tensor("hidden.weight", {kAnyLength, kAnyLength}).shape[1];
            return static_cast<int>(std::lround(std::sqrt(inputs)));
          },
      .initial_tensors =
          [](const Game& game, const Widths& widths, Random& random) {
            Tensors tensors;
            add_dense_tensors(tensors, static_cast<int64_t>(game.cell_count()), widths, 0, random);
            return tensors;
          },
      .evaluator = make_evaluator,
      .activations =
          [](const Game& game, const Widths& widths) {
            return std::accumulate(widths.begin(), widths.end(), game.cell_count());
          },
  };
}

}  // namespace flipstone::network::flat
