// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_REVERSI_EVALUATORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_REVERSI_EVALUATORS_INL_H
#undef FLIPSTONE_REVERSI_EVALUATORS_INL_H
#else
#define FLIPSTONE_REVERSI_EVALUATORS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdlib>

#include "engine/reversi/network_evaluator.h"
#include "engine/reversi/tree-inl.h"
#include "engine/reversi/weight_table.h"
#include "engine/search/alpha_beta-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

/// The baseline: square weights and mobility.
class BaselineEvaluator {
 public:
  void reset(Discs /*discs*/) {}
  void push(Move /*square*/, Bits /*flips*/) {}
  void push_pass() {}
  void pop() {}

  static HWY_INLINE int evaluate(Discs discs) {
    const int mobility =
        std::popcount(moves_of(discs)) - std::popcount(moves_of(discs.after_pass()));
    return square_points(discs.own) - square_points(discs.other) + kMobilityPoints * mobility;
  }

  static int final_score(Discs discs) { return kDiscPoints * discs.lead(); }

  static search::Score describe(int points) {
    return {portable_tanh(points / 100.0), static_cast<double>(points)};
  }
};

/// Scores by the logits of an accumulator that has reset(), push(), push_pass(), pop() and
/// logit(discs). Any win outranks any logit, and a wider win a narrower one.
///
/// With a share of the baseline blended in, its raw scores are values and not logits.
template <class Accumulator>
class NetworkEvaluator : public Accumulator {
 public:
  NetworkEvaluator(const auto& network, double blend) : Accumulator(network), blend_(blend) {}

  HWY_INLINE int evaluate(Discs discs) {
    const int logit = this->logit(discs);
    if (blend_ > 0) [[unlikely]] {
      return blended(logit, discs);
    }
    return logit;
  }

  static int final_score(Discs discs) {
    const int margin = discs.margin();
    return margin == 0 ? 0 : (margin > 0 ? margin + search::kMaxLogit : margin - search::kMaxLogit);
  }

  search::Score describe(int score) const {
    if (std::abs(score) > search::kMaxLogit)
      return search::proven_score(score > 0 ? score - search::kMaxLogit
                                            : score + search::kMaxLogit);
    const double value = static_cast<double>(score) / search::kMaxLogit;
    return blend_ > 0 ? search::Score{value, value} : search::logit_score(score);
  }

 private:
  HWY_NOINLINE int blended(int logit, Discs discs) const {
    const double value = search::logit_score(logit).value;
    const double table = BaselineEvaluator::describe(BaselineEvaluator::evaluate(discs)).value;
    return static_cast<int>(search::kMaxLogit * ((1 - blend_) * value + blend_ * table));
  }

  double blend_;
};

/// The search with such an accumulator over `network`, which must outlive it.
template <class Accumulator>
std::unique_ptr<search::Worker> network_worker(const WorkerSetup& setup, const auto& network) {
  return std::make_unique<search::HWY_NAMESPACE::AlphaBeta<Tree<NetworkEvaluator<Accumulator>>>>(
      setup.shared, setup.deviations, setup.shared.options.parameters, network, setup.blend);
}

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
