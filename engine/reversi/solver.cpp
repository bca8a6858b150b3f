#include "engine/reversi/solver.h"

#include "engine/reversi/position.h"
#include "engine/reversi/solver_table.h"
#include "engine/reversi/stability.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/reversi/solver.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/reversi/last_squares-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

/// Finds a margin by null-window probes. Each returns a lower bound on the final margin if that is
/// above alpha, else an upper bound.
class EndgameSolver final : public search::Solver {
 public:
  EndgameSolver(search::Shared& shared, search::Worker& guide, DiscWorth disc)
      : budget_(guide.budget), guide_(guide), disc_(disc), max_bytes_(shared.options.max_bytes) {}

  void clear() override { table_.clear(); }

  int set_root(const Board& board) override {
    root_ = position_of<Position>(board).discs();
    return std::popcount(root_.empty());
  }

  int widest_margin() const override { return 64; }

  void limit_table(size_t bytes, bool now) override {
    max_bytes_ = bytes;
    if (now) table_.fit(std::popcount(root_.empty()), bytes);
  }

  int reach(int depth) const override { return std::min(2 * depth, depth + 6); }
  int ordering_depth() const override {
    return std::clamp(4 * (std::popcount(root_.empty()) - 11) / 3, 1, 18);
  }

  int solve_move(Move move, int expected, int alpha, int beta) override {
    table_.fit(std::popcount(root_.empty()), max_bytes_);
    const Discs next = after(root_, move);
    // Each probe moves one of the bounds. With a score to beat, the first probe usually refutes.
    int low = -64;
    int high = 64;
    int guess = alpha >= low ? alpha + 1 : expected / disc_.score;
    while (low < high && high > alpha && low < beta && !budget_.spent()) {
      guess = std::clamp(guess, std::max(low, alpha) + 1, high);
      const int score = -probe(next, -guess);
      (score >= guess ? low : high) = score;
      guess = score;
    }
    return low >= beta ? low : high;
  }

  std::vector<Move> line_after(Move move, int margin) override {
    std::vector<Move> line;
    Position position(after(root_, move), Color::kBlack);
    for (; !position.over(); margin = -margin) {
      std::vector<Move> moves = position.legal_moves();
      const Move hint = table_.find(SolverTable::key_of(position.discs())).move;
      std::ranges::stable_partition(moves, [&](Move reply) { return reply == hint; });
      const auto keeps_score = std::ranges::find_if(moves, [&](Move reply) {
        return probe(after(position.discs(), reply), margin) <= margin;
      });
      if (budget_.spent()) break;
      line.push_back(*keeps_score);
      position.play(*keeps_score);
    }
    return line;
  }

  search::Score describe(int margin) const override {
    search::Score score = search::proven_score(margin);
    if (disc_.points > 0) score.shown = disc_.points * margin;
    return score;
  }

 private:
  /// From these numbers of empty squares on it pays to use the table, to look each move up in it
  /// first, and to ask the guide.
  static constexpr int kTabled = 8;
  static constexpr int kLookedUp = 11;
  static constexpr int kGuided = 13;

  /// No member has a default value, or each node would first clear a whole array of these.
  struct Child {
    Bits own;
    Bits other;
    Bits replies;
    int cost;
    int square;

    Discs discs() const { return {own, other}; }
  };

  struct Best {
    int score = -65;
    int square = kNoMove;
  };

  static Discs after(Discs discs, Move move) {
    return move == kPass ? discs.after_pass() : discs.after(move, flips_of(discs, move));
  }

  int probe(Discs discs, int alpha) {
    const int empty = std::popcount(discs.empty());
    const int score = empty > LastSquares::kMost
                          ? probe_sorted(discs, moves_of(discs), alpha, empty)
                          : last_.solve_any(discs, alpha);
    budget_.count(1 + last_.take_nodes());
    return score;
  }

  HWY_NOINLINE int probe_sorted(Discs discs, Bits moves, int alpha, int empty) {
    if (moves == 0) [[unlikely]] {
      const Bits replies = moves_of(discs.after_pass());
      return replies == 0 ? discs.margin()
                          : -probe_sorted(discs.after_pass(), replies, -alpha - 1, empty);
    }
    // The other side's stable discs cap the margin. It takes many of them to matter.
    if (alpha >= 2 * empty && alpha >= 64 - 2 * std::popcount(discs.other)) {
      const int most = 64 - 2 * std::popcount(stable_discs(discs.other, discs.empty()));
      if (most <= alpha) return most;
    }
    std::array<Child, 64> children;
    if (empty < kTabled)
      return try_children(list(discs, moves, children.data()), alpha, empty).score;

    budget_.count(last_.take_nodes());
    if (budget_.spent()) return 0;
    const uint64_t key = SolverTable::key_of(discs);
    table_.prefetch(key);
    const std::span<Child> listed = list(discs, moves, children.data());
    SolverTable::Entry entry = table_.find(key);
    if (entry.low > alpha) return entry.low;
    if (entry.high <= alpha) return entry.high;

    Best best = empty >= kLookedUp ? look_up(listed, alpha) : Best();
    if (best.score <= alpha) {
      if (empty >= kGuided && listed.size() > 1) ask_guide(discs, listed, alpha, empty);
      for (Child& child : listed)
        child.cost = child.square == entry.move ? -search::kInfinity : child.cost;
      best = try_children(listed, alpha, empty);
    }
    if (budget_.spent()) return 0;
    (best.score > alpha ? entry.low : entry.high) = static_cast<int8_t>(best.score);
    if (best.score > alpha) entry.move = static_cast<int8_t>(best.square);
    entry.key = key;
    entry.empty = static_cast<uint8_t>(empty);
    table_.store(entry);
    return best.score;
  }

