#pragma once

#include <torch/nn/module.h>

#include <memory>
#include <span>

#include "engine/core/game.h"
#include "engine/networks/inputs.h"
#include "engine/networks/model.h"
#include "engine/networks/module_pass.h"

namespace flipstone::network {

/// A flat tensor over memory that it does not own, and must not change.
template <class T>
torch::Tensor view(std::span<const T> values) {
  return torch::from_blob(const_cast<T*>(values.data()), {std::ssize(values)}, torch::dtype<T>());
}

/// A tensor of its own, on the device of `beside`. From pinned memory, the copy waits for nothing.
template <class T>
torch::Tensor copy_of(std::span<const T> values, const torch::Tensor& beside) {
  if (beside.is_cpu()) return view(values).clone();
  return view(values).pin_memory().to(beside.device(), /*non_blocking=*/true);
}

/// By name: the parameters that learn at only a share of the job's rate.
using RateShares = std::map<std::string, double>;

class Module;

std::shared_ptr<Module> make_module(const Game& game, const Model& model,
                                    torch::Device device = torch::kCPU);

/// A network as a LibTorch module. Its parameters have the names of the model's tensors.
class Module : public torch::nn::Module {
 public:
  struct Output {
    /// [n].
    torch::Tensor values;
    /// [n, cells], illegal ones too. Undefined without a policy head.
    torch::Tensor logits;

    /// Over the legal moves of the inputs that gave this output.
    torch::Tensor log_policy(const Inputs& inputs, double temperature = 1) const;
  };

  /// The inputs are on the CPU, wherever the parameters are.
  virtual Output forward(const Inputs& inputs) = 0;

  /// The same network without LibTorch, for the CPU. One that has none is fitted on one thread.
  virtual std::unique_ptr<Pass> make_pass(const FloatWeights& /*weights*/) const { return nullptr; }
  virtual RateShares rate_shares() const { return {}; }
  /// Empty unless the parameters are floats on the CPU.
  FloatWeights float_weights() const;

  /// forward() with no gradient, by the quickest way. Threads may call it at once.
  Output evaluate(const Inputs& inputs);

 protected:
  /// With the shape of the model's tensor. make_module copies the values.
  torch::Tensor add_parameter(const Model& model, const std::string& name);

  template <class T>
  torch::Tensor upload(std::span<const T> values) const {
    return copy_of(values, parameters().front());
  }

 private:
  friend std::shared_ptr<Module> make_module(const Game& game, const Model& model,
                                             torch::Device device);

  /// As Architecture::table.
  std::string table_;
};

/// A network that ends in ReLU layers and one tanh output.
class DenseModule : public Module {
 protected:
  struct Layer {
    torch::Tensor weight;
    torch::Tensor bias;
  };

  DenseModule(const Model& model, size_t first_layer);
  torch::Tensor values(const torch::Tensor& inputs) const;

 private:
  std::vector<Layer> layers_;
};

/// Copies of what a pass has just found.
Module::Output output_of(const Pass& pass);

/// These rows of a table. Its gradient is sparse, so Adam steps them alone.
torch::Tensor touched_embeddings(const torch::Tensor& table, const std::vector<int64_t>& rows);

/// Floats on the CPU, in the memory of an AlignedAllocator.
torch::Tensor aligned_zeros(torch::IntArrayRef shape);

Tensor from_torch(const torch::Tensor& tensor);
torch::Tensor to_torch(const Tensor& tensor);

}  // namespace flipstone::network
