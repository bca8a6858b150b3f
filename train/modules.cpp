#include "train/modules.h"

#include <torch/csrc/autograd/custom_function.h>
#include <torch/nn/modules/linear.h>
#include <torch/utils.h>

#include "engine/network/pooled.h"
#include "io/text.h"
#include "train/cell_pooling.h"
#include "train/touched_rows.h"

namespace flipstone::train {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// The part that every architecture ends in: ReLU layers and one tanh output.
class DenseNetwork : public Network {
 protected:
  DenseNetwork(const network::Model& model, size_t first_layer) {
    for (size_t i = first_layer; model.tensors.contains(network::hidden_layer_name(i) + ".weight");
         ++i) {
      hidden_.push_back(add_layer(model, network::hidden_layer_name(i)));
    }
    output_ = add_layer(model, "output");
  }

  torch::Tensor values(const torch::Tensor& inputs) {
    torch::Tensor x = inputs.to(output_->weight.options());
    for (torch::nn::Linear& layer : hidden_) x = layer(x).relu_();
    return torch::tanh(output_(x)).squeeze(1);
  }

 private:
  torch::nn::Linear add_layer(const network::Model& model, const std::string& name) {
    const std::vector<int64_t>& shape = model.tensors.at(name + ".weight").shape;
    return register_module(name, torch::nn::Linear(shape[1], shape[0]));
  }

  std::vector<torch::nn::Linear> hidden_;
  torch::nn::Linear output_{nullptr};
};

class FlatModule final : public DenseNetwork {
 public:
  explicit FlatModule(const network::Model& model) : DenseNetwork(model, 0) {}
  bool has_policy() const override { return false; }
  Output forward(const torch::Tensor& boards) override { return {values(boards), {}}; }
};

/// The features of a batch of boards.
struct BatchFeatures : torch::CustomClassHolder {
  size_t cell_count = 0;
  std::vector<CellFeatures::Feature> all;
  /// Where each board's features start, and where the last one's end.
  std::vector<size_t> starts = {0};

  size_t size() const { return starts.size() - 1; }
  std::span<const CellFeatures::Feature> operator[](size_t board) const {
    return std::span(all).subspan(starts[board], starts[board + 1] - starts[board]);
  }
};

/// CellPooling as one step of LibTorch's automatic differentiation.
struct Pool : torch::autograd::Function<Pool> {
  static variable_list forward(AutogradContext* context, const torch::Tensor& embeddings,
                               const torch::Tensor& policy_weights,
                               const c10::intrusive_ptr<BatchFeatures>& features) {
    context->save_for_backward({embeddings, policy_weights});
    context->saved_data["features"] = c10::IValue::make_capsule(features);
    const auto cells = static_cast<int64_t>(features->cell_count);
    const auto boards = static_cast<int64_t>(features->size());
    const torch::Tensor scratch = torch::empty({cells, embeddings.size(1)});
    const CellPooling layer = layer_of(embeddings, policy_weights, scratch);
    const torch::Tensor pooled = torch::empty({boards, embeddings.size(1)});
    const torch::Tensor logits = torch::empty({boards, cells});
    for (size_t i = 0; i < features->size(); ++i) {
      pool_forward(layer, (*features)[i], data(pooled) + i * layer.channels,
                   data(logits) + i * layer.cell_count);
    }
    return {pooled, logits};
  }

  static variable_list backward(AutogradContext* context, const variable_list& outputs) {
    const variable_list saved = context->get_saved_variables();
    const auto features = c10::static_intrusive_pointer_cast<BatchFeatures>(
        context->saved_data["features"].toCapsule());
    const torch::Tensor scratch =
        torch::empty({static_cast<int64_t>(features->cell_count), saved[0].size(1)});
    const CellPooling layer = layer_of(saved[0], saved[1], scratch);
    const torch::Tensor pooled = outputs[0].contiguous();
    const torch::Tensor logits = outputs[1].contiguous();
    const torch::Tensor embeddings = torch::zeros_like(saved[0]);
    const torch::Tensor policy_weights = torch::zeros_like(saved[1]);
    for (size_t i = 0; i < features->size(); ++i) {
      pool_backward(layer, (*features)[i],
                    {data(pooled) + i * layer.channels, data(logits) + i * layer.cell_count,
                     data(embeddings), data(policy_weights)});
    }
    return {embeddings, policy_weights, torch::Tensor()};
  }

 private:
  static float* data(const torch::Tensor& tensor) { return tensor.data_ptr<float>(); }

  static CellPooling layer_of(const torch::Tensor& embeddings, const torch::Tensor& policy_weights,
                              const torch::Tensor& scratch) {
    return {static_cast<size_t>(scratch.size(0)), static_cast<size_t>(scratch.size(1)),
            data(embeddings), data(policy_weights), data(scratch)};
  }
};

/// The float twin of network::PooledNetwork.
class PooledModule final : public DenseNetwork {
 public:
  PooledModule(const network::Model& model, const CellFeatures& features)
      : DenseNetwork(model, 1),
        features_(features),
        row_classes_(features.row_classes()),
        classes_(add_parameter(model, "classes.weight")),
        embeddings_(add_parameter(model, "embedding.weight")),
        policy_weights_(add_parameter(model, "policy.weight")) {}

