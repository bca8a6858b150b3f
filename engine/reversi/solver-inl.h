// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_REVERSI_SOLVER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_REVERSI_SOLVER_INL_H
#undef FLIPSTONE_REVERSI_SOLVER_INL_H
#else
#define FLIPSTONE_REVERSI_SOLVER_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "engine/reversi/moves-inl.h"
#include "engine/reversi/position.h"
#include "engine/reversi/zobrist.h"
#include "engine/search/walker.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

/// Exact play in the last empty squares, by null-window searches.
class EndgameSolver final : public search::Solver {
 public:
  explicit EndgameSolver(search::Shared& shared) : table_(shared.table), budget_(shared.budget) {}

  int set_root(const Board& board) override {
    root_ = position_of<Position>(board).discs();
    return std::popcount(root_.empty());
  }

  int reach(int depth) const override { return std::min(2 * depth, depth + 8); }

  int solve_move(Move move, int alpha, int beta) override {
    const Discs next = after(root_, move);
    // Each probe moves one of the bounds. With a score to beat, the first probe usually refutes.
    int low = -64;
    int high = 64;
    int guess = alpha >= low ? alpha + 1 : 0;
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
      const std::vector<Move> moves = position.legal_moves();
      const auto keeps_score = std::ranges::find_if(moves, [&](Move reply) {
        return probe(after(position.discs(), reply), margin) <= margin;
      });
      if (budget_.spent()) break;
      line.push_back(*keeps_score);
      position.play(*keeps_score);
    }
    return line;
  }

 private:
  /// With more empty squares than these, sorting the moves and using the table pay.
  static constexpr int kUnsorted = 5;
  static constexpr int kUntabled = 8;
  /// Keeps the solver's entries apart from those of the search, whose table it shares.
  static constexpr uint64_t kSalt = 0x5851F42D4C957F2D;

  struct Child {
    Discs discs;
    int cost;
    Move square;
  };

  static Discs after(Discs discs, Move move) {
    return move == kPass ? discs.after_pass() : discs.after(move, flips_of(discs, move));
  }

  /// The squares of the quadrants with an odd number of empty ones, where a move may be the last.
  static Bits odd_quadrants(Bits empty) {
    constexpr Bits kQuadrant = 0x0F0F0F0F;
    Bits odd = 0;
    for (const int shift : {0, 4, 32, 36}) {
      odd |= (std::popcount(empty & kQuadrant << shift) & 1) * kQuadrant << shift;
    }
    return odd;
  }

  /// A lower bound on the final margin if that is above alpha, else an upper bound.
  HWY_INLINE int probe(Discs discs, int alpha) {
    budget_.count();
    const int empty = std::popcount(discs.empty());
    if (empty > kUnsorted) return probe_sorted(discs, alpha, empty);
    return empty == 1 ? last_square(discs) : probe_by_parity(discs, alpha);
  }

  static HWY_INLINE int last_square(Discs discs) {
    const Move square = first_square(discs.empty());
    const int lead = 2 * std::popcount(discs.own) - 63;
    if (const Bits flips = flips_of(discs, square)) return lead + 2 * std::popcount(flips) + 1;
    if (const Bits flips = flips_of(discs.after_pass(), square)) {
      return lead - 2 * std::popcount(flips) - 1;
    }
    return lead > 0 ? lead + 1 : lead - 1;
  }

  HWY_NOINLINE int without_a_move(Discs discs, int alpha) {
    if (moves_of(discs.after_pass()) == 0) return discs.margin();
    return -probe(discs.after_pass(), -alpha - 1);
  }

  HWY_NOINLINE int probe_by_parity(Discs discs, int alpha) {
    Bits moves = moves_of(discs);
    if (moves == 0) return without_a_move(discs, alpha);
    const Bits odd = odd_quadrants(discs.empty());
    int best = -64;
    do {
      const Move square = first_square((moves & odd) != 0 ? moves & odd : moves);
      moves ^= bit(square);
      best = std::max(best, -probe(discs.after(square, flips_of(discs, square)), -alpha - 1));
    } while (best <= alpha && moves != 0);
    return best;
  }

  HWY_NOINLINE int probe_sorted(Discs discs, int alpha, int empty) {
    Bits moves = moves_of(discs);
    if (moves == 0) return without_a_move(discs, alpha);
    if (budget_.spent()) return 0;

    const uint64_t key = empty > kUntabled ? zobrist_key(discs) ^ kSalt : 0;
    Move hint = kNoMove;
    if (const search::Table::Entry* entry = key != 0 ? table_.find(key) : nullptr) {
      if (entry->decides(alpha, alpha + 1)) return entry->score;
      hint = entry->move;
    }

    // Fastest first: the move that leaves the fewest replies has the smallest tree.
    std::array<Child, 64> children;
    Child* end = children.data();
    const Bits odd = odd_quadrants(discs.empty());
    for (; moves != 0; moves &= moves - 1) {
      const Move square = first_square(moves);
      const Discs next = discs.after(square, flips_of(discs, square));
      const Bits replies = moves_of(next);
      const int cost = 4 * (std::popcount(replies) + std::popcount(replies & kCorners)) -
                       3 * static_cast<int>(kCorners >> square & 1) -
                       static_cast<int>(odd >> square & 1);
      *end++ = {next, square == hint ? -100 : cost, square};
    }

    int best = -65;
    Move best_square = kNoMove;
    while (end != children.data() && best <= alpha) {
      Child* cheapest = children.data();
      for (Child* child = cheapest + 1; child != end; ++child) {
        cheapest = child->cost < cheapest->cost ? child : cheapest;
      }
      const Child child = std::exchange(*cheapest, *--end);
      const int score = -probe(child.discs, -alpha - 1);
      if (score > best) best_square = child.square;
      best = std::max(best, score);
    }
    if (key != 0 && !budget_.spent()) table_.store(key, empty, alpha, alpha + 1, best, best_square);
    return best;
  }

  search::Table& table_;
  search::Budget& budget_;
  Discs root_;
};

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
