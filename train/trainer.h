#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/network/model.h"
#include "train/replay_window.h"
#include "train/settings.h"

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

/// "cpu" or "cuda", for those or for "auto". Throws if "cuda" is asked for and there is none.
std::string choose_device(const std::string& wanted);

/// A float network and its optimizer. This header keeps LibTorch out of its users' sight.
/// Use it from one thread, the one that made it.
class Trainer {
 public:
  /// Throws if the model does not fit the game.
  Trainer(const Game& game, const network::Model& model, const std::string& device = "cpu");
  ~Trainer();
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;

  /// One generation of steps, `elapsed` generations into the learning-rate schedule.
  /// Regression learns from the window, and policy gradient from `sampled`, which the network
  /// as it is now must have played. Throws if the loss is not finite.
  Losses fit(const ReplayWindow& window, const Settings& settings, int elapsed, Random seed,
             std::span<const records::GameRecord> sampled = {});

  /// The float network's value for each board of [board][cell].
  std::vector<float> values(std::span<const Cell> boards);

  network::Model model() const;
  std::string save_optimizer() const;
  void load_optimizer(std::string_view bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flipstone::train
