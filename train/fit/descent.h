#pragma once

#include <tbb/enumerable_thread_specific.h>
#include "engine/networks/architecture.h"
#include "train/fit/adam.h"

namespace flipstone::train {

/// A network, its optimizer and the gradient of the coming step. On the CPU a gradient is found in
/// parts, in parallel, and they are summed in order, so the thread count changes no bit.
class Descent {
 public:
  Descent(const Game& game, const network::Model& model, torch::Device device);

  network::Module& network() const { return *network_; }
  bool has_passes() const { return has_passes_; }
  /// Into how many parts that many boards are cut. It depends on nothing but them and the network.
  size_t parts_for(size_t boards) const;

  /// Adds the gradient of each part. `set_gradients` runs the pass forward, and gives it those of
  /// its outputs. It needs has_passes().
  void add_passes(const cluster::Team& team, size_t parts,
                  const std::function<void(network::Pass&, size_t)>& set_gradients);
  /// The same for any loss, on any device. `loss` may run its module once.
  void add_losses(const cluster::Team& team, size_t parts,
                  const std::function<torch::Tensor(network::Module&, size_t)>& loss);

  void step(const cluster::Team& team, const Adam::Rates& rates);

  void save(Adam::State& state, const std::string& prefix, bool with_weights) const {
    optimizer_.save(state, prefix, with_weights);
  }
  void load(network::TensorFile& file, const std::string& prefix, bool with_weights);

 private:
  const network::Architecture& architecture_;
  std::shared_ptr<network::Module> network_;
  network::FloatWeights weights_;
  Adam optimizer_;
  bool has_passes_ = !weights_.empty() && network_->make_pass(weights_) != nullptr;
  /// A thread uses one pass for all its parts, which keeps that in its cache.
  tbb::enumerable_thread_specific<std::unique_ptr<network::Pass>> passes_{
      [this] { return network_->make_pass(weights_); }};
  std::vector<network::Gradient> gradients_;
  /// How many have been added since the last step.
  size_t parts_ = 0;
};

}  // namespace flipstone::train
