#include "train/run/learner.h"

#include <algorithm>
#include <map>

#include "base/io/error.h"
#include "engine/games.h"

namespace flipstone::train {
namespace {

constexpr double kProgramBytes = 200e6;
/// Games of every kind are about this long, or shorter.
constexpr double kPlies = 64;
/// The weights, their gradient and two moments, the players' copies, and each on its way to a file.
constexpr double kCopiesOfAWeight = 14;
/// A number, its gradient, and one of each in passing.
constexpr double kBytesPerActivation = 4 * sizeof(float);

/// Of fitting so many boards at once. What a module needs is not known.
double batch_bytes(const Job& config, const network::Model& model, double boards) {
  if (config.module) return 0;
  const auto game = make_game(config.variant);
  const network::Architecture& kind = network::find_architecture(*game, model.architecture);
  // Each part has a gradient of its own, for all but the table.
  size_t gradient = 0;
  for (const auto& [name, tensor] : model.tensors)
    gradient += name == kind.table ? 0 : tensor.values.size() * sizeof(float);
  return static_cast<double>(kind.parts_for(static_cast<size_t>(boards)) * gradient) +
         boards * kBytesPerActivation *
             static_cast<double>(kind.activations(*game, kind.widths_of(model)));
}

/// In bytes, by the keys that decide them, and of the phase that needs most.
std::map<std::string, double> footprint_parts(const Job& config, const network::Model& model) {
  const double cells = config.variant.size * config.variant.size;
  double weights = 0;
  for (const auto& tensor : model.tensors)
    weights += static_cast<double>(tensor.second.values.size());

  std::map<std::string, double> parts = {
      {"network.hidden", weights * sizeof(float) * kCopiesOfAWeight}};
  const auto need = [&](const char* keys, double bytes) {
    parts[keys] = std::max(parts[keys], bytes);
  };
  for (const Phase& phase : config.all_phases()) {
    if (phase.train.regression_weight > 0) {
      const double visits =
          records::kMaxVisited *
          (phase.selfplay.mode == search::Mode::kMcts ? 1 : phase.labels.labelling.share);
      const double game_bytes = sizeof(records::GameRecord) +
                                kPlies * (sizeof(records::Ply) + visits * sizeof(records::Visit));
      const double played = phase.selfplay.games;
      need("replay.games",
           std::min<double>(config.replay.games, played * config.generations) * game_bytes);
      need("selfplay.games", 3 * played * game_bytes);
      need("train.batch", batch_bytes(config, model, phase.train.batch));
    }
    if (const PolicyGradient& gradient = phase.train.policy_gradient; gradient.weight > 0) {
      const double options = gradient.source == search::PolicySource::kHead ? 1 : cells / 2;
      need("policy_gradient.games", phase.sampled_games * kPlies * (cells + 64));
      need("policy_gradient.batch", batch_bytes(config, model, gradient.batch * options));
    }
  }
  return parts;
}

}  // namespace

double footprint(const Job& config, const network::Model& model) {
  double total = kProgramBytes;
  for (const auto& part : footprint_parts(config, model)) total += part.second;
  return total;
}

void check_footprint(const Job& config, const network::Model& model, uint64_t limit) {
  const double total = footprint(config, model);
  if (total <= static_cast<double>(limit)) return;
  const auto parts = footprint_parts(config, model);
  const auto& [key, bytes] =
      *std::ranges::max_element(parts, {}, [](const auto& part) { return part.second; });
  throw Error(
      "the job needs about {:.1f} GB of memory, and there are {:.1f} GB; lower {}, which takes "
      "{:.1f} GB",
      total / 1e9, static_cast<double>(limit) / 1e9, key, bytes / 1e9);
}

}  // namespace flipstone::train
