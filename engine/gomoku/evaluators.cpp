#include "engine/gomoku/evaluators.h"

#include "engine/gomoku/line_features.h"
#include "engine/network/flat.h"
#include "engine/network/pooled.h"
#include "io/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/gomoku/evaluators.cpp"
#include <hwy/foreach_target.h>

#include "engine/gomoku/tactics-inl.h"
#include "engine/search/alpha_beta-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::gomoku::HWY_NAMESPACE {

using search::HWY_NAMESPACE::AlphaBeta;

template <Judge J, class... Args>
std::unique_ptr<search::Walker> walker(search::Shared& shared, const Args&... args) {
  if (shared.options.mode == search::Mode::kPlain)
    return std::make_unique<AlphaBeta<Tree<J>>>(shared, args...);
  return std::make_unique<AlphaBeta<TacticalTree<J>>>(shared, args...);
}

std::unique_ptr<search::Walker> run_walker(search::Shared& shared, Rules rules) {
  return walker<RunJudge>(shared, rules);
}

std::unique_ptr<search::Walker> flat_walker(search::Shared& shared, Rules rules,
                                            const network::FlatNetwork& network) {
  return walker<FlatJudge>(shared, rules, network);
}

std::unique_ptr<search::Walker> line_walker(search::Shared& shared, Rules rules,
                                            const network::PooledNetwork& network) {
  return walker<LineJudge>(shared, rules, network);
}

}  // namespace flipstone::gomoku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::gomoku {
namespace {

HWY_EXPORT(run_walker);
HWY_EXPORT(flat_walker);
HWY_EXPORT(line_walker);

/// An evaluator made of a function that gives its walker.
template <class MakeWalker>
std::shared_ptr<const search::Evaluator> evaluator_of(MakeWalker make) {
  struct Maker final : search::Evaluator {
    explicit Maker(MakeWalker function) : function_(std::move(function)) {}
    std::unique_ptr<search::Walker> make_walker(search::Shared& shared) const override {
      return function_(shared);
    }
    MakeWalker function_;
  };
  return std::make_shared<Maker>(std::move(make));
}

}  // namespace

std::shared_ptr<const search::Evaluator> make_baseline(Rules rules) {
  return evaluator_of(
      [rules](search::Shared& shared) { return HWY_DYNAMIC_DISPATCH(run_walker)(shared, rules); });
}

std::shared_ptr<const search::Evaluator> make_network(Rules rules, const network::Model& model) {
  if (at_place("architecture",
               [&] { return io::parse_choice(model.architecture, {"lines", "flat"}); }) == 0) {
    return evaluator_of([rules, network = network::PooledNetwork(model, LineFeatures(rules.size))](
                            search::Shared& shared) {
      return HWY_DYNAMIC_DISPATCH(line_walker)(shared, rules, network);
    });
  }
  if (model.variant.size != rules.size) {
    throw Error("a flat network only plays on its own size, {}, not on {}", model.variant.size,
                rules.size);
  }
  return evaluator_of(
      [rules, network = network::FlatNetwork(model, rules.cell_count())](search::Shared& shared) {
        return HWY_DYNAMIC_DISPATCH(flat_walker)(shared, rules, network);
      });
}

}  // namespace flipstone::gomoku
#endif
