#include "engine/search/engine.h"

#include <algorithm>
#include <utility>

#include "io/error.h"

namespace flipstone::search {
namespace {

/// New memory must be cleared, which can take 10 ms a megabyte on a virtual machine. So under a
/// limit in time, no table is larger than this for each millisecond.
constexpr size_t kBytesPerMs = 16 << 10;

size_t affordable_bytes(const Options& options, const Limits& limits) {
  return limits.ms > 0 ? std::min(options.max_bytes, kBytesPerMs * limits.ms) : options.max_bytes;
}

/// A small search keeps its table in the cache. The size follows from the settings alone, so that
/// equal settings give equal results.
size_t table_bytes(const Options& options, const Limits& limits) {
  constexpr int kMostBits = 21;
  size_t entries = size_t{1} << kMostBits;
  if (limits.depth > 0) {
    entries =
        size_t{1} << std::min(kMostBits, std::max(8 + limits.depth, options.exact.value_or(0)));
  }

  if (limits.nodes > 0) entries = std::min(entries, std::max<size_t>(4 * limits.nodes, 4096));
  return std::min(entries * sizeof(Table::Entry), affordable_bytes(options, limits));
}

}  // namespace

Engine::Engine(std::shared_ptr<const Evaluator> evaluator, const Options& options)
    : evaluator_(std::move(evaluator)),
      shared_{options},
      worker_(evaluator_->make_worker(shared_)),
      solver_(evaluator_->make_solver ? evaluator_->make_solver(shared_, *worker_) : nullptr),
      widest_margin_(solver_ ? solver_->widest_margin() : 1),
      mcts_(worker_->cursor(), shared_, widest_margin_) {
  if (!solver_ && options.exact.value_or(0) > 0) {
    throw Error("exact needs an endgame solver, and this game has none");
  }
}

void Engine::clear() {
  shared_.table.clear();
  worker_->clear();
  mcts_.clear();
  if (solver_) solver_->clear();
}

Result Engine::analyze(const Board& board, const Limits& limits,
                       const std::function<void(const Result&)>& report) {
  report_ = report;
  Result result = run(board, limits, true);
  report_ = nullptr;
  if (result.solved || shared_.options.mode == Mode::kMcts) report(result);
  return result;
}

Score Engine::evaluate(const Board& board) {
  worker_->set_root(board);
  return worker_->describe(worker_->evaluate());
}

std::vector<Preference> Engine::preferences(const Board& board, PolicySource source) {
  if (source == PolicySource::kHead && !worker_->cursor().has_policy())
    throw Error("this network has no policy head");
  shared_.stop.start(0);
  worker_->budget.start();
  worker_->set_root(board);
  const std::vector<Move> legal = board.legal_moves();
  std::vector<Preference> moves;
  moves.reserve(legal.size());
  for (const Move move : legal) moves.push_back({move, worker_->cursor().logit(move, source)});
  return moves;
}

Result Engine::run(const Board& board, const Limits& limits, bool analysis) {
  Result result;
  shared_.stop.start(limits.ms);
  worker_->budget.start();
  shared_.table.fit(table_bytes(shared_.options, limits));
  worker_->set_root(board);
  if (board.over()) {
    Expansion end;
    worker_->cursor().expand(end);
    result.score = end.score;
    return result;
  }
  worker_->root_moves(order_);
  root_.clear();
  for (const Move move : order_) root_.push_back({move, 0});

  // The solver takes the place of the first depth that would cost as much.
  const Options& options = shared_.options;
  const int max_depth = limits.depth > 0 ? limits.depth : kMaxDepth;
  const int empty = solver_ ? solver_->set_root(board) : 0;
  int solving_depth = kMaxDepth + 1;
  if (solver_ && options.exact) {
    if (empty <= *options.exact) solving_depth = 1;
  } else if (solver_ && options.mode == Mode::kFull) {
    for (solving_depth = 1; solver_->reach(solving_depth) < empty;) ++solving_depth;
  }

  if (solving_depth <= max_depth) {
    // On a clock, the end of the move would be too late to clear a table.
    solver_->limit_table(affordable_bytes(options, limits), limits.ms > 0);
    deepen(options.exact ? solver_->ordering_depth() : std::max(1, solving_depth - 1), limits,
           analysis, result);
    solve(options.exact ? 0 : limits.nodes, analysis, result);
  } else if (options.mode == Mode::kMcts) {
    return simulate(limits);
  } else {
    deepen(max_depth, limits, analysis, result);
  }
  result.nodes = worker_->budget.nodes();
  return result;
}

Result Engine::simulate(const Limits& limits) {
  // Where tactics prove the result, one ply finds the way there, however few the simulations.
  Expansion root;
  worker_->cursor().expand(root);
  if (!root.moves.empty()) return mcts_.search(limits);
  Result result;
  iterate(1, true, result);
  result.nodes = 1;
  return result;
}

void Engine::deepen(int last_depth, const Limits& limits, bool analysis, Result& result) {
  // Where only the last depth counts, every second one orders the moves just as well.
  const bool fixed = limits.nodes == 0 && limits.ms == 0 && shared_.options.mode == Mode::kPlain;
  const int step = fixed ? 2 : 1;
  for (int depth = 1 + (last_depth - 1) % step; depth <= last_depth; depth += step) {
    if (!iterate(depth, analysis, result)) return;
    result.depth = depth;
    if (report_) report_(result);
    const auto is_final = [&](const RootMove& move) {
      return worker_->is_final(move.score, depth);
    };
    if (analysis ? std::ranges::all_of(root_, is_final) : is_final(root_.front())) return;
    // The first iteration runs free of the limits, so that there is always a move.
    worker_->budget.enforce(limits.nodes);
    if (worker_->budget.spent()) return;
  }
}

void Engine::solve(uint64_t max_nodes, bool analysis, Result& result) {
  worker_->budget.enforce(max_nodes);
  Result solved;
  if (worker_->budget.spent() || !iterate(kSolve, analysis, solved)) return;
  solved.depth = result.depth;
  solved.solved = true;
  if (analysis) {
    const std::vector<Move> line = solver_->line_after(solved.best, root_.front().score);
    solved.pv.insert(solved.pv.end(), line.begin(), line.end());
  }
  result = std::move(solved);
}

bool Engine::iterate(int depth, bool analysis, Result& result) {
  const bool plain = shared_.options.mode == Mode::kPlain;
  RootMove best{kNoMove, -kInfinity};
  std::vector<Move> line;
  bool whole = true;
  for (size_t i = 0; i < root_.size() && whole; ++i) {
    // Of equal moves, a plain search plays the first in board order, whatever order it tried.
    RootMove& tried = root_[i];
    const int to_beat = best.score - (plain && tried.move < best.move ? 1 : 0);
    const int alpha = analysis ? -kInfinity : to_beat;
    const int rank = analysis ? 0 : static_cast<int>(i);
    tried.score = depth == kSolve ? solver_->solve_move(tried.move, tried.score, alpha, kInfinity)
                                  : worker_->search_move(tried.move, rank, depth, alpha, kInfinity);
    whole = !worker_->budget.spent();
    if (!whole || tried.score <= to_beat) continue;
    best = tried;
    if (analysis) line = {tried.move};
    if (analysis && depth != kSolve) worker_->append_line(line);
  }

  // A cut iteration still counts once it has scored the last best move, which it tries first.
  if (best.move == kNoMove || (analysis && !whole)) return false;
  result.best = best.move;
  result.score = describe(best.score, depth);
  if (!whole) return false;

  const auto better = [&](const RootMove& a, const RootMove& b) {
    return std::pair(a.move == best.move, a.score) > std::pair(b.move == best.move, b.score);
  };
  for (auto next = root_.begin(); next != root_.end(); ++next) {
    std::rotate(std::upper_bound(root_.begin(), next, *next, better), next, next + 1);
  }
  if (analysis) {
    result.pv = std::move(line);
    result.moves.clear();
    for (const auto& [move, score] : root_) result.moves.push_back({move, describe(score, depth)});
  }
  return true;
}

Score Engine::describe(int score, int depth) const {
  if (depth == kSolve) return solver_->describe(score);
  Score described = worker_->describe(score);
  // A line that goes on past the horizon may end better for the winner.
  if (described.margin && !worker_->is_final(score, depth)) described.loosen(widest_margin_);
  return described;
}

}  // namespace flipstone::search
