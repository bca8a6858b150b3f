#include "engine/networks/areas/module_embedding.h"
#include "engine/networks/areas/module_kernels.h"
#include "engine/networks/areas/network.h"

namespace flipstone::network::areas {

namespace {

/// The names of the head's hidden layers, and then of the one that gives the policy's weights.
std::vector<std::string> layer_names(const Model& model) {
  std::vector<std::string> names;
  for (size_t i = 1; i <= dense_widths(model, 1).size(); ++i) names.push_back(hidden_layer_name(i));
  names.emplace_back("policy");
  return names;
}

/// Ties each of a batch's rows to its `each` rows of a parameter, for a scatter into the batch's or
/// out of them.
std::vector<Pick> picks_of(const std::vector<int64_t>& rows, size_t each, bool is_into_batch) {
  std::vector<Pick> picks(rows.size());
  for (size_t i = 0, own = 0; i < rows.size(); ++own) {
    for (const size_t end = i + each; i < end; ++i) {
      const auto other = static_cast<size_t>(rows[i]);
      picks[i] = {static_cast<uint32_t>(is_into_batch ? own : other),
                  static_cast<uint16_t>(is_into_batch ? other : own), Pick::kUnturned};
    }
  }
  return picks;
}

class AreasPass final : public Pass {
 public:
  AreasPass(const FloatWeights& all, const LineFeatures& features, size_t size,
            const std::vector<std::string>& names)
      : Pass(all),
        features_(features),
        size_(size),
        classes_(index_of(all, "classes.weight")),
        kinds_(LineFeatures::kinds_of(all[classes_].rows())),
        channels_(all[classes_].width),
        corrections_(all[index_of(all, kTable)]),
        scratch_(3 * size * size * channels_ / 2) {
    add_dense_layers(names.size());
    for (const std::string& name : names) {
      const auto [weight, bias, inputs, outputs] = layers_.emplace_back(layer(name));
      float_layers_.push_back(
          {inputs, outputs, all[weight].values, all[weight].by_input(), all[bias].values});
    }
  }

  void forward(const Inputs& inputs) override {
    embed(inputs);
    logits.resize(inputs.cells.size());
    resize(active_);
    for (size_t i = 0; i < batch_.size(); ++i)
      areas_forward(network(), batch_[i], stages(active_, logits, i));
    finish(last_hidden(active_), {batch_.size()});
  }

 private:
  /// As Stages::head, and each is [board][width].
  using BatchStages = std::vector<Floats>;

  void find_gradient() override {
    resize(of_);
    unfinish(last_hidden(active_), last_hidden(of_));
    gradient.of_sums.assign(table_.size(), 0);
    for (size_t i = 0; i < batch_.size(); ++i)
      areas_backward(network(), batch_[i], stages(active_, logits, i), stages(of_, of_logits, i),
                     gradient.of_sums.data());
    unembed();
    for (size_t i = 0; i < layers_.size(); ++i)
      find_gradient_of(layers_[i], 0, active_[i].data(), of_[i + 1].data(), batch_.size());
  }

  /// Sets `batch_`, and `table_` to the embeddings of its rows.
  void embed(const Inputs& inputs) {
    batch_.set(features_, kinds_, inputs);
    table_.assign(batch_.rows.size() * channels_, 0);
    scatter_rows(corrections_.values, channels_, picks_of(batch_.rows, 1, true), table_.data());
    for (float& number : table_) number *= LineFeatures::kCorrectionScale;
    scatter_rows(weights[classes_].values, channels_, picks_of(batch_.classes, kinds_, true),
                 table_.data());
  }

  /// The way back, from the gradient of `table_` in `gradient.of_sums`.
  void unembed() {
    std::ranges::fill(gradient.dense[classes_], 0);
    scatter_rows(gradient.of_sums.data(), channels_, picks_of(batch_.classes, kinds_, false),
                 gradient.dense[classes_].data());
    for (float& number : gradient.of_sums) number *= LineFeatures::kCorrectionScale;
    gradient.set_picks(corrections_, picks_of(batch_.rows, 1, false));
  }

