#include "engine/reversi/network_evaluator.h"

#include <mutex>

#include "engine/reversi/solver.h"

namespace flipstone::reversi {

search::Evaluator network_evaluator(
    const std::function<std::unique_ptr<search::Worker>(const WorkerSetup&)>& make_worker,
    double blend, bool prunes) {
  // Measured for the first worker that prunes.
  const auto deviations = std::make_shared<Deviations>();
  const auto measured = std::make_shared<std::once_flag>();
  const auto calibrated_worker = [=](search::Shared& shared) {
    const int depth = shared.options.limits.depth;
    if (shared.options.mode != search::Mode::kFull || (depth > 0 && depth < kLeastPrunedDepth) ||
        blend > 0 || !prunes)
      return make_worker({shared, nullptr, blend});
    std::call_once(*measured, [&] {
      search::Shared own{};
      *deviations = measure_deviations(*make_worker({own, nullptr, 0}));
    });
    return make_worker({shared, deviations.get(), 0});
  };
  const DiscWorth disc{(blend > 0 ? search::kMaxLogit : search::kLogitUnit) / kMarginScale};
  return {calibrated_worker,
          [disc](search::Shared& shared, std::span<search::Worker* const> guides) {
            return make_solver(shared, guides, disc);
          }};
}

}  // namespace flipstone::reversi
