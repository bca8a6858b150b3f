// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_REVERSI_TREE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_REVERSI_TREE_INL_H
#undef FLIPSTONE_REVERSI_TREE_INL_H
#else
#define FLIPSTONE_REVERSI_TREE_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cassert>
#include <utility>

#include "engine/reversi/moves-inl.h"
#include "engine/reversi/network_evaluator.h"
#include "engine/reversi/parameters.h"
#include "engine/reversi/position.h"
#include "engine/reversi/zobrist.h"
#include "engine/search/table.h"
#include "engine/search/tree.h"
#include "engine/search/value_cache.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

/// Every disc, and a pass before each.
inline constexpr size_t kMaxPlies = 128;

/// An evaluator that follows the moves of a search.
template <class E>
concept IncrementalEvaluator =
    requires(E evaluator, Discs discs, Move square, Bits bits, int number) {
      evaluator.reset(discs);
      evaluator.push(square, bits);
      evaluator.push_pass();
      evaluator.pop();
      { evaluator.evaluate(discs) } -> std::same_as<int>;
      { E::final_score(discs) } -> std::same_as<int>;
      { evaluator.describe(number) } -> std::same_as<search::Score>;
    };

/// Gives the hint if it is legal, and then the rest by kind of square.
class QuickPicker {
 public:
  HWY_INLINE QuickPicker(Bits moves, Move hint)
      : hint_(hint >= 0 ? moves & bit(hint) : 0), rest_(moves) {}

  bool has_hint() const { return (rest_ & hint_) != 0; }
  Bits rest() const { return rest_; }

  HWY_INLINE Move next() {
    if (rest_ == 0) return kNoMove;
    // All but the squares diagonal to a corner; all but those beside one too; the corners.
    Bits best = rest_;
    for (const Bits kind :
         {~Bits{0x0042000000004200}, ~Bits{0x42C300000000C342}, kCorners, hint_}) {
      const Bits of_kind = rest_ & kind;
      best = of_kind | (best & (Bits{of_kind != 0} - 1));
    }
    const Move square = first_square(best);
    rest_ ^= bit(square);
    return square;
  }

 private:
  Bits hint_;
  Bits rest_;
};

/// Reversi as a search::Tree.
template <IncrementalEvaluator E>
class Tree {
 public:
  static constexpr int kPly = 1;
  static constexpr int kTableDepth = 3;

  /// Gives the hint, and then the rest: by their evaluations if the depth is worth that.
  class Picker {
   public:
    HWY_INLINE Picker(Tree& tree, Move hint, int depth, search::Budget& budget)
        : tree_(tree),
          budget_(budget),
          quick_(tree.top_->moves, hint),
          sorts_(depth >= kSortDepth) {}

    HWY_INLINE Move next() {
      if (!sorts_ || quick_.has_hint()) return quick_.next();
      if (count_ < 0) evaluate_rest();
      if (count_ == 0) return kNoMove;
      int* best = keys_.data();
      for (int i = 1; i < count_; ++i) best = keys_[i] > *best ? &keys_[i] : best;
      const int key = std::exchange(*best, keys_[--count_]);
      const int gain = key >> 6;
      tree_.top_->picked = static_cast<Move>(key & 63);
      tree_.top_->picked_score = gain == search::kUnknown ? gain : -gain;
      return tree_.top_->picked;
    }

   private:
    HWY_NOINLINE void evaluate_rest() {
      int count = 0;
      for (Bits rest = quick_.rest(); rest != 0; rest &= rest - 1) {
        const Move square = first_square(rest);
        budget_.count();
        // A move that leaves no reply is worth trying first.
        const int score = tree_.evaluate_after(square);
        keys_[count++] = (score == search::kUnknown ? score : -score) * 64 + square;
      }
      count_ = count;
    }

    Tree& tree_;
    search::Budget& budget_;
    QuickPicker quick_;
    bool sorts_;
    int count_ = -1;
    std::array<int, 64> keys_;
  };

