// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_REVERSI_PROBER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_REVERSI_PROBER_INL_H
#undef FLIPSTONE_REVERSI_PROBER_INL_H
#else
#define FLIPSTONE_REVERSI_PROBER_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include "engine/search/threads.h"

#include "engine/reversi/last_squares-inl.h"
#include "engine/reversi/position.h"
#include "engine/reversi/solver.h"
#include "engine/reversi/solver_table.h"
#include "engine/reversi/stability.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

/// What the threads of a solver share.
struct SolverState {
  SolverTable table{};
  DiscWorth disc;
  /// The level of the pass, and the discs by which it allows for an error of the guide.
  int level = search::Solver::kExact;
  int allowance = 0;
  bool is_shared = false;
  search::BusyMoves busy{};
};

/// One thread's null-window search to the end of the game. It returns a lower bound on the final
/// margin if that is above alpha, else an upper bound.
///
/// Threads all make the same probe, and share its work by ABDADA: each leaves for later the moves
/// that another is searching, and gives up a position once the table holds its answer.
class Prober {
 public:
  /// From this many empty squares on, threads share a position.
  static constexpr int kShared = 13;

  Prober(SolverState& state, search::Worker& guide)
      : state_(state), table_(state.table), budget_(guide.budget), guide_(guide) {}

  void clear() { near_table_.clear(); }

  int probe(Discs discs, int alpha) {
    near_table_.fit(std::popcount(discs.empty()), kNearBytes);
    const int empty = std::popcount(discs.empty());
    const int score = empty > LastSquares::kMost
                          ? probe_sorted(discs, moves_of(discs), alpha, empty)
                          : last_.solve_any(discs, alpha);
    budget_.count(1 + last_.take_nodes());
    return score;
  }

 private:
  /// From these numbers of empty squares on it pays to use the table, to be selective, to look each
  /// move up in the table first, and to ask the guide.
  static constexpr int kTabled = 7;
  static constexpr int kSelective = 9;
  static constexpr int kLookedUp = 9;
  static constexpr int kGuided = 12;
  /// Up to this many, a position goes to a table of the thread's own, which fits its cache.
  static constexpr int kNear = 9;
  static constexpr size_t kNearBytes = 256 << 10;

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

  /// A shared position on the way to the present one.
  struct Question {
    uint64_t key;
    int alpha;
  };

  int level_at(int empty) const {
    return empty < kSelective ? search::Solver::kExact : state_.level;
  }
  SolverTable& table_at(int empty) { return empty <= kNear ? near_table_ : table_; }
  bool is_halted() const { return budget_.spent() || answered_ < asked_; }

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
    if (is_halted()) return 0;
    const uint64_t key = SolverTable::key_of(discs);
    SolverTable& table = table_at(empty);
    table.prefetch(key);
    const std::span<Child> listed = list(discs, moves, children.data());
    const int level = level_at(empty);
    SolverTable::Entry entry = table.find(key, level);
    if (entry.low > alpha) return entry.low;
    if (entry.high <= alpha) return entry.high;
    if (level < search::Solver::kExact) {
      if (const int guess = guess_of(discs, alpha); guess != search::kUnknown) return guess;
    }

    Best best = empty >= kLookedUp
                    ? look_up(listed, alpha, table_at(empty - 1), level_at(empty - 1))
                    : Best();
    if (best.score <= alpha) best = try_all(discs, listed, entry.move, {key, alpha}, empty);
    if (is_halted()) return 0;
    // A selective pass may contradict itself.
    const auto score = static_cast<int8_t>(best.score);
    if (best.score > alpha) {
      entry = {0, score, std::max(entry.high, score), static_cast<int8_t>(best.square)};
    } else {
      entry = {0, std::min(entry.low, score), score, entry.move};
    }
    entry.empty = static_cast<uint8_t>(empty);
    entry.level = static_cast<uint16_t>(level);
    table.store(key, entry);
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
  static Best look_up(std::span<const Child> children, int alpha, const SolverTable& table,
                      int level) {
    for (const Child& child : children) table.prefetch(SolverTable::key_of(child.discs()));
    for (const Child& child : children) {
      const int score = -table.find(SolverTable::key_of(child.discs()), level).high;
      if (score > alpha) return {score, child.square};
    }
    return {};
  }

  void show_guide(Discs discs) {
    guide_.set_root(BoardOf<Position>(Position(discs, Color::kBlack)));
  }

  /// The nearest bound, if the guide's evaluation is far enough from alpha; else kUnknown.
  HWY_NOINLINE int guess_of(Discs discs, int alpha) {
    show_guide(discs);
    budget_.count();
    const int excess = 2 * guide_.evaluate() / state_.disc.score - (2 * alpha + 1);
    if (std::abs(excess) <= 3 * state_.allowance) return search::kUnknown;
    return excess > 0 ? even_above(alpha) : even_above(alpha) - 2;
  }

