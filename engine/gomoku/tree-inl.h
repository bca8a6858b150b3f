// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_GOMOKU_TREE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_GOMOKU_TREE_INL_H
#undef FLIPSTONE_GOMOKU_TREE_INL_H
#else
#define FLIPSTONE_GOMOKU_TREE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdlib>
#include <utility>

#include "engine/core/random.h"
#include "engine/gomoku/threats.h"
#include "engine/search/tree.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::gomoku::HWY_NAMESPACE {

/// An evaluator that follows the moves of a search. Each side's stones are pushed in its turn.
template <class E>
concept IncrementalEvaluator =
    requires(E evaluator, const Position& position, Move cell, Color color, int score) {
      /// Whether it has prepare_policy(color), and after that policy(color, cell), the logit of a
      /// move.
      { E::kHasPolicy } -> std::convertible_to<bool>;
      /// A raw score that is about as good as a value of tanh(1).
      { E::kUnit } -> std::convertible_to<int>;
      evaluator.reset(position);
      evaluator.push(cell, color);
      evaluator.pop(cell, color);
      { evaluator.evaluate(color) } -> std::same_as<int>;
      { E::describe(score) } -> std::same_as<search::Score>;
    };

template <class Place>
void for_each_stone(const Position& position, const Place& place) {
  for (int cell = 0; cell < position.rules().cell_count(); ++cell) {
    if (position.stone(cell) == 0) continue;
    place(static_cast<Move>(cell), position.stone(cell) > 0 ? Color::kBlack : Color::kWhite);
  }
}

/// A win is worth this less the stones on the board at its end. That prefers the quicker win, and
/// needs no adjusting when the table hands it to another ply.
inline constexpr int kWin = 100'000 + static_cast<int>(kMaxCells);
inline constexpr int kLeastWin = kWin - static_cast<int>(kMaxCells) - 8;

constexpr bool is_proven(int score) { return score >= kLeastWin || score <= -kLeastWin; }

/// Gomoku as a search::Tree that tries every cell within two of a stone.
template <IncrementalEvaluator E>
class Tree {
 public:
  static constexpr int kPly = 1;
  static constexpr int kTableDepth = 2;

  /// Gives the hint before it lists anything, as the hint is often enough.
  class Picker {
   public:
    Picker(Tree& tree, Move hint, bool defences_only)
        : tree_(tree),
          hint_(tree.is_candidate(hint, defences_only) ? hint : kNoMove),
          defences_only_(defences_only) {}

    Move next() {
      if (hint_ != kNoMove && !std::exchange(hint_given_, true)) return hint_;
      if (count_ < 0) list();
      if (count_ == 0) return kNoMove;
      // Once this many have failed, the order of the rest is not worth finding.
      constexpr int kSorted = 24;
      int* best = &keys_[count_ - 1];
      if (given_++ < kSorted) {
        for (int i = 0; i < count_; ++i) best = keys_[i] > *best ? &keys_[i] : best;
      }
      return static_cast<Move>(std::exchange(*best, keys_[--count_]) & 511);
    }

   private:
    void list() {
      std::array<Move, kMaxCells> cells;
      const int listed = tree_.list_candidates(cells.data(), defences_only_);
      if constexpr (E::kHasPolicy) tree_.policy_head();
      int count = 0;
      for (int i = 0; i < listed; ++i) {
        keys_[count] = tree_.order_key(cells[i]) * 512 + cells[i];
        count += cells[i] != hint_ ? 1 : 0;
      }
      count_ = count;
    }

    Tree& tree_;
    Move hint_;
    bool defences_only_;
    bool hint_given_ = false;
    int given_ = 0;
    int count_ = -1;
    std::array<int, kMaxCells> keys_;
  };

  template <class... Args>
  explicit Tree(Rules rules, const Args&... args)
      : rules_(rules), board_(rules), near_(rules), evaluator_(rules, args...) {}

  bool is_tuned() const { return false; }

  void set_root(const Board& board) {
    const auto& position = position_of<Position>(board);
    if (!advance_to(position)) rebuild(position);
    assert(stones() == position.stone_count() && side_ == position.to_move());
    root_ = position;
    margin_ = position.margin();
  }

  void make(Move move) {
    assert(move >= 0 && move < rules_.cell_count());
    margin_ = (board_.threats(side_, move) & kMakesFive) != 0 ? -1 : 0;
    board_.place(move, side_);
    path_[ply_++] = move;
    change_turn(move, side_);
  }

  void unmake(Move move) {
    assert(ply_ > 0 && path_[ply_ - 1] == move && evaluated_ <= ply_);
    change_turn(move, opposite(side_));
    if (evaluated_ == ply_--) evaluator_.pop(path_[--evaluated_], side_);
    board_.remove(move, side_);
    margin_ = 0;
  }

  uint64_t hash() const { return hash_; }
  uint64_t hash_after(Move move) const { return hash_ ^ turn_key(move, side_); }
  bool is_quiet() const {
    return margin_ == 0 && stones() < rules_.cell_count() &&
           (!rules_.renju || board_.first_allowed(side_) != kNoMove);
  }
  int verdict() const { return is_quiet() ? search::kUnknown : margin_ * win_in(0); }
  Move forced_move() const { return kNoMove; }

  int evaluate() {
    catch_up();
    return evaluator_.evaluate(side_);
  }

  HWY_INLINE int evaluate_after(Move move) {
    // Under Renju any move may take black's last allowed cell.
    if ((board_.threats(side_, move) & kMakesFive) != 0 || stones() + 1 == rules_.cell_count() ||
        rules_.renju)
      return search::kUnknown;
    catch_up();
    evaluator_.push(move, side_);
    const int score = evaluator_.evaluate(opposite(side_));
    evaluator_.pop(move, side_);
    return score;
  }

