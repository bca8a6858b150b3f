#include "engine/reversi/evaluators.h"

#include "engine/network/flat.h"
#include "io/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/reversi/evaluators.cpp"
#include <hwy/foreach_target.h>

#include "engine/reversi/judges-inl.h"
#include "engine/reversi/solver-inl.h"
#include "engine/search/alpha_beta-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

using search::HWY_NAMESPACE::AlphaBeta;

std::unique_ptr<search::Walker> table_walker(search::Shared& shared) {
  return std::make_unique<AlphaBeta<Tree<TableJudge>>>(shared);
}

std::unique_ptr<search::Walker> flat_walker(search::Shared& shared,
                                            const network::FlatNetwork& network) {
  if (const double share = shared.options.blend; share > 0) {
    return std::make_unique<AlphaBeta<Tree<BlendJudge>>>(shared, network, share);
  }
  if (network.is_one_block())
    return std::make_unique<AlphaBeta<Tree<FlatJudge<true>>>>(shared, network);
  return std::make_unique<AlphaBeta<Tree<FlatJudge<false>>>>(shared, network);
}

std::unique_ptr<search::Solver> endgame_solver(search::Shared& shared) {
  return std::make_unique<EndgameSolver>(shared);
}

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::reversi {
namespace {

HWY_EXPORT(table_walker);
HWY_EXPORT(flat_walker);
HWY_EXPORT(endgame_solver);

class ReversiEvaluator : public search::Evaluator {
 public:
  std::unique_ptr<search::Solver> make_solver(search::Shared& shared) const final {
    return HWY_DYNAMIC_DISPATCH(endgame_solver)(shared);
  }
};

class TableEvaluator final : public ReversiEvaluator {
 public:
  std::unique_ptr<search::Walker> make_walker(search::Shared& shared) const override {
    return HWY_DYNAMIC_DISPATCH(table_walker)(shared);
  }
};

class FlatEvaluator final : public ReversiEvaluator {
 public:
  explicit FlatEvaluator(const network::Model& model) : network_(model, 64) {}

  bool can_blend() const override { return true; }

  std::unique_ptr<search::Walker> make_walker(search::Shared& shared) const override {
    return HWY_DYNAMIC_DISPATCH(flat_walker)(shared, network_);
  }

 private:
  network::FlatNetwork network_;
};

}  // namespace

std::shared_ptr<const search::Evaluator> make_baseline() {
  return std::make_shared<TableEvaluator>();
}

std::shared_ptr<const search::Evaluator> make_network(const network::Model& model) {
  at_place("architecture", [&] { io::parse_choice(model.architecture, {"flat"}); });
  return std::make_shared<FlatEvaluator>(model);
}

}  // namespace flipstone::reversi
#endif