  FloatNetwork network() {
    return {size_, channels_, table_.data(), float_layers_, scratch_.data()};
  }

  static float* last_hidden(BatchStages& all) { return all[all.size() - 2].data(); }

  size_t width(size_t stage) const {
    return stage == 0 ? layers_.front().inputs : layers_[stage - 1].outputs;
  }

  void resize(BatchStages& all) const {
    all.resize(layers_.size() + 1);
    for (size_t i = 0; i < all.size(); ++i) all[i].resize(batch_.size() * width(i));
  }

  Stages stages(BatchStages& all, Floats& by_cell, size_t board) const {
    Stages result{{}, &by_cell[board * size_ * size_]};
    for (size_t i = 0; i < all.size(); ++i) result.head[i] = &all[i][board * width(i)];
    return result;
  }

  const LineFeatures& features_;
  size_t size_;
  size_t classes_;
  size_t kinds_;
  size_t channels_;
  const FloatArray& corrections_;
  BatchFeatures batch_;
  Floats table_;
  Floats scratch_;
  std::vector<Layer> layers_;
  std::vector<FloatLayer> float_layers_;
  BatchStages active_;
  BatchStages of_;
};

/// The float twin of AreasNetwork.
class AreasModule final : public EmbeddingModule {
 public:
  AreasModule(const Model& model, int size)
      : EmbeddingModule(model, layer_names(model).size(), size),
        size_(size),
        names_(layer_names(model)),
        area_matrix_(register_buffer("areas", to_torch(area_matrix(size)))) {
    for (const std::string& name : names_)
      layers_.push_back(
          {add_parameter(model, name + ".weight"), add_parameter(model, name + ".bias")});
  }

  Output forward(const Inputs& inputs) override {
    const torch::Tensor active = at::hardtanh(cell_sums(inputs), 0, AreasNetwork::kMaxActivation);
    const int64_t half = active.size(2) / 2;
    const torch::Tensor signals = active.narrow(2, 0, half);
    const torch::Tensor areas = torch::matmul(area_matrix_, signals);
    const torch::Tensor products = active.narrow(2, half, half) * areas;
    torch::Tensor x = torch::cat({signals.square().sum(1) / AreasNetwork::kPoolDivisor,
                                  products.sum(1) / AreasNetwork::kPoolDivisor, products.amax(1)},
                                 1)
                          .narrow(1, 0, layers_.front().weight.size(1));
    for (const Layer& layer : std::span(layers_).first(layers_.size() - 1))
      x = torch::linear(x, layer.weight, layer.bias).relu();
    const torch::Tensor weights =
        at::hardtanh(torch::linear(x, layers_.back().weight, layers_.back().bias),
                     -AreasNetwork::kMaxPolicyWeight, AreasNetwork::kMaxPolicyWeight);
    const torch::Tensor weighed =
        torch::cat({active, areas, products}, 2).narrow(2, 0, weights.size(1));
    return {values(x), torch::matmul(weighed, weights.unsqueeze(2)).squeeze(2)};
  }

  std::unique_ptr<Pass> make_pass(const FloatWeights& weights) const override {
    return std::make_unique<AreasPass>(weights, features, size_, names_);
  }

  /// No pool is negative, so a step moves all of a neuron's inputs one way. At the tables' rate,
  /// that kills more than half of the neurons, and the value's loss ends 2 % higher.
  RateShares rate_shares() const override {
    RateShares shares;
    for (const std::string& name : std::span(names_).first(names_.size() - 1))
      shares[name + ".weight"] = 0.25;
    // With all kinds of classes, the corrections have less to learn, and more would be noise.
    if (class_kinds() > 1) shares[kTable] = 0.5;
    return shares;
  }

 private:
  size_t size_;
  std::vector<std::string> names_;
  std::vector<Layer> layers_;
  torch::Tensor area_matrix_;
};

}  // namespace

std::shared_ptr<Module> make_module(const Game& game, const Model& model) {
  return std::make_shared<AreasModule>(model, game.size());
}

}  // namespace flipstone::network::areas
