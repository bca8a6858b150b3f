#pragma once

#include <mutex>

#include "engine/reversi/calibration.h"
#include "engine/reversi/solver.h"

namespace flipstone::reversi {

/// The final margin whose value is tanh(1) when a network learns.
inline constexpr int kMarginScale = 24;

/// What the evaluators of every architecture share.
class NetworkEvaluator : public search::Evaluator {
 public:
  bool can_blend() const final { return true; }

  std::unique_ptr<search::Solver> make_solver(search::Shared& shared,
                                              search::Walker& walker) const final {
    const int unit = shared.options.blend > 0 ? search::kMaxLogit : search::kLogitUnit;
    return reversi::make_solver(shared, walker, unit / kMarginScale);
  }

 protected:
  /// Null for a search that prunes nothing. They are measured when first needed.
  const Spreads* spreads(const search::Options& options) const {
    const bool shallow =
        options.limits.depth > 0 && options.limits.depth < search::kLeastPrunedDepth;
    if (options.mode != search::Mode::kFull || shallow || options.blend > 0) return nullptr;
    std::call_once(measured_, [this] { spreads_ = measure_spreads(*this); });
    return &spreads_;
  }

 private:
  mutable std::once_flag measured_;
  mutable Spreads spreads_{};
};

}  // namespace flipstone::reversi
