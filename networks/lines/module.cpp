#include "train/module.h"

#include <torch/csrc/autograd/custom_function.h>

#include "networks/lines/module_kernels.h"
#include "networks/lines/network.h"
#include "train/touched_rows.h"

namespace flipstone::network::lines {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// The features of a batch of boards.
struct BatchFeatures : torch::CustomClassHolder {
  size_t cell_count = 0;
  std::vector<LineFeatures::Feature> all;
  /// Where each board's features start, and where the last one's end.
  std::vector<size_t> starts = {0};

  size_t size() const { return starts.size() - 1; }
  std::span<const LineFeatures::Feature> operator[](size_t board) const {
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

/// The float twin of LinesNetwork.
class LinesModule final : public train::DenseModule {
 public:
  LinesModule(const Model& model, int size)
      : DenseModule(model, 1),
        features_(size),
        classes_(add_parameter(model, "classes.weight")),
        embeddings_(add_parameter(model, "embedding.weight")),
        policy_weights_(add_parameter(model, "policy.weight")) {}

  Output forward(const Inputs& inputs) override {
    const auto batch = c10::make_intrusive<BatchFeatures>();
    batch->cell_count = inputs.cell_count;
    batch->all.reserve(2 * inputs.cells.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      features_.extract(inputs.slice(i, 1).cells, batch->all);
      batch->starts.push_back(batch->all.size());
    }
    train::TouchedRows touched(LineFeatures::row_count());
    for (const LineFeatures::Feature& feature : batch->all) touched.touch(feature.row);
    const std::vector<int64_t> rows = touched.list();
    for (LineFeatures::Feature& feature : batch->all)
      feature.row = static_cast<uint16_t>(touched.place(feature.row));
    std::vector<int64_t> classes(rows.size());
    std::ranges::transform(rows, classes.begin(), [&](int64_t row) { return row_classes_[row]; });

    const torch::Tensor table =
        classes_.index_select(0, train::copy_of<int64_t>(classes, classes_))
            .add_(train::touched_embeddings(embeddings_, rows), LinesNetwork::kCorrectionScale);
    const variable_list outputs =
        is_fused() ? Pool::apply(table, policy_weights_, batch) : pool(table, *batch);
    return {values(outputs[0] / LinesNetwork::kPoolDivisor), outputs[1]};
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
            .index_add(0, train::copy_of<int64_t>(cells, table),
                       table.index_select(0, train::copy_of<int64_t>(rows, table)))
            .relu()
            .view({boards, cell_count, table.size(1)});
    return {active.sum(1), torch::matmul(active, policy_weights_[0])};
  }

  LineFeatures features_;
  std::vector<int64_t> row_classes_ = LineFeatures::row_classes();
  torch::Tensor classes_;
  torch::Tensor embeddings_;
  torch::Tensor policy_weights_;
};

}  // namespace

std::shared_ptr<train::Module> make_module(const Game& game, const Model& model) {
  return std::make_shared<LinesModule>(model, game.size());
}

}  // namespace flipstone::network::lines
