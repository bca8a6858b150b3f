// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_GOMOKU_WORKER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_GOMOKU_WORKER_INL_H
#undef FLIPSTONE_GOMOKU_WORKER_INL_H
#else
#define FLIPSTONE_GOMOKU_WORKER_INL_H
#endif

#include <hwy/highway.h>

#include "engine/gomoku/guided-inl.h"
#include "engine/search/alpha_beta-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::gomoku::HWY_NAMESPACE {

/// The search with an evaluator that is made from the rules and from `args`, which must outlive it.
template <IncrementalEvaluator E>
std::unique_ptr<search::Worker> make_worker(search::Shared& shared, Rules rules,
                                            const auto&... args) {
  using search::HWY_NAMESPACE::AlphaBeta;
  if (shared.options.mode == search::Mode::kPlain)
    return std::make_unique<AlphaBeta<Tree<E>>>(shared, rules, args...);
  if constexpr (E::kHasPolicy) {
    return std::make_unique<AlphaBeta<GuidedTree<E>>>(shared, shared.options, rules, args...);
  } else {
    return std::make_unique<AlphaBeta<TacticalTree<E>>>(shared, rules, args...);
  }
}

}  // namespace flipstone::gomoku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
