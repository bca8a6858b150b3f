#include "train/fit/descent.h"
#include "train/fit/fitting_thread.h"

namespace flipstone::train {

namespace {

/// Shows a pass's outputs to LibTorch as leaves, and hands their gradients back.
class PassModule final : public network::Module {
 public:
  explicit PassModule(network::Pass& pass) : pass_(pass) {}

  Output forward(const network::Inputs& inputs) override {
    pass_.forward(inputs);
    leaves_ = network::output_of(pass_);
    leaves_.values.requires_grad_();
    if (leaves_.logits.defined()) leaves_.logits.requires_grad_();
    return leaves_;
  }

  void hand_back() const {
    const auto copy = [](const torch::Tensor& leaf, size_t size, network::Floats& to) {
      to.assign(size, 0);
      if (size > 0 && leaf.grad().defined()) network::view<float>(to).copy_(leaf.grad().flatten());
    };
    copy(leaves_.values, pass_.values.size(), pass_.of_values);
    copy(leaves_.logits, pass_.logits.size(), pass_.of_logits);
  }

 private:
  network::Pass& pass_;
  Output leaves_;
};

}  // namespace

Descent::Descent(const Game& game, const network::Model& model, torch::Device device)
    : architecture_(network::find_architecture(game, model.architecture)),
      network_(network::make_module(game, model, device)),
      weights_(network_->float_weights()),
      optimizer_(*network_, network_->rate_shares()) {}

size_t Descent::parts_for(size_t boards) const {
  return has_passes() ? architecture_.parts_for(boards) : 1;
}

void Descent::add_passes(const cluster::Team& team, size_t parts,
                         const std::function<void(network::Pass&, size_t)>& set_gradients) {
  gradients_.resize(std::max(gradients_.size(), parts_ + parts));
  for_each_part(team, parts, [&](size_t part) {
    network::Pass& pass = *passes_.local();
    set_gradients(pass, part);
    pass.backward(gradients_[parts_ + part]);
  });
  parts_ += parts;
}

void Descent::add_losses(const cluster::Team& team, size_t parts,
                         const std::function<torch::Tensor(network::Module&, size_t)>& loss) {
  if (has_passes()) {
    add_passes(team, parts, [&](network::Pass& pass, size_t part) {
      PassModule module(pass);
      loss(module, part).backward();
      module.hand_back();
    });
  } else {
    for (size_t part = 0; part < parts; ++part, ++parts_) loss(*network_, part).backward();
  }
}

void Descent::step(const cluster::Team& team, const Adam::Rates& rates) {
  const size_t parts = std::exchange(parts_, 0);
  if (has_passes()) {
    optimizer_.step(team, weights_, std::span(gradients_).first(parts), rates);
  } else {
    optimizer_.step(rates, parts > 1);
  }
}

void Descent::load(network::TensorFile& file, const std::string& prefix, bool with_weights) {
  optimizer_.load(file, prefix, with_weights);
  for (network::FloatArray& array : weights_) array.transpose(0, array.rows());
}

}  // namespace flipstone::train
