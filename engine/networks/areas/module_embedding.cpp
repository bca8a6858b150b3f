#include "engine/networks/areas/module_embedding.h"
#include "engine/networks/touched_rows.h"

namespace flipstone::network::areas {

void BatchFeatures::set(const LineFeatures& features, size_t kinds, const Inputs& inputs) {
  all.clear();
  starts = {0};
  for (size_t i = 0; i < inputs.size(); ++i) {
    features.extract(inputs.slice(i, 1).cells, all);
    starts.push_back(all.size());
  }
  TouchedRows touched(LineFeatures::row_count());
  for (const LineFeatures::Feature& feature : all) touched.touch(feature.row);
  rows = touched.list();
  for (LineFeatures::Feature& feature : all)
    feature.row = static_cast<uint16_t>(touched.place(feature.row));
  const auto& row_classes = LineFeatures::row_classes();
  classes.resize(rows.size() * kinds);
  for (size_t i = 0; i < rows.size(); ++i)
    std::copy_n(row_classes[rows[i]].begin(), kinds, &classes[i * kinds]);
}

EmbeddingModule::EmbeddingModule(const Model& model, size_t first_layer, int size)
    : DenseModule(model, first_layer),
      features(size),
      classes_(add_parameter(model, "classes.weight")),
      embeddings_(add_parameter(model, kTable)) {}

torch::Tensor EmbeddingModule::cell_sums(const Inputs& inputs) const {
  BatchFeatures batch;
  batch.set(features, class_kinds(), inputs);
  const torch::Tensor table =
      classes_.index_select(0, upload<int64_t>(batch.classes))
          .view({std::ssize(batch.rows), static_cast<int64_t>(class_kinds()), classes_.size(1)})
          .sum(1)
          .add_(touched_embeddings(embeddings_, batch.rows), LineFeatures::kCorrectionScale);
  std::vector<int64_t> rows;
  std::vector<int64_t> cells;
  for (size_t board = 0; board < batch.size(); ++board) {
    for (const auto [cell, row] : batch[board]) {
      rows.push_back(row);
      cells.push_back(static_cast<int64_t>(board * inputs.cell_count + cell));
    }
  }
  return torch::zeros({std::ssize(inputs.cells), table.size(1)}, table.options())
      .index_add(0, upload<int64_t>(cells), table.index_select(0, upload<int64_t>(rows)))
      .view({std::ssize(inputs), -1, table.size(1)});
}

}  // namespace flipstone::network::areas
