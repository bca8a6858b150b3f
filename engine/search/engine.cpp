#include "engine/search/engine.h"

#include "base/io/error.h"
#include "engine/search/discs.h"

#include <cmath>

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
  const int most_bits = options.fills_memory ? 36 : 21;
  size_t entries = size_t{1} << most_bits;
  if (limits.depth > 0) {
    entries =
        size_t{1} << std::min(most_bits, std::max(8 + limits.depth, options.exact.value_or(0)));
  }

  if (limits.nodes > 0) entries = std::min(entries, std::max<size_t>(4 * limits.nodes, 4096));
  return std::min(entries * Table::kEntryBytes, affordable_bytes(options, limits));
}

std::vector<std::unique_ptr<Worker>> make_workers(const Evaluator& evaluator, Shared& shared) {
  if (shared.options.mode == Mode::kMcts && shared.options.threads > 1)
    throw Error("mcts searches on one thread; leave threads out, or use search=full");
  std::vector<std::unique_ptr<Worker>> workers(shared.options.threads);
  for (auto& worker : workers) {
    worker = evaluator.make_worker(shared);
    if (&worker != &workers.front()) worker->budget.obey(shared.threads.signal());
  }
  return workers;
}

std::unique_ptr<Solver> make_solver(const Evaluator& evaluator, Shared& shared,
                                    const std::vector<std::unique_ptr<Worker>>& workers) {
  if (!evaluator.make_solver && shared.options.exact.value_or(0) > 0)
    throw Error("exact needs an endgame solver, and this game has none");
  if (!evaluator.make_solver) return nullptr;
  std::vector<Worker*> guides(workers.size());
  std::ranges::transform(workers, guides.begin(), [](const auto& worker) { return worker.get(); });
  // The solver has a table of its own.
  shared.options.max_bytes /= 2;
  return evaluator.make_solver(shared, guides);
}

/// The share of a limit in nodes that the leading thread counts.
uint64_t own_nodes(const Options& options, const Limits& limits) {
  return (limits.nodes + options.threads - 1) / options.threads;
}

}  // namespace

Engine::Engine(std::shared_ptr<const Evaluator> evaluator, const Options& options)
    : evaluator_(std::move(evaluator)),
      shared_{options, evaluator_->margin_scale},
      workers_(make_workers(*evaluator_, shared_)),
      solver_(make_solver(*evaluator_, shared_, workers_)),
      mcts_(lead().cursor(), shared_, solver_ ? solver_->widest_margin() : 1) {
  if (is_tuned()) shared_.table.use_buckets();
}

void Engine::clear() {
  shared_.table.clear();
  for (const auto& worker : workers_) worker->clear();
  mcts_.clear();
  if (solver_) solver_->clear();
}

uint64_t Engine::nodes() const {
  uint64_t sum = lead().budget.nodes();
  for (const auto& helper : std::span(workers_).subspan(1)) sum += helper->budget.published_nodes();
  return sum;
}

void Engine::count_discs(Result& result) const {
  if (!evaluator_->make_solver) return;
  const auto count = [&](Score& score) {
    if (score.is_proven()) {
      score.discs = score.margin ? score.margin : score.bound;
    } else if (margin_scale() > 0) {
      const double discs = discs_of_value(score.value, margin_scale());
      score.discs = std::round(100 * std::clamp(discs, -64.0, 64.0)) / 100;
    }
  };
  count(result.score);
  for (ScoredMove& scored : result.moves) count(scored.score);
}

Result Engine::analyze(const Board& board, const Limits& limits, const Report& report,
                       Wanted wanted) {
  const auto report_discs = [&](Result so_far) {
    count_discs(so_far);
    report(so_far);
  };
  Result result = run(board, {limits, wanted, report ? report_discs : Report()});
  count_discs(result);
  if (wanted.also == kNoMove && result.moves.size() > wanted.lines)
    result.moves.resize(wanted.lines);
  if (shared_.options.mode != Mode::kMcts || result.solved) return result;
  for (ScoredMove& scored : result.moves)
    scored.line = scored.move == result.best ? result.pv : std::vector{scored.move};
  if (report) report(result);
  return result;
}

void Engine::ponder(const Board& board, const Limits& limits) {
  run(board, {.limits = {.depth = limits.depth}, .sizing = limits});
}

Score Engine::evaluate(const Board& board) {
  lead().set_root(board);
  return lead().describe(lead().evaluate());
}

std::vector<Preference> Engine::preferences(const Board& board, PolicySource source) {
  if (source == PolicySource::kHead && !lead().cursor().has_policy())
    throw Error("this network has no policy head");
  shared_.stop.start(0);
  lead().budget.start();
  lead().set_root(board);
  const std::vector<Move> legal = board.legal_moves();
  std::vector<Preference> moves;
  moves.reserve(legal.size());
  for (const Move move : legal) moves.push_back({move, lead().cursor().logit(move, source)});
  return moves;
}

