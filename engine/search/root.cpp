#include "engine/search/root.h"

#include <fmt/core.h>

namespace flipstone::search {
namespace {

/// The indices of a pass's moves, in the order of trying. One that another thread is at comes once
/// that is done with it, or else last.
class Turns {
 public:
  explicit Turns(size_t count) : count_(count) {}

  bool are_over() const { return fresh_ == count_ && done_ == left_.size(); }

  size_t next(const auto& is_taken) {
    while (fresh_ < count_ && (done_ == left_.size() || is_taken(left_[done_]))) {
      if (!is_taken(fresh_)) return fresh_++;
      left_.push_back(fresh_++);
    }
    return left_[done_++];
  }

 private:
  size_t count_;
  size_t fresh_ = 0;
  std::vector<size_t> left_;
  size_t done_ = 0;
};

}  // namespace

Root::Root(Worker& worker, Solver* solver, const Options& options, const Board& board,
           Wanted wanted)
    : worker_(worker),
      solver_(solver),
      options_(options),
      also_(wanted.also),
      within_(wanted.within) {
  worker_.set_root(board);
  std::vector<Move> order;
  worker_.root_moves(order);
  if (also_ != kNoMove && std::ranges::count(order, also_) == 0) order.push_back(also_);
  moves_.reserve(order.size());
  for (const Move move : order) moves_.push_back({move});
  lines_ = std::min(wanted.lines, moves_.size());
}

void Root::sort_after(Move best) {
  const auto better = [best](const Candidate& a, const Candidate& b) {
    return std::pair(a.move == best, a.score) > std::pair(b.move == best, b.score);
  };
  for (auto next = moves_.begin(); next != moves_.end(); ++next)
    std::rotate(std::upper_bound(moves_.begin(), next, *next, better), next, next + 1);
}

void Root::list_wanted(const auto& describe, Result& result) const {
  if (lines_ == 0) return;
  result.pv = moves_.front().line;
  result.moves.clear();
  for (size_t i = 0; i < moves_.size(); ++i) {
    if (is_wanted(i) && moves_[i].score > near(moves_[0].score))
      result.moves.push_back({moves_[i].move, describe(moves_[i].score), 0, moves_[i].line});
  }
}

int Root::listing_bound(const std::vector<int>& leaders, bool is_open, int ties) const {
  if (is_open) return -kInfinity;
  return std::max(near(leaders[0]),
                  leaders.size() < lines_ ? -kInfinity : leaders[lines_ - 1] - ties);
}

bool Root::pass(const auto& is_busy, const auto& score_of, const auto& describe, int most,
                Result& result) {
  const bool plain = options_.mode == Mode::kPlain;
  const Candidate* best = nullptr;
  // Of an analysis: the best scores so far, in falling order.
  std::vector<int> leaders;
  bool whole = true;
  Turns turns(moves_.size());
  const auto is_taken = [&](size_t i) {
    return i >= std::max<size_t>(lines_, 1) && is_busy(moves_[i].move);
  };
  while (whole && !turns.are_over()) {
    const size_t i = turns.next(is_taken);
    // Of equal moves, a plain search plays the first in board order, whatever order it tried.
    Candidate& tried = moves_[i];
    const int ties = plain && best != nullptr && tried.move < best->move ? 1 : 0;
    const int to_beat = best != nullptr ? best->score - ties : -kInfinity;
    if (to_beat >= most) break;
    const bool is_open = is_wanted(i) && (within_ == 0 || best == nullptr);
    const int alpha = lines_ == 0 ? to_beat : listing_bound(leaders, is_open, ties);
    tried.score = score_of(tried, is_open ? 0 : static_cast<int>(i), alpha);
    whole = !worker_.budget.spent();
    if (lines_ > 0)
      leaders.insert(std::ranges::upper_bound(leaders, tried.score, std::greater()), tried.score);
    if (whole && tried.score > to_beat) best = &tried;
  }

  // A cut pass still counts once it has scored the last best move, which it tries first.
  if (best == nullptr || (lines_ > 0 && !whole)) return false;
  result.best = best->move;
  result.score = describe(best->score);
  if (!whole) return false;

  sort_after(best->move);
  list_wanted(describe, result);
  return true;
}

bool Root::search(Iteration iteration, Result& result) {
  const int depth = iteration.depth;
  const auto score_of = [&](Candidate& tried, int rank, int alpha) {
    const int score = worker_.search_move(tried.move, rank, iteration, alpha, kInfinity);
    if (lines_ > 0) tried.line = {tried.move};
    if (lines_ > 0 && score > alpha) worker_.append_line(tried.line);
    return score;
  };
  const auto describe = [&](int score) {
    Score described = worker_.describe(score);
    // A line that goes on past the horizon may end better for the winner.
    if (described.margin && !worker_.is_final(score, depth))
      described.loosen(solver_ != nullptr ? solver_->widest_margin() : 1);
    return described;
  };
  const auto is_busy = [&](Move move) { return worker_.is_busy(move, depth); };
  const bool whole = pass(is_busy, score_of, describe, kInfinity, result);
  if (whole) result.depth = depth;
  return whole;
}

bool Root::solve(int level, Result& result) {
  if (!std::exchange(has_margins_, true)) {
    for (Candidate& candidate : moves_) candidate.score = solver_->margin_of(candidate.score);
  }
  const bool is_exact = level == Solver::kExact;
  const int most = options_.only_sign ? 1 : kInfinity;
  const auto score_of = [&](Candidate& tried, int /*rank*/, int alpha) {
    // A selective pass keeps the line of the last search, as it finds none of its own.
    if (lines_ > 0 && is_exact) tried.line = {tried.move};
    return std::clamp(
        solver_->solve_move(tried.move, level, tried.score, std::max(alpha, -most), most), -most,
        most);
  };
  const auto describe = [&](int margin) {
    if (!is_exact) return worker_.describe(solver_->score_of(margin));
    Score score = solver_->describe(margin);
    if (options_.only_sign) score.loosen(solver_->widest_margin());
    return score;
  };
  // A selective pass that is cut short is a sounder guess than a search that did not see the end.
  Result solved = result;
  const bool whole = pass([](Move) { return false; }, score_of, describe, most, solved);
  if (whole || !is_exact) result = std::move(solved);
  if (!whole || !is_exact) return whole;
  result.solved = true;
  // Following a line costs a search at each step, so with every move only the best gets one.
  const size_t followed = lines_ == moves_.size() ? std::min<size_t>(lines_, 1) : lines_;
  for (size_t i = 0; i < followed; ++i) {
    const std::vector<Move> rest = solver_->line_after(moves_[i].move, moves_[i].score);
    result.moves[i].line.insert(result.moves[i].line.end(), rest.begin(), rest.end());
  }
  if (followed > 0) result.pv = result.moves.front().line;
  return true;
}

bool Root::is_final(int depth) const {
  for (size_t i = 0; i < moves_.size(); ++i) {
    if ((i == 0 || is_wanted(i)) && !worker_.is_final(moves_[i].score, depth)) return false;
  }
  return true;
}

std::string proof_text(const Score& score) {
  const char* verb = score.value > 0 ? "wins" : "loses";
  if (score.plies) return fmt::format("({} in {} plies)", verb, *score.plies);
  if (score.bound) return fmt::format("({} by at least {})", verb, std::abs(*score.bound));
  return score.margin ? fmt::format("(final margin {:+})", *score.margin) : "";
}

}  // namespace flipstone::search
