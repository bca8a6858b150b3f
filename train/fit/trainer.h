#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/cluster/team.h"
#include "base/io/error.h"
#include "engine/networks/inputs.h"
#include "engine/networks/model.h"
#include "train/fit/replay_window.h"
#include "train/fit/settings.h"

namespace flipstone::train {

/// What one generation of fitting measured. Losses of values are mean squared errors.
struct Losses {
  double learning_rate = 0;
  /// Unset without regression.
  std::optional<double> value;
  /// The policy head's cross-entropy, if there is one.
  std::optional<double> policy;
  /// Unset if no game was held out.
  std::optional<double> held_out;
  std::optional<PolicyMetrics> policy_gradient;
};

/// A float network and its optimizer. One thread at a time may use it.
class Trainer {
 public:
  virtual ~Trainer() = default;

  /// One generation of steps, `elapsed` generations into the learning-rate schedule.
  /// Regression learns from the source, and policy gradient from `sampled`, which the network
  /// as it is now must have played. Throws if the loss is not finite.
  virtual Losses fit(const SampleSource& source, const Settings& settings, int elapsed, Random seed,
                     std::span<const records::GameRecord> sampled,
                     const cluster::Team& team = {}) = 0;

  /// How many threads those steps can keep busy.
  virtual size_t team_size(const Settings& settings) const = 0;

  /// The float network's value for each position.
  virtual std::vector<float> values(const network::Inputs& inputs) = 0;

  /// Throws if a weight is not finite.
  virtual network::Model model() const = 0;
  virtual void save_optimizer(const network::ByteSink& write) const = 0;
  virtual void load_optimizer(std::string_view bytes) = 0;
};

inline Error divergence(const std::string& sign) {
  return Error("the fit diverged: {}; lower train.learning_rate", sign);
}

/// Runs what makes a player of a fitted network. That fails only if its weights have run away.
auto unless_diverged(const auto& make_player) {
  try {
    return make_player();
  } catch (const Error& error) {
    throw divergence(error.what());
  }
}

// The first call of any of these loads LibTorch, which would slow the start of every command.

std::string libtorch_version();

/// "cpu" or "cuda", for those or for "auto". Throws if "cuda" is asked for and there is none.
std::string choose_device(const std::string& wanted);

/// Throws if the model does not fit the game.
std::unique_ptr<Trainer> make_trainer(const Game& game, const network::Model& model,
                                      const std::string& device = "cpu");

/// The one symbol of the plug-in behind those, under the name flipstone_trainer.
struct Plugin {
  const char* libtorch_version;
  std::string (*choose_device)(const std::string&);
  std::unique_ptr<Trainer> (*make_trainer)(const Game&, const network::Model&, const std::string&);
};

}  // namespace flipstone::train