  bool has_policy() const override { return true; }

  Output forward(const torch::Tensor& boards) override {
    const auto batch = c10::make_intrusive<BatchFeatures>();
    batch->cell_count = boards.size(1);
    batch->all.reserve(2 * boards.numel());
    const torch::Tensor dense = boards.contiguous();
    for (int64_t i = 0; i < boards.size(0); ++i) {
      features_.extract({dense.data_ptr<Cell>() + i * batch->cell_count, batch->cell_count},
                        batch->all);
      batch->starts.push_back(batch->all.size());
    }
    TouchedRows touched(features_.row_count());
    for (const CellFeatures::Feature& feature : batch->all) touched.touch(feature.row);
    const std::vector<int64_t> rows = touched.list();
    for (CellFeatures::Feature& feature : batch->all)
      feature.row = static_cast<uint16_t>(touched.place(feature.row));
    std::vector<int64_t> classes(rows.size());
    std::ranges::transform(rows, classes.begin(), [&](int64_t row) { return row_classes_[row]; });

    const torch::Tensor table =
        classes_.index_select(0, copy_of<int64_t>(classes, classes_))
            .add_(touched_embeddings(embeddings_, rows), network::PooledNetwork::kCorrectionScale);
    const variable_list outputs =
        is_fused() ? Pool::apply(table, policy_weights_, batch) : pool(table, *batch);
    return {values(outputs[0] / network::PooledNetwork::kPoolDivisor), outputs[1]};
  }

 private:
  /// What Pool does, in operations that every device has.
  variable_list pool(const torch::Tensor& table, const BatchFeatures& batch) const {
    std::vector<int64_t> rows;
    std::vector<int64_t> cells;
    for (size_t board = 0; board < batch.size(); ++board) {
      for (const auto [cell, row] : batch[board]) {
        rows.push_back(row);
        cells.push_back(static_cast<int64_t>(board * batch.cell_count + cell));
      }
    }
    const auto boards = static_cast<int64_t>(batch.size());
    const auto cell_count = static_cast<int64_t>(batch.cell_count);
    const torch::Tensor active =
        torch::zeros({boards * cell_count, table.size(1)}, table.options())
            .index_add(0, copy_of<int64_t>(cells, table),
                       table.index_select(0, copy_of<int64_t>(rows, table)))
            .relu()
            .view({boards, cell_count, table.size(1)});
    return {active.sum(1), torch::matmul(active, policy_weights_[0])};
  }

  const CellFeatures& features_;
  std::vector<int64_t> row_classes_;
  torch::Tensor classes_;
  torch::Tensor embeddings_;
  torch::Tensor policy_weights_;
};

}  // namespace

torch::Tensor Network::add_parameter(const network::Model& model, const std::string& name) {
  // A parameter's own name may hold no dot, so each part before one is a module.
  Module* owner = this;
  const std::vector<std::string_view> parts = io::split(name, ".");
  for (const std::string_view part : std::span(parts).first(parts.size() - 1)) {
    const std::string key(part);
    if (!owner->named_children().contains(key))
      owner->register_module(key, std::make_shared<Module>());
    owner = owner->named_children()[key].get();
  }
  return owner->register_parameter(std::string(parts.back()),
                                   torch::empty(model.tensors.at(name).shape));
}

torch::Tensor touched_embeddings(const torch::Tensor& table, const std::vector<int64_t>& rows) {
  return torch::embedding(table, copy_of<int64_t>(rows, table), -1, false, /*sparse=*/true);
}

std::shared_ptr<Network> make_module(const Game& game, const network::Model& model,
                                     torch::Device device) {
  game.evaluator(model);  // Checks every shape.
  std::shared_ptr<Network> module;
  if (model.architecture == "patterns") {
    module = make_pattern_module(model, *game.pattern_features());
  } else if (model.architecture == "lines") {
    module = std::make_shared<PooledModule>(model, *game.cell_features());
  } else {
    module = std::make_shared<FlatModule>(model);
  }
  const torch::NoGradGuard no_gradient;
  for (auto& parameter : module->named_parameters()) {
    parameter.value().copy_(to_torch(model.tensors.at(parameter.key())));
  }
  module->to(device);
  return module;
}

network::Tensor from_torch(const torch::Tensor& tensor) {
  const torch::Tensor dense = tensor.detach().to(torch::kCPU, torch::kFloat).contiguous();
  const float* values = dense.data_ptr<float>();
  return {dense.sizes().vec(), {values, values + dense.numel()}};
}

torch::Tensor to_torch(const network::Tensor& tensor) {
  torch::Tensor result = torch::empty(tensor.shape);
  std::ranges::copy(tensor.values, result.data_ptr<float>());
  return result;
}

}  // namespace flipstone::train
