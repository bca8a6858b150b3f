#pragma once

#include <string>
#include <vector>

#include "base/cluster/team.h"
#include "engine/networks/module.h"
#include "train/fit/adam_kernel.h"

namespace flipstone::train {

/// AdamW. LibTorch's own saves its state in a form that changes between its versions, and a run
/// folder must outlive those.
class Adam {
 public:
  explicit Adam(const torch::nn::Module& module, const network::RateShares& shares = {});

  struct Rates {
    double learning = 0;
    double weight_decay = 0;
    /// A longer gradient is scaled down to this; 0 for no limit.
    double max_norm = 0;
  };

  /// Its tensors are the optimizer's own, so the next step changes them.
  struct State {
    std::map<std::string, std::string> metadata;
    std::map<std::string, torch::Tensor> tensors;
  };

  /// Applies the parameters' gradients, and clears them. A sparse one steps its own rows alone. It
  /// waits for the device only if `rows_may_repeat`, as they do after two backward passes.
  void step(const Rates& rates, bool rows_may_repeat);

  /// The same with the sum of the parts' gradients. `weights` are those of the module.
  void step(const cluster::Team& team, network::FloatWeights& weights,
            std::span<const network::Gradient> parts, const Rates& rates);

  /// Its state goes under names that start with `prefix`, and the weights too if asked.
  void save(State& state, const std::string& prefix, bool with_weights) const;
  /// Throws if the state belongs to another network.
  void load(network::TensorFile& file, const std::string& prefix, bool with_weights);

 private:
  struct Slot {
    std::string name;
    torch::Tensor parameter;
    torch::Tensor mean;
    torch::Tensor square;
    double rate_share;
    int64_t steps = 0;

    AdamStep next_step(const Rates& rates);
  };

  std::vector<Slot> slots_;
};

}  // namespace flipstone::train
