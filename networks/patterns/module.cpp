#include <tbb/parallel_for.h>
#include <torch/csrc/autograd/custom_function.h>

#include <numeric>

#include "networks/patterns/features.h"
#include "train/module.h"
#include "train/row_kernels.h"
#include "train/touched_rows.h"

namespace flipstone::network::patterns {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// For each line of `places` [board][feature], the sum of those rows of the table.
struct SumRows : torch::autograd::Function<SumRows> {
  static torch::Tensor forward(AutogradContext* context, const torch::Tensor& table,
                               const torch::Tensor& places) {
    context->save_for_backward({places});
    context->saved_data["rows"] = table.size(0);
    torch::Tensor sums = torch::empty({places.size(0), table.size(1)});
    train::gather_sums(table.data_ptr<float>(), table.size(1), all_of(places), places.size(1),
                       sums.data_ptr<float>());
    return sums;
  }

  static variable_list backward(AutogradContext* context, const variable_list& outputs) {
    const torch::Tensor places = context->get_saved_variables()[0];
    const torch::Tensor sums = outputs[0].contiguous();
    const torch::Tensor table = torch::zeros({context->saved_data["rows"].toInt(), sums.size(1)});
    train::scatter_sums(sums.data_ptr<float>(), sums.size(1), all_of(places), places.size(1),
                        table.data_ptr<float>());
    return {table, torch::Tensor()};
  }

 private:
  static std::span<const int32_t> all_of(const torch::Tensor& places) {
    return {places.data_ptr<int32_t>(), static_cast<size_t>(places.numel())};
  }
};

/// The float twin of PatternNetwork.
class PatternModule final : public train::Module {
 public:
  explicit PatternModule(const Model& model)
      : embeddings_(add_parameter(model, "embedding.weight")),
        weights_(add_parameter(model, "heads.hidden.weight")),
        biases_(add_parameter(model, "heads.hidden.bias")),
        output_weights_(add_parameter(model, "heads.output.weight")),
        output_biases_(add_parameter(model, "heads.output.bias")) {}

  Output forward(const Inputs& inputs) override {
    const int64_t count = std::ssize(inputs);
    const size_t width = kFeatureCount;
    std::vector<int32_t> rows(count * width);
    std::vector<int> heads(count);
    tbb::parallel_for(tbb::blocked_range<int64_t>(0, count, 1024),
                      [&](const tbb::blocked_range<int64_t>& range) {
                        for (int64_t i = range.begin(); i < range.end(); ++i) {
                          const auto own = std::span(rows).subspan(i * width, width);
                          heads[i] = features_.extract(inputs.slice(i, 1).cells, own);
                          for (int32_t& slot : own) slot = features_.row_of_slot[slot];
                        }
                      });
    train::TouchedRows touched(features_.row_count);
    for (const int32_t row : rows) touched.touch(row);
    const torch::Tensor table = train::touched_embeddings(embeddings_, touched.list());

    // Sorted by head, each head's boards make one matrix.
    std::vector<int64_t> sizes(features_.head_count);
    for (const int head : heads) ++sizes[head];
    std::vector<int64_t> next(sizes.size());
    std::exclusive_scan(sizes.begin(), sizes.end(), next.begin(), int64_t{0});
    std::vector<int64_t> sorted_at(count);
    const torch::Tensor places = torch::empty({count, static_cast<int64_t>(width)}, torch::kInt);
    auto* first_place = places.data_ptr<int32_t>();
    for (int64_t i = 0; i < count; ++i) {
      sorted_at[i] = next[heads[i]]++;
      for (size_t k = 0; k < width; ++k)
        first_place[sorted_at[i] * width + k] = touched.place(rows[i * width + k]);
    }
    const torch::Tensor sums = is_fused()
                                   ? SumRows::apply(table, places)
                                   : torch::embedding(table, places.to(table.device())).sum(1);

    std::vector<torch::Tensor> logits;
    for (const torch::Tensor& part : sums.relu().split_with_sizes(sizes)) {
      const int64_t head = std::ssize(logits);
      const torch::Tensor hidden = torch::linear(part, weights_[head], biases_[head]).relu_();
      logits.push_back(torch::mv(hidden, output_weights_[head]) + output_biases_[head]);
    }
    return {torch::cat(logits).index_select(0, train::copy_of<int64_t>(sorted_at, table)).tanh(),
            {}};
  }

 private:
  const PatternFeatures& features_ = pattern_features();
  torch::Tensor embeddings_;
  torch::Tensor weights_;
  torch::Tensor biases_;
  torch::Tensor output_weights_;
  torch::Tensor output_biases_;
};

}  // namespace

std::shared_ptr<train::Module> make_module(const Game& /*game*/, const Model& model) {
  return std::make_shared<PatternModule>(model);
}

}  // namespace flipstone::network::patterns