  /// Without `deviations`, nothing is pruned.
  template <class... Args>
  Tree(const Deviations* deviations, const search::Overrides& overrides, Args&&... args)
      : deviations_(deviations), tuning_(overrides), evaluator_(std::forward<Args>(args)...) {}
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  bool is_tuned() const { return deviations_ != nullptr; }

  void set_root(const Board& board) {
    const Discs discs = position_of<Position>(board).discs();
    top_ = stack_.data();
    *top_ = {discs, moves_of(discs)};
    evaluator_.reset(discs);
  }

  HWY_INLINE void make(Move move) {
    assert(move == kPass ? top_->moves == 0 : (top_->moves & bit(move)) != 0);
    assert(top_ < &stack_.back());
    Discs discs = top_->discs;
    if (move == kPass) [[unlikely]] {
      discs = discs.after_pass();
      evaluator_.push_pass();
    } else {
      const Bits flips = flips_of(discs, move);
      discs = discs.after(move, flips);
      evaluator_.push(move, flips);
    }
    const int score = move == top_->picked ? top_->picked_score : search::kUnknown;
    *++top_ = {discs, moves_of(discs), score};
  }

  HWY_INLINE void unmake(Move /*move*/) {
    assert(top_ > stack_.data());
    --top_;
    evaluator_.pop();
  }

  uint64_t hash() const { return zobrist_key(top_->discs); }

  void prefetch_children(const search::Table& table) const {
    for (Bits rest = top_->moves; rest != 0; rest &= rest - 1) {
      const Move square = first_square(rest);
      table.prefetch(zobrist_key(top_->discs.after(square, flips_of(top_->discs, square))));
    }
  }

  HWY_INLINE bool is_quiet() const { return top_->moves != 0; }

  HWY_INLINE int verdict() const {
    return is_quiet() || other_can_move() ? search::kUnknown : E::final_score(top_->discs);
  }

  HWY_INLINE Move forced_move() const {
    return top_->moves == 0 && other_can_move() ? kPass : kNoMove;
  }

  HWY_INLINE int evaluate() {
    if (top_->score != search::kUnknown) return top_->score;
    const auto afresh = [this]() HWY_ATTR { return evaluator_.evaluate(top_->discs); };
    return top_->score = prunes_ ? cached(top_->discs, afresh) : afresh();
  }

  HWY_INLINE int evaluate_after(Move square) {
    const Bits flips = flips_of(top_->discs, square);
    const Discs next = top_->discs.after(square, flips);
    if (!surely_has_move(next) && moves_of(next) == 0) [[unlikely]] {
      return search::kUnknown;
    }
    if (!prunes_) return evaluate_child(square, flips, next);
    return cached(next, [&]() HWY_ATTR { return evaluate_child(square, flips, next); });
  }

  int policy(Move square)
    requires requires(E evaluator) { evaluator.policy(Discs(), square); }
  {
    return evaluator_.policy(top_->discs, square);
  }

  HWY_INLINE QuickPicker quick_moves(Move hint) const { return {top_->moves, hint}; }
  HWY_INLINE Picker moves(Move hint, int depth, search::Budget& budget) {
    return {*this, hint, depth, budget};
  }

  void begin_iteration(int depth, int widening) {
    prunes_ = deviations_ != nullptr && depth >= kLeastPrunedDepth;
    widening_ = widening;
  }

  int widening() const { return widening_; }
  /// A pruned search is better guided by the evaluations, where it sorts by them.
  bool takes_killer(int depth) const { return depth < kSortDepth || !is_tuned(); }

