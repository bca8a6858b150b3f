#include "engine/networks/tuples/module.h"
#include <numeric>
#include "engine/networks/touched_rows.h"

namespace flipstone::network::tuples {

namespace {

/// What a batch of boards picks. They are sorted by head, so each head's make one matrix.
struct Lookup {
  std::vector<int64_t> sorted_at;
  std::vector<size_t> counts;
  /// [board][feature].
  std::vector<Pick> picks;

  void set(const Summing& summing, const Inputs& inputs) {
    sorted_at.resize(inputs.size());
    counts.assign(kHeadCount, 0);
    for (size_t i = 0; i < inputs.size(); ++i) {
      uint8_t stones = 0;
      for (size_t square = 0; square < 64; ++square) stones += inputs.cells[64 * i + square] & 1;
      sorted_at[i] = head_of(stones);
      ++counts[sorted_at[i]];
    }
    std::array<int64_t, kHeadCount> next{};
    std::exclusive_scan(counts.begin(), counts.end(), next.begin(), int64_t{0});
    for (int64_t& at : sorted_at) at = next[at]++;

    const PatternFeatures& features = summing.features;
    const size_t width = features.ranges.size();
    slots_.resize(inputs.size() * width);
    for (size_t i = 0; i < inputs.size(); ++i)
      features.extract(inputs.slice(i, 1).cells,
                       std::span(slots_).subspan(sorted_at[i] * width, width));
    picks.resize(slots_.size());
    for (size_t board = 0, at = 0; board < inputs.size(); ++board) {
      for (size_t i = 0; i < width; ++i, ++at) {
        const int32_t slot = slots_[at];
        picks[at] = {static_cast<uint32_t>(features.row_of_slot[slot]),
                     static_cast<uint16_t>(board),
                     summing.orders[8 * i + features.symmetry_of_slot[slot]]};
      }
    }
  }

 private:
  std::vector<int32_t> slots_;
};

class TuplePass final : public Pass {
 public:
  TuplePass(const FloatWeights& all, const Summing& summing)
      : Pass(all), summing_(summing), table_(all[index_of(all, summing.table)]) {
    add_final_layer("heads.hidden", kHeadCount);
    add_final_layer("heads.output", kHeadCount);
  }

  void forward(const Inputs& inputs) override {
    lookup_.set(summing_, inputs);
    const size_t width = summing_.features.ranges.size();
    const auto picks = [&](size_t board) {
      return std::span(lookup_.picks).subspan(board * width, width);
    };
    sums_.resize(inputs.size() * table_.width);
    for (size_t i = 0; i < inputs.size(); ++i)
      gather_rows(table_.values, table_.width, picks(i), picks(std::min(i + 1, inputs.size() - 1)),
                  &sums_[i * table_.width]);

    active_.resize(sums_.size());
    std::ranges::transform(sums_, active_.begin(), [clip = summing_.clip](float sum) {
      const float rectified = std::max(sum, 0.0F);
      return clip == 0 ? rectified : std::min(rectified, clip) * std::min(rectified, clip);
    });
    finish(active_.data(), lookup_.counts);
    const Floats sorted = values;
    for (size_t i = 0; i < values.size(); ++i) values[i] = sorted[lookup_.sorted_at[i]];
  }

 private:
  void find_gradient() override {
    const Floats unsorted = of_values;
    for (size_t i = 0; i < values.size(); ++i) of_values[lookup_.sorted_at[i]] = unsorted[i];
    Floats& of_sums = gradient.of_sums;
    of_sums.resize(sums_.size());
    unfinish(active_.data(), of_sums.data());
    // The slope is scale * sum + shift where the sum is in range. Products keep out the branches.
    const bool is_squared = summing_.clip > 0;
    const float top = is_squared ? summing_.clip : INFINITY;
    const float scale = is_squared ? 2 : 0;
    const float shift = is_squared ? 0 : 1;
    std::ranges::transform(sums_, of_sums, of_sums.begin(), [=](float sum, float of_active) {
      return of_active * (scale * sum + shift) * static_cast<float>(int{sum > 0} & int{sum < top});
    });
    gradient.set_picks(table_, lookup_.picks);
  }

  const Summing& summing_;
  const FloatArray& table_;
  Lookup lookup_;
  Floats sums_;
  Floats active_;
};

class TupleModule final : public Module {
 public:
  TupleModule(const Model& model, Summing summing)
      : summing_(std::move(summing)),
        embeddings_(add_parameter(model, summing_.table)),
        weights_(add_parameter(model, "heads.hidden.weight")),
        biases_(add_parameter(model, "heads.hidden.bias")),
        output_weights_(add_parameter(model, "heads.output.weight")),
        output_biases_(add_parameter(model, "heads.output.bias")) {
    summing_.orders.resize(8 * summing_.features.ranges.size(), Pick::kUnturned);
    std::vector<int64_t> sources;
    for (int64_t order = 0; order < 256; ++order) {
      for (int64_t i = 0; i < embeddings_.size(1); ++i)
        sources.push_back(i < 16 ? i / 4 * 4 + (order >> 2 * (i % 4) & 3) : i);
    }
    sources_ = register_buffer("sources", view<int64_t>(sources).view({256, -1}).clone());
  }

  Output forward(const Inputs& inputs) override {
    Lookup lookup;
    lookup.set(summing_, inputs);
    TouchedRows touched(summing_.features.row_count);
    for (const Pick& pick : lookup.picks) touched.touch(pick.row);
    const torch::Tensor table = touched_embeddings(embeddings_, touched.list());
    std::vector<int32_t> pairs;
    for (const Pick& pick : lookup.picks)
      pairs.insert(pairs.end(), {touched.place(pick.row), pick.order});
    const torch::Tensor picks = upload<int32_t>(pairs).view({std::ssize(inputs), -1, 2});
    const torch::Tensor sums = torch::embedding(table, picks.select(2, 0))
                                   .gather(2, torch::embedding(sources_, picks.select(2, 1)))
                                   .sum(1);
    const torch::Tensor active =
        summing_.clip == 0 ? sums.relu() : torch::hardtanh(sums, 0, summing_.clip).square();

    // Every head reads every board, in a few large operations, and each board keeps its own head's.
    const torch::Tensor hidden =
        torch::linear(active, weights_.flatten(0, 1), biases_.flatten()).relu();
    const torch::Tensor logits =
        (hidden.view({-1, kHeadCount, weights_.size(1)}) * output_weights_).sum(2) + output_biases_;
    std::vector<int64_t> heads;
    for (int64_t head = 0; head < kHeadCount; ++head)
      heads.insert(heads.end(), lookup.counts[head], head);
    for (int64_t& at : lookup.sorted_at) at = at * kHeadCount + heads[at];
    return {logits.flatten().index_select(0, upload<int64_t>(lookup.sorted_at)).tanh(), {}};
  }

  std::unique_ptr<Pass> make_pass(const FloatWeights& weights) const override {
    return std::make_unique<TuplePass>(weights, summing_);
  }

 private:
  Summing summing_;
  torch::Tensor embeddings_;
  torch::Tensor weights_;
  torch::Tensor biases_;
  torch::Tensor output_weights_;
  torch::Tensor output_biases_;
  /// [Pick::order][channel]: the channel of a row that is read for it.
  torch::Tensor sources_;
};

}  // namespace

std::shared_ptr<Module> make_tuple_module(const Model& model, Summing summing) {
  return std::make_shared<TupleModule>(model, std::move(summing));
}

}  // namespace flipstone::network::tuples