  /// Fastest first: the move that leaves the fewest replies has the smallest tree.
  HWY_INLINE std::span<Child> list(Discs discs, Bits moves, Child* first) const {
    constexpr Bits kBesideCorners = 0x42C300000000C342;
    const Bits odd = odd_quadrants(discs.empty());
    Child* end = first;
    for (; moves != 0; moves &= moves - 1) {
      const Move square = first_square(moves);
      const Discs next = discs.after(square, flips_of(discs, square));
      const Bits replies = moves_of(next);
      const auto is_in = [&](Bits squares) { return static_cast<int>(squares >> square & 1); };
      const int cost = 8 * (std::popcount(replies) + std::popcount(replies & kCorners)) +
                       2 * std::popcount(around(next.other) & next.empty()) - 6 * is_in(kCorners) +
                       is_in(kBesideCorners) - 3 * is_in(odd);
      *end++ = {next.own, next.other, replies, cost, square};
    }
    return {first, end};
  }

  static HWY_INLINE Bits around(Bits discs) {
    const Bits row = discs | (discs << 1 & 0xFEFEFEFEFEFEFEFE) | (discs >> 1 & 0x7F7F7F7F7F7F7F7F);
    return row | row << 8 | row >> 8;
  }

  /// A move that the table already knows to beat alpha, if there is one.
  Best look_up(std::span<const Child> children, int alpha) const {
    for (const Child& child : children) table_.prefetch(SolverTable::key_of(child.discs()));
    for (const Child& child : children) {
      const int score = -table_.find(SolverTable::key_of(child.discs())).high;
      if (score > alpha) return {score, child.square};
    }
    return {};
  }

  HWY_NOINLINE void ask_guide(Discs discs, std::span<Child> children, int alpha, int empty) {
    // Past this many discs from alpha, a move is hopeless or more than good enough.
    constexpr int kFar = 20;
    const int depth = std::max(1, 5 * (empty - kGuided - 1) / 6);
    const int low = (alpha - kFar) * disc_.score;
    const int high = (alpha + kFar) * disc_.score;
    guide_.set_root(BoardOf<Position>(Position(discs, Color::kBlack)));
    for (Child& child : children) {
      const int score = std::clamp(
          guide_.search_move(static_cast<Move>(child.square), 0, depth, low, high), low, high);
      child.cost -= 2 * score / disc_.score * (depth > 1 ? 2 : 1);
    }
  }

  HWY_INLINE Best try_children(std::span<Child> children, int alpha, int empty) {
    Best best;
    for (size_t left = children.size(); left > 0 && best.score <= alpha;) {
      int cheapest = children[0].cost * 64;
      for (size_t i = 1; i < left; ++i)
        cheapest = std::min(cheapest, children[i].cost * 64 + static_cast<int>(i));
      const Child child = std::exchange(children[cheapest & 63], children[--left]);
      budget_.count();
      const int score = empty - 1 > LastSquares::kMost
                            ? -probe_sorted(child.discs(), child.replies, -alpha - 1, empty - 1)
                            : -last_.solve<LastSquares::kMost>(
                                  child.discs(), -alpha - 1, odd_quadrants(child.discs().empty()));
      if (score > best.score) best = {score, child.square};
    }
    return best;
  }

  search::Budget& budget_;
  search::Worker& guide_;
  DiscWorth disc_;
  size_t max_bytes_;
  SolverTable table_;
  LastSquares last_;
  Discs root_;
};

std::unique_ptr<search::Solver> new_solver(search::Shared& shared, search::Worker& guide,
                                           DiscWorth disc) {
  return std::make_unique<EndgameSolver>(shared, guide, disc);
}

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::reversi {
namespace {

HWY_EXPORT(new_solver);

}  // namespace

std::unique_ptr<search::Solver> make_solver(search::Shared& shared, search::Worker& guide,
                                            DiscWorth disc) {
  return HWY_DYNAMIC_DISPATCH(new_solver)(shared, guide, disc);
}

}  // namespace flipstone::reversi
#endif