  static int even_above(int alpha) { return (alpha + 2) & ~1; }

  /// Orders the moves by the guide's searches. A selective pass also drops those that look
  /// hopeless, and gives the move that looks more than good enough, if there is one.
  HWY_NOINLINE Best ask_guide(Discs discs, std::span<Child>& children, int alpha, int empty) {
    // Past this many discs from alpha, a move is hopeless or more than good enough.
    constexpr int kFar = 32;
    const int worth = state_.disc.score;
    const int depth = std::max(1, 2 * (empty - 13) / 3);
    const bool is_selective = state_.level < search::Solver::kExact;
    const int reach = is_selective ? state_.allowance + 1 : kFar;
    const int low = (alpha - reach) * worth;
    const int high = (alpha + 1 + reach) * worth;
    show_guide(discs);
    size_t kept = 0;
    for (Child child : children) {
      const int score = std::clamp(
          guide_.search_move(static_cast<Move>(child.square), 0, {depth}, low, high), low, high);
      if (is_selective && score == high) return {even_above(alpha), child.square};
      child.cost -= 3 * score / worth;
      if (!is_selective || score > low) children[kept++] = child;
    }
    const bool dropped = kept < children.size();
    children = children.first(kept);
    return dropped ? Best{even_above(alpha) - 2} : Best();
  }

  HWY_INLINE Best try_all(Discs discs, std::span<Child> children, Move hint, Question question,
                          int empty) {
    Best guessed;
    if (empty >= kGuided && children.size() > 1) {
      // The move that refuted this position before will mostly do so again, and spare the guide.
      const auto first = std::ranges::find(children, hint, &Child::square);
      if (first != children.end()) {
        std::swap(*first, children.back());
        guessed = try_each(children.last(1), question, empty);
        if (guessed.score > question.alpha || is_halted()) return guessed;
        children = children.first(children.size() - 1);
      }
      const Best told = ask_guide(discs, children, question.alpha, empty);
      if (told.score > guessed.score) guessed = told;
      if (guessed.score > question.alpha) return guessed;
    }
    for (Child& child : children)
      child.cost = child.square == hint ? -search::kInfinity : child.cost;
    const Best best = try_each(children, question, empty);
    return best.score > guessed.score ? best : guessed;
  }

  HWY_INLINE Best try_each(std::span<Child> children, Question question, int empty) {
    return state_.is_shared && empty >= kShared ? share_children(children, question, empty)
                                                : try_children(children, question.alpha, empty);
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

  /// Looks for the first position on the way here that another thread has settled.
  void check_questions() {
    for (size_t i = 0; i < asked_ && answered_ == kNone; ++i) {
      const SolverTable::Entry entry = table_.find(questions_[i].key, state_.level);
      if (entry.low <= questions_[i].alpha && entry.high > questions_[i].alpha) continue;
      answered_ = i;
      answer_ = {entry.low > questions_[i].alpha ? entry.low : entry.high, entry.move};
    }
  }

  HWY_NOINLINE Best share_children(std::span<Child> children, Question question, int empty) {
    questions_[asked_++] = question;
    std::ranges::sort(children, {}, &Child::cost);
    Best best;
    // The first move mostly settles a position, so all threads go there together.
    for (bool may_wait = true; !children.empty(); may_wait = false) {
      size_t waiting = 0;
      for (size_t i = 0; i < children.size() && best.score <= question.alpha; ++i) {
        check_questions();
        if (is_halted()) break;
        const Child child = children[i];
        const uint64_t key = SolverTable::key_of(child.discs());

        if (may_wait && i > 0 && state_.busy.has(key)) {
          children[waiting++] = child;
          continue;
        }
        const search::BusyMoves::Mark mark(state_.busy, key);
        budget_.count();
        const int score =
            -probe_sorted(child.discs(), child.replies, -question.alpha - 1, empty - 1);
        if (score > best.score) best = {score, child.square};
      }
      children = children.first(waiting);
    }
    if (answered_ != --asked_) return best;
    answered_ = kNone;
    return answer_;
  }

  static constexpr size_t kNone = SIZE_MAX;

  SolverState& state_;
  SolverTable& table_;
  SolverTable near_table_;
  search::Budget& budget_;
  search::Worker& guide_;
  LastSquares last_;
  std::array<Question, 64> questions_{};
  size_t asked_ = 0;
  /// The place of the question that has an answer. All work below it is then given up.
  size_t answered_ = kNone;
  Best answer_;
};

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
