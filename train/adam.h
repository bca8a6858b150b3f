#pragma once

#include <string>
#include <vector>

#include "train/modules.h"

namespace flipstone::train {

/// AdamW. LibTorch's own saves its state in a form that changes between its versions, and a run
/// folder must outlive those.
class Adam {
 public:
  explicit Adam(const torch::nn::Module& module);

  /// Applies the parameters' gradients, and clears them.
  void step(double learning_rate, double weight_decay);

  std::string save() const;
  /// Throws if the bytes are damaged or belong to another network.
  void load(std::string_view bytes);

 private:
  struct Slot {
    std::string name;
    torch::Tensor parameter;
    torch::Tensor mean;
    torch::Tensor square;
    int64_t steps = 0;
  };

  std::vector<Slot> slots_;
};

}  // namespace flipstone::train
