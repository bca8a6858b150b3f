#include "engine/network/pattern.h"
#include "engine/reversi/evaluators.h"
#include "engine/reversi/network_evaluator.h"
#include "engine/reversi/patterns.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/reversi/pattern_evaluator.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/reversi/pattern_judge-inl.h"
#include "engine/search/alpha_beta-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

std::unique_ptr<search::Walker> pattern_walker(search::Shared& shared, const Spreads* spreads,
                                               const network::PatternNetwork& network) {
  using search::HWY_NAMESPACE::AlphaBeta;
  if (const double share = shared.options.blend; share > 0)
    return std::make_unique<AlphaBeta<Tree<BlendJudge<PatternJudge<0, 0>>>>>(shared, spreads,
                                                                             network, share);
  if (network.channels == 32 && network.neurons == 16)
    return std::make_unique<AlphaBeta<Tree<PatternJudge<32, 16>>>>(shared, spreads, network);
  if (network.channels == 16 && network.neurons == 16)
    return std::make_unique<AlphaBeta<Tree<PatternJudge<16, 16>>>>(shared, spreads, network);
  return std::make_unique<AlphaBeta<Tree<PatternJudge<0, 0>>>>(shared, spreads, network);
}

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::reversi {
namespace {

HWY_EXPORT(pattern_walker);

class PatternEvaluator final : public NetworkEvaluator {
 public:
  explicit PatternEvaluator(const network::Model& model) : network_(model, pattern_features()) {}

  std::unique_ptr<search::Walker> make_walker(search::Shared& shared) const override {
    return HWY_DYNAMIC_DISPATCH(pattern_walker)(shared, spreads(shared.options), network_);
  }

 private:
  network::PatternNetwork network_;
};

}  // namespace

std::shared_ptr<const search::Evaluator> make_pattern_network(const network::Model& model) {
  return std::make_shared<PatternEvaluator>(model);
}

}  // namespace flipstone::reversi
#endif