  /// A window among the scores of finished games is pruned too, as a rout would else be searched
  /// in full. No evaluation reaches such a window, so pruning can miss a win but never claim one.
  /// Tuning the margins, with those by parity, lead and depth, gains 17 Elo [4, 29] at 20,000
  /// nodes, and 8 [-3, 19] at 20 ms.
  HWY_INLINE int cut_by_evaluation(int depth, int beta) {
    const int deviation = deviation_at(depth, beta);
    if (deviation == 0) return search::kUnknown;
    const int gain = depth % 2 == 0 ? tuning_["even_gain"] : tuning_["odd_gain"];
    const int excess = evaluate() + deviation * gain / 100 - beta;
    const int margin =
        deviation * (tuning_["static_margin"] + depth * tuning_["static_margin_per_ply"]) / 100;
    if (excess >= margin) return search::likely_bound(beta, excess - margin);
    return excess < -margin ? search::likely_bound(beta, excess + margin) : search::kUnknown;
  }

  HWY_INLINE search::Probe probe(int depth, int beta) {
    const int deviation = depth >= kLeastProbedDepth ? deviation_at(depth, beta) : 0;
    if (deviation == 0) return {};
    const int excess = evaluate() - beta;
    if (100 * std::abs(excess) < deviation * tuning_["probcut_distance"]) return {};
    const int margin =
        deviation *
        std::max(10, tuning_["probcut_margin"] + (depth - 6) * tuning_["probcut_margin_per_ply"]) /
        100;
    // It keeps the parity of the depth, where that leaves it cheap enough.
    const int spared =
        depth < 6 ? 3 : 2 * std::max(2, (depth * (100 - tuning_["probcut_depth"]) + 100) / 200);
    return {depth - spared, excess >= 0 ? beta + margin : beta - margin};
  }

  bool is_final(int /*score*/, int depth) const {
    return depth >= std::popcount(stack_[0].discs.empty());
  }
  search::Score describe(int score) const { return evaluator_.describe(score); }
  search::Score describe_verdict(int score) const {
    search::Score verdict = search::proven_score(top_->discs.margin());
    verdict.shown = describe(score).shown;
    return verdict;
  }

 private:
  /// From this depth on, the moves' evaluations are worth their cost in ordering.
  static constexpr int kSortDepth = 3;
  /// From this depth on, a shallow search is worth its cost in pruning.
  static constexpr int kLeastProbedDepth = 4;
  static constexpr int kPercentPerWidening = 20;

  struct Node {
    Discs discs;
    Bits moves = 0;
    /// Its evaluation, and that after the move that a Picker gave last: pruning asks for both
    /// again.
    int score = search::kUnknown;
    int picked_score = search::kUnknown;
    Move picked = kNoMove;
  };

  /// Not a lambda, which GCC would call and so slow a plain search by a sixth.
  HWY_INLINE int evaluate_child(Move square, Bits flips, Discs next) {
    evaluator_.push(square, flips);
    const int score = evaluator_.evaluate(next);
    evaluator_.pop();
    return score;
  }

  /// Iterations and probes come to a position again and again, so this saves up to a quarter of the
  /// time. A search that prunes nothing does without: it is too shallow to gain, or is not the one
  /// that is played.
  HWY_INLINE int cached(Discs discs, const auto& evaluate) {
    const uint64_t mixed = (discs.own ^ std::rotl(discs.other * 0x9E3779B97F4A7C15, 35));
    return values_.find((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93, evaluate);
  }

  /// 0 where nothing may be pruned. A search that reaches the end of the game stays exact.
  HWY_INLINE int deviation_at(int depth, int beta) const {
    const int empty = std::popcount(top_->discs.empty());
    if (!prunes_ || depth >= empty) return 0;
    const int lead = std::min(std::abs(beta), search::kLogitUnit);
    const int percent = 100 + kPercentPerWidening * widening_ +
                        tuning_["margin_per_lead"] * lead / search::kLogitUnit;
    return (*deviations_)[empty] * percent / 100;
  }

  HWY_NOINLINE bool other_can_move() const { return moves_of(top_->discs.after_pass()) != 0; }

  const Deviations* deviations_;
  Tuning tuning_;
  bool prunes_ = false;
  int widening_ = 0;
  search::ValueCache values_{deviations_ != nullptr ? 15 : 1};
  E evaluator_;
  std::array<Node, kMaxPlies + 1> stack_{};
  Node* top_ = stack_.data();
};

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