Result Engine::run(const Board& board, const Request& request) {
  const Options& options = shared_.options;
  const Limits& limits = request.limits;
  const Limits sizing = request.sizing.value_or(limits);
  const int spare_ms = is_tuned() ? limits.spare_ms : 0;
  TimeManager timer({.ms = limits.ms, .spare_ms = spare_ms});
  shared_.stop.start(limits.ms + spare_ms);
  for (const auto& worker : workers_) worker->budget.start();
  shared_.table.fit(table_bytes(options, sizing));
  Result result;
  if (board.over()) {
    Expansion end;
    lead().set_root(board);
    lead().cursor().expand(end);
    result.score = end.score;
    return result;
  }

  Root root(lead(), solver_.get(), options, board, request.wanted);
  const int max_depth = limits.depth > 0 ? limits.depth : kMaxDepth;
  const int empty = solver_ ? solver_->set_root(board) : 0;
  if (const std::optional<int> solving = solving_iteration(empty, limits)) {
    // On a clock, the end of the move would be too late to clear a table.
    solver_->limit_table(affordable_bytes(options, sizing), limits.ms > 0);
    const int last = options.exact ? solver_->ordering_depth() : std::max(1, *solving - 1);
    if (deepen(board, root, {last, std::max(1, empty - 1)}, request, timer, result) ||
        options.exact)
      solve(root, empty, request, timer, result);
  } else if (options.mode == Mode::kMcts) {
    return simulate(board, limits);
  } else {
    deepen(board, root, {max_depth, max_depth}, request, timer, result);
  }
  result.nodes = nodes();
  return result;
}

std::optional<int> Engine::solving_iteration(int empty, const Limits& limits) const {
  const Options& options = shared_.options;
  if (!solver_) return std::nullopt;
  if (options.exact) return empty <= *options.exact ? std::optional(1) : std::nullopt;
  if (options.mode != Mode::kFull) return std::nullopt;
  // A limit in depth promises an exact result within its reach, and nothing dearer beyond it.
  if (limits.depth == 0 && solver_->is_selective()) return solver_->selective_iteration();
  int depth = 1;
  while (solver_->reach(depth) < empty) ++depth;
  return limits.depth == 0 || depth <= limits.depth ? std::optional(depth) : std::nullopt;
}

Result Engine::simulate(const Board& board, const Limits& limits) {
  // Where tactics prove the result, one ply finds the way there, however few the simulations.
  Expansion start;
  lead().cursor().expand(start);
  if (!start.moves.empty()) return mcts_.search(limits);
  Result result;
  Root(lead(), nullptr, shared_.options, board, {}).search({1}, result);
  result.depth = 0;
  result.nodes = 1;
  return result;
}

bool Engine::deepen(const Board& board, Root& root, Plan plan, const Request& request,
                    TimeManager& timer, Result& result) {
  // Where only the last depth counts, every second one orders the moves just as well.
  const Limits& limits = request.limits;
  const bool fixed = limits.depth > 0 && limits.nodes == 0 && limits.ms == 0 &&
                     shared_.options.mode == Mode::kPlain;
  const int step = fixed ? 2 : 1;
  const int first = 1 + (plan.last - 1) % step;
  std::atomic<int> leading = 1;
  bool has_room = true;
  const auto go_deeper = [&] {
    for (int number = first; number <= plan.last && has_room; number += step) {
      leading = number;
      has_room = root.search(plan.iteration(number), result);
      if (!has_room) return;
      tell(request, result);
      if (root.is_final(result.depth)) return;
      // The first depth runs free of the limits, so that there is always a move.
      lead().budget.enforce(own_nodes(shared_.options, limits));
      const bool is_forced = limits.spare_ms > 0 && is_tuned() && root.move_count() == 1;
      has_room = !lead().budget.spent() && timer.goes_on(result) && !is_forced;
    }
  };

  // Helpers search the same depths. The threads leave each other their moves, and meet in the
  // table.
  std::vector<Result> helped(workers_.size() - 1);
  const auto help = [&](size_t index) {
    Worker& worker = *workers_[index];
    Root own(worker, solver_.get(), shared_.options, board, request.wanted);
    worker.budget.enforce(0);
    for (int number = first;
         own.search(plan.iteration(number), helped[index - 1]) && number < plan.last;)
      number = std::max(leading.load(), number + step);
  };
  shared_.threads.run(workers_.size(), go_deeper, help);
  for (const Result& other : helped) {
    if (request.wanted.lines == 0 && other.depth > result.depth && !result.score.is_proven())
      result = other;
  }
  return has_room;
}

void Engine::solve(Root& root, int empty, const Request& request, TimeManager& timer,
                   Result& result) {
  const Options& options = shared_.options;
  lead().budget.enforce(options.exact ? 0 : own_nodes(options, request.limits));
  for (int level = solver_->is_selective() ? 0 : Solver::kExact; level <= Solver::kExact; ++level) {
    if (lead().budget.spent() || !root.solve(level, result)) return;
    if (level < Solver::kExact) result.depth = empty;
    tell(request, result);
    if (!options.exact && !timer.goes_on(result)) return;
  }
}

void Engine::tell(const Request& request, Result& result) const {
  result.nodes = nodes();
  if (request.report) request.report(result);
}

}  // namespace flipstone::search
