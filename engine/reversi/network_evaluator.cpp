#include "engine/reversi/network_evaluator.h"

#include <mutex>

#include "engine/reversi/solver.h"

#include "engine/reversi/position.h"

namespace flipstone::reversi {
namespace {

constexpr int kGames = 12;
constexpr int kDepth = 4;
/// Each deviation is taken over the positions within this many empty squares.
constexpr int kReach = 6;

}  // namespace

Deviations measure_deviations(search::Worker& worker) {
  std::vector<std::pair<int, int>> errors;
  std::vector<Move> moves;
  Random random(1);
  for (int game = 0; game < kGames; ++game) {
    for (BoardOf<Position> board{Position()}; !board.over();) {
      const int empty = std::popcount(board.position().discs().empty());
      worker.set_root(board);
      worker.root_moves(moves);
      std::pair best(-search::kInfinity, kNoMove);
      for (const Move move : moves) {
        const int score = worker.search_move(move, 0, {kDepth}, best.first, search::kInfinity);
        if (score > best.first) best = {score, move};
      }
      if (best.second != kPass && std::abs(best.first) < search::kMaxLogit)
        errors.emplace_back(std::abs(best.first - worker.evaluate()), empty);
      // A search spends most of its nodes a bad move or two away from good play.
      board.play(empty > 54 || random.below(6) == 0 ? random.pick(moves) : best.second);
    }
  }

  // Two thirds of a normal distribution lie within one deviation, whatever its outliers.
  std::ranges::sort(errors);
  Deviations deviations{};
  for (int empty = 0; empty < std::ssize(deviations); ++empty) {
    auto near = errors;
    std::erase_if(near, [&](const auto& error) { return std::abs(error.second - empty) > kReach; });
    if (!near.empty()) deviations[empty] = near[near.size() * 2 / 3].first;
  }
  return deviations;
}

search::Evaluator network_evaluator(
    const std::function<std::unique_ptr<search::Worker>(const WorkerSetup&)>& make_worker,
    double blend, bool prunes) {
  // Measured for the first worker that prunes. ProbCut by them gains 170 Elo [109, 244] at 4 ms.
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
  const auto solver = [blend](search::Shared& shared, std::span<search::Worker* const> guides) {
    const double scale = shared.margin_scale > 0 ? shared.margin_scale : kMarginScale;
    const int unit = blend > 0 ? search::kMaxLogit : search::kLogitUnit;
    return make_solver(shared, guides, {std::max(1, static_cast<int>(unit / scale))});
  };
  return {calibrated_worker, solver};
}

}  // namespace flipstone::reversi
