#pragma once

#include <torch/nn/module.h>

#include <memory>
#include <span>

#include "engine/core/game.h"
#include "engine/network/model.h"

namespace flipstone::train {

/// A network as a LibTorch module. Its parameters have the names of the model's tensors.
class Network : public torch::nn::Module {
 public:
  /// From int8 boards [n, cells] to values [n].
  virtual torch::Tensor forward(const torch::Tensor& boards) = 0;
};

std::shared_ptr<Network> make_module(const Game& game, const network::Model& model);

network::Tensor from_torch(const torch::Tensor& tensor);
torch::Tensor to_torch(const network::Tensor& tensor);

/// A flat tensor over memory that it does not own, and must not change.
template <class T>
torch::Tensor view(std::span<const T> values) {
  return torch::from_blob(const_cast<T*>(values.data()), {std::ssize(values)}, torch::dtype<T>());
}

}  // namespace flipstone::train
