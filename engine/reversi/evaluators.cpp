#include "engine/reversi/evaluators.h"

#include "engine/network/flat.h"
#include "engine/reversi/network_evaluator.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/reversi/evaluators.cpp"
#include <hwy/foreach_target.h>

#include "engine/reversi/judges-inl.h"
#include "engine/search/alpha_beta-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

using search::HWY_NAMESPACE::AlphaBeta;

std::unique_ptr<search::Walker> table_walker(search::Shared& shared) {
  return std::make_unique<AlphaBeta<Tree<TableJudge>>>(shared, nullptr);
}

std::unique_ptr<search::Walker> flat_walker(search::Shared& shared, const Spreads* spreads,
                                            const network::FlatNetwork& network) {
  if (const double share = shared.options.blend; share > 0) {
    return std::make_unique<AlphaBeta<Tree<BlendJudge<FlatJudge<false>>>>>(shared, spreads, network,
                                                                           share);
  }
  if (network.is_one_block())
    return std::make_unique<AlphaBeta<Tree<FlatJudge<true>>>>(shared, spreads, network);
  return std::make_unique<AlphaBeta<Tree<FlatJudge<false>>>>(shared, spreads, network);
}

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::reversi {
namespace {

HWY_EXPORT(table_walker);
HWY_EXPORT(flat_walker);

class TableEvaluator final : public search::Evaluator {
 public:
  std::unique_ptr<search::Solver> make_solver(search::Shared& shared,
                                              search::Walker& walker) const override {
    constexpr int kPointsThatADiscIsWorth = 10;
    return reversi::make_solver(shared, walker, kPointsThatADiscIsWorth);
  }

  std::unique_ptr<search::Walker> make_walker(search::Shared& shared) const override {
    return HWY_DYNAMIC_DISPATCH(table_walker)(shared);
  }
};

class FlatEvaluator final : public NetworkEvaluator {
 public:
  explicit FlatEvaluator(const network::Model& model) : network_(model, 64) {}

  std::unique_ptr<search::Walker> make_walker(search::Shared& shared) const override {
    return HWY_DYNAMIC_DISPATCH(flat_walker)(shared, spreads(shared.options), network_);
  }

 private:
  network::FlatNetwork network_;
};

}  // namespace

std::shared_ptr<const search::Evaluator> make_baseline() {
  return std::make_shared<TableEvaluator>();
}

std::shared_ptr<const search::Evaluator> make_flat_network(const network::Model& model) {
  return std::make_shared<FlatEvaluator>(model);
}

}  // namespace flipstone::reversi
#endif
