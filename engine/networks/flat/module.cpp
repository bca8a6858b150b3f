#include "engine/networks/module.h"

namespace flipstone::network::flat {

namespace {

class FlatPass final : public Pass {
 public:
  explicit FlatPass(const FloatWeights& all) : Pass(all) { add_dense_layers(0); }

  void forward(const Inputs& inputs) override {
    cells_.assign(inputs.cells.begin(), inputs.cells.end());
    finish(cells_.data(), {inputs.size()});
  }

 private:
  void find_gradient() override { unfinish(cells_.data(), nullptr); }

  Floats cells_;
};

class FlatModule final : public DenseModule {
 public:
  explicit FlatModule(const Model& model) : DenseModule(model, 0) {}

  Output forward(const Inputs& inputs) override {
    return {values(upload(inputs.cells).view({std::ssize(inputs), -1})), {}};
  }

  std::unique_ptr<Pass> make_pass(const FloatWeights& weights) const override {
    return std::make_unique<FlatPass>(weights);
  }
};

}  // namespace

std::shared_ptr<Module> make_module(const Game& /*game*/, const Model& model) {
  return std::make_shared<FlatModule>(model);
}

}  // namespace flipstone::network::flat