  int policy(Move move)
    requires E::kHasPolicy
  {
    return policy_head().policy(side_, move);
  }

  Picker quick_moves(Move hint) { return {*this, hint, false}; }
  Picker moves(Move hint, int /*depth*/, search::Budget& /*budget*/) { return quick_moves(hint); }

  bool is_final(int score, int depth) const {
    return root_.stone_count() + depth >= std::min(rules_.cell_count(), kWin - std::abs(score));
  }

  search::Score describe(int score) const {
    if (!is_proven(score)) return E::describe(score);
    search::Score won = search::proven_score(score > 0 ? 1 : -1);
    won.plies = kWin - std::abs(score) - stones();
    if (E::kUnit != search::kLogitUnit)
      won.shown = won.value * (kWin - static_cast<int>(kMaxCells) - *won.plies);
    return won;
  }

  search::Score describe_verdict(int score) const {
    return score == 0 ? search::proven_score(0) : describe(score);
  }

 protected:
  int stones() const { return built_stones_ + ply_; }
  int win_in(int plies) const { return kWin - stones() - plies; }

  bool is_candidate(Move cell, bool defences_only) const {
    return cell >= 0 && (defences_only ? is_defence(cell) : near_.contains(cell)) &&
           !board_.is_forbidden(side_, cell);
  }

  /// Writes the moves that are worth a try, and returns their number, which is never 0.
  HWY_INLINE int list_candidates(Move* cells, bool defences_only) const {
    Move* end = cells + near_.list(cells);
    if (defences_only)
      end = std::remove_if(cells, end, [&](Move cell) { return !is_defence(cell); });
    if (!rules_.renju) return static_cast<int>(end - cells);
    end = std::remove_if(cells, end, [&](Move cell) { return board_.is_forbidden(side_, cell); });
    if (end == cells) *end++ = board_.first_allowed(side_);
    return static_cast<int>(end - cells);
  }

  /// The evaluator, ready to give the logits of the side to move.
  const E& policy_head() {
    catch_up();
    evaluator_.prepare_policy(side_);
    return evaluator_;
  }

  Rules rules_;
  ThreatBoard board_;
  Color side_ = Color::kBlack;

 private:
  static uint64_t key(Move cell, Color color) {
    return Random(2 * cell + static_cast<int>(color)).next();
  }
  static uint64_t turn_key(Move move, Color mover) {
    return key(move, mover) ^ key(kPass, Color::kWhite);
  }

  /// In a game, each root is a move or two on from the last, and far cheaper to reach than to
  /// build.
  bool advance_to(const Position& position) {
    const int added = position.stone_count() - stones();
    if (stones() == 0 || added < 0 || added > 2 || (position.to_move() == side_) != (added != 1))
      return false;
    std::array<Move, 2> moves = {kNoMove, kNoMove};
    for (int cell = 0; cell < rules_.cell_count(); ++cell) {
      if (position.stone(cell) == root_.stone(cell)) continue;
      if (root_.stone(cell) != 0) return false;
      moves[(position.stone(cell) > 0) == (side_ == Color::kBlack) ? 0 : 1] =
          static_cast<Move>(cell);
    }
    if (std::ranges::count(std::span(moves).first(added), kNoMove) > 0) return false;
    for (int i = 0; i < added; ++i) make(moves[i]);
    return true;
  }

  void rebuild(const Position& position) {
    board_.clear();
    near_.clear();
    side_ = position.to_move();
    hash_ = side_ == Color::kBlack ? 0 : key(kPass, side_);
    for_each_stone(position, [&](Move cell, Color color) {
      board_.place(cell, color);
      near_.toggle(cell);
      hash_ ^= key(cell, color);
    });
    evaluator_.reset(position);
    built_stones_ = position.stone_count();
    ply_ = evaluated_ = 0;
  }

  void change_turn(Move move, Color mover) {
    near_.toggle(move);
    hash_ ^= turn_key(move, mover);
    side_ = opposite(side_);
  }

  /// The evaluator hears of a move only when it is asked, since tactics settle many nodes without
  /// it.
  void catch_up() {
    for (; evaluated_ < ply_; ++evaluated_)
      evaluator_.push(path_[evaluated_], (ply_ - evaluated_) % 2 == 0 ? side_ : opposite(side_));
  }

  /// Against the threat of an open four, only a four of one's own helps, or a cell with which
  /// the other side could make one.
  bool is_defence(Move cell) const {
    return ((board_.threats(side_, cell) | board_.threats(opposite(side_), cell)) & kMakesFour) !=
           0;
  }

  HWY_INLINE int order_key(Move cell) const {
    constexpr int kUrgent = 1 << 19;
    const int urgency = static_cast<int>(2 * (board_.threats(side_, cell) & kMakesFive) +
                                         (board_.threats(opposite(side_), cell) & kMakesFive));
    if constexpr (E::kHasPolicy) {
      return 2 * kUrgent * urgency +
             std::clamp(evaluator_.policy(side_, cell), 1 - kUrgent, kUrgent - 1);
    } else {
      return 2 * kUrgent * urgency + 3 * board_.promise(side_, cell) +
             2 * board_.promise(opposite(side_), cell);
    }
  }

  Neighbourhood near_;
  E evaluator_;
  uint64_t hash_ = 0;
  Position root_{rules_};
  /// The stones of the position that the path starts from.
  int built_stones_ = 0;
  /// +1 or -1 once the side to move has won or lost.
  int margin_ = 0;
  std::array<Move, kMaxCells> path_{};
  int ply_ = 0;
  /// How much of the path the evaluator has heard of.
  int evaluated_ = 0;
};

}  // namespace flipstone::gomoku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
