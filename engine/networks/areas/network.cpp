#include "engine/networks/areas/network.h"

#include <cmath>
#include <numeric>

#include "base/io/error.h"

#include "engine/networks/architecture.h"

namespace flipstone::network::areas {

void AreasNetwork::check_widths(const std::vector<int>& widths) {
  const auto fits = [](int width) { return width % 16 == 0 && width <= 256; };
  if ((widths.size() == 2 || widths.size() == 3) && widths[0] % 32 == 0 &&
      std::ranges::all_of(widths, fits))
    return;
  throw Error(
      "areas has two or three widths of up to 256: its channels, a multiple of 32, and its head's "
      "layers, multiples of 16");
}

AreasNetwork::AreasNetwork(const Model& model) {
  const Tensor table = whole_embeddings(model);
  const Widths widths = widths_of(model);
  check_widths(widths);
  channels = widths[0];
  const size_t half = channels / 2;

  float largest = 0;
  for (const float value : table.values) largest = std::max(largest, std::abs(value));
  while ((std::ldexp(largest, channel_bits) + 1) * LineFeatures::kFeaturesPerCell > INT16_MAX) {
    if (--channel_bits < kFewestChannelBits)
      throw Error("has embeddings too large for integer inference");
  }

  embeddings.resize(table.values.size());
  const std::vector<int> opposites = LineFeatures::opposite_rows();
  for (size_t row = 0; row < opposites.size(); ++row) {
    if (opposites[row] == LineFeatures::kUnusedRow) continue;
    for (size_t i = 0; i < channels; ++i) {
      const auto fixed = std::lround(std::ldexp(table.values[row * channels + i], channel_bits));
      embeddings[row * channels + (i < half ? 2 * i + 1 : 2 * (i - half))] =
          static_cast<int16_t>(fixed);
    }
  }

  const double scale = std::ldexp(kPoolDivisor, 2 * channel_bits - kProductShift - kPoolShift);
  std::vector<double> scales(half, scale);
  // A peak is neither shifted nor divided, and those two cancel.
  static_assert(kPoolDivisor == 1 << kPoolShift);
  const size_t depth = widths.size() - 1;
  scales.resize(pool_count(channels, depth), std::ldexp(scale * kAreaDivisor, -kAreaShift));
  head = DenseLayers(model, scales);
  policy = head.branch(model, "policy", static_cast<int64_t>(weight_count(channels, depth)));
  model.expect_tensor_count(4 + head.tensor_count());
}

namespace {

Tensors initial_tensors(const Game& /*game*/, const Widths& widths, Random& random) {
  const size_t depth = widths.size() - 1;
  Tensors tensors = initial_embeddings(widths[0], depth > 1 ? LineFeatures::kKinds : 1, random);
  const auto weights = static_cast<int64_t>(AreasNetwork::weight_count(widths[0], depth));
  tensors["policy.weight"] =
      uniform_tensor(weights, widths.back(), 1 / std::sqrt(widths.back()), random);
  tensors["policy.bias"] = {{weights}, uniform_tensor(1, weights, 1, random).values};
  add_dense_tensors(tensors, static_cast<int64_t>(AreasNetwork::pool_count(widths[0], depth)),
                    widths, 1, random);
  return tensors;
}

}  // namespace

constexpr const char* kRecipe = R"(
generations: 50
selfplay:
  games: 1500
  depth: 0
  nodes: 160
  max_opening_plies: 8
  opening_balance: 0.4  # a lopsided game is over in a few moves, and teaches little
  random_moves: 0.02
replay: {games: 240000, share: 0.4}
train:
  steps: 160
  schedule: inverse_root
  learning_rate: 0.01
  decay_generations: 15
  averaging: 0.1
  weight_decay: 0.03
  policy_weight: 0.1
arena: {search: full, pairs: 10, rating_every: 10, rating_pairs: 100, final_pairs: 200}
)";

Architecture architecture() {
  return {
      .name = "areas",
      .games = {"gomoku"},
      .usual_widths = {32, 64, 32},
      .has_policy = true,
      .recipes = {{"gomoku", kRecipe}},
      .table = kTable,
      .part_size = 64,
      .check_widths = AreasNetwork::check_widths,
      .widths_of = widths_of,
      .recognise =
          [](const Model& model) {
            return model.tensors.contains("classes.weight") && model.tensors.contains("policy.bias")
                       ? gomoku::Rules().size
                       : 0;
          },
      .initial_tensors = initial_tensors,
      .evaluator = make_evaluator,
      // Only one board's cell vectors exist at a time.
      .activations =
          [](const Game& game, const Widths& widths) {
            return game.cell_count() + size_t{3} * std::reduce(widths.begin(), widths.end());
          },
  };
}

}  // namespace flipstone::network::areas
