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
  struct Output {
    /// [n].
    torch::Tensor values;
    /// [n, cells], occupied ones too. Undefined without a policy head.
    torch::Tensor logits;

    /// Over the empty cells of the boards that gave this output.
    torch::Tensor log_policy(const torch::Tensor& boards, double temperature = 1) const {
      return boards.abs()
          .to(logits.scalar_type())
          .mul_(-1e9)
          .add_(logits, 1 / temperature)
          .log_softmax(1);
    }
  };

  virtual bool has_policy() const = 0;
  /// Takes int8 boards [n, cells].
  virtual Output forward(const torch::Tensor& boards) = 0;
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
