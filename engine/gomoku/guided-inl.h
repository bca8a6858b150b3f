// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_GOMOKU_GUIDED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_GOMOKU_GUIDED_INL_H
#undef FLIPSTONE_GOMOKU_GUIDED_INL_H
#else
#define FLIPSTONE_GOMOKU_GUIDED_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "engine/gomoku/leader_cache.h"
#include "engine/gomoku/parameters.h"
#include "engine/gomoku/ranked_moves-inl.h"
#include "engine/gomoku/tactics-inl.h"
#include "engine/search/options.h"
#include "engine/search/value_cache.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::gomoku::HWY_NAMESPACE {

/// The tactics, under a network whose policy decides how deep each move is searched. A line of
/// obvious moves takes little depth, so a run of threats is followed far past the others.
template <IncrementalEvaluator E>
class GuidedTree : public TacticalTree<E> {
  using Base = TacticalTree<E>;
  using Base::board_;
  using Base::side_;

 public:
  static constexpr int kPly = 64;

  /// A node's moves in the order of their logits, after the hint.
  class Picker {
   public:
    HWY_INLINE Picker(GuidedTree& tree, Move hint)
        : tree_(tree), hint_(tree.is_candidate(hint, tree.must_defend()) ? hint : kNoMove) {
      leaders_ = tree.leaders_.find(tree.hash(), [this]() HWY_ATTR {
        Leaders leaders;
        int key = RankedMoves::kAboveAll;
        for (int& each : leaders.keys) key = each = best_below(key);
        leaders.doubt = all_.doubt(leaders.keys[0]);
        return leaders;
      });
    }

    HWY_INLINE Move next() {
      if (hint_ != kNoMove && !std::exchange(hint_given_, true)) return hint_;
      do {
        key_ = passed_ < leaders_.keys.size() ? leaders_.keys[passed_++] : best_below(key_);
      } while (key_ != 0 && RankedMoves::move_of(key_) == hint_);
      return RankedMoves::move_of(key_);
    }

    int doubt() const { return leaders_.doubt; }
    /// The last move other than the hint, and its gap.
    Move last() const { return RankedMoves::move_of(key_); }
    int gap() const { return RankedMoves::gap(leaders_.keys[0], key_); }

   private:
    HWY_INLINE int best_below(int key) {
      if (all_.empty()) tree_.rank(all_, tree_.must_defend());
      return all_.best_below(key);
    }

    GuidedTree& tree_;
    Move hint_;
    bool hint_given_ = false;
    Leaders leaders_;
    size_t passed_ = 0;
    int key_ = 0;
    RankedMoves all_;
  };

  GuidedTree(const search::Options& options, Rules rules, const auto&... args)
      : Base(rules, args...),
        tuning_(options.parameters),
        is_tuned_(options.mode == search::Mode::kFull),
        values_(cache_bits(options.limits)),
        leaders_(cache_bits(options.limits) - 2) {}

  bool is_tuned() const { return is_tuned_; }

  void set_root(const Board& board) {
    Base::set_root(board);
    root_top_ = 0;
  }

  void prefetch_child(const search::Table& table, Move move) const {
    const uint64_t hash = this->hash_after(move);
    table.prefetch(hash);
    values_.prefetch(hash);
    leaders_.prefetch(hash);
  }

  /// A position that comes again is spared the network's updates.
  int evaluate() {
    return values_.find(this->hash(), [this]() HWY_ATTR { return Base::evaluate(); });
  }

  Picker moves(Move hint, int /*depth*/, search::Budget& /*budget*/) { return {*this, hint}; }

  int leaf(int beta, search::Budget& budget) { return this->try_fours(evaluate(), beta, budget); }

  static bool is_proof(int score) { return is_proven(score); }

  /// Pruning futile nodes gains 43 Elo [28, 58] at 4 ms a move. Such a node is trusted only halfway
  /// from the window to its evaluation, which gains 13 [4, 22] at 3,000 nodes.
  int prune(int depth, int beta, search::Budget& budget) {
    if (is_proven(beta)) return search::kUnknown;
    const int score = evaluate();
    const auto margin = [&](int base, int per_ply) {
      return (base * kPly + per_ply * depth) * (search::kLogitUnit / kPly) / 100;
    };
    if (score - margin(tuning_["margin_above"], tuning_["margin_above_per_ply"]) >= beta &&
        !this->is_threatened())
      return std::midpoint(score, beta);
    if (score + margin(tuning_["margin_below"], tuning_["margin_below_per_ply"]) < beta)
      return this->try_fours(std::midpoint(score, beta), beta, budget);
    return search::kUnknown;
  }

  /// A node that is ahead needs less depth: 25 Elo [12, 38] over the reverse, at 16,000 nodes.
  int trim(int depth, int beta) {
    const int lead = is_proven(beta) ? 0 : std::max(0, evaluate() - beta);
    return std::max(1, depth - tuning_["lead_reduction"] * lead / search::kLogitUnit);
  }

  search::Step step(const Picker& moves, search::Turn turn) const {
    // A sure policy makes a move cheaper. Its gain is unproven: -2 Elo [-33, 28] at 5,000 nodes.
    const int cost =
        tuning_["move_cost"] + tuning_["doubt_cost"] * moves.doubt() / RankedMoves::kUnit;
    const int share = turn.is_principal ? tuning_["principal_share"] : 100;
    return reduced(cost, moves.last(), moves.gap(), turn, share);
  }

  search::Step root_step(Move move, search::Turn turn) {
    if (root_top_ == 0) {
      RankedMoves all;
      rank(all, false);
      root_top_ = all.best_below(RankedMoves::kAboveAll);
    }
    const int gap = RankedMoves::gap(root_top_, RankedMoves::key_of(move, this->policy(move)));
    return reduced(kPly, move, std::max(0, gap), turn, tuning_["root_share"]);
  }

 private:
  static constexpr int kMostSlackGap = 8 * RankedMoves::kUnit;

  /// Caches that hold a few moves' nodes make a search of 30,000 nodes 7 % faster. A short one
  /// keeps them in the CPU's.
  static int cache_bits(const search::Limits& limits) {
    int bits = 18;
    if (limits.nodes > 0) bits = std::min<int>(bits, std::bit_width(limits.nodes) + 3);
    if (limits.ms > 0)
      bits = std::min<int>(bits, std::bit_width(static_cast<unsigned>(limits.ms)) + 12);
    if (limits.depth > 0) bits = std::min(bits, limits.depth + 6);
    return std::max(bits, 15);
  }

  HWY_NOINLINE void rank(RankedMoves& moves, bool defences_only) {
    std::array<Move, kMaxCells> cells;
    const size_t count = this->list_candidates(cells.data(), defences_only);
    const E& network = this->policy_head();
    moves.assign({cells.data(), count},
                 [&](Move cell) HWY_ATTR { return network.policy(side_, cell); });
  }

  /// Pruning late moves gains 65 Elo [40, 92] at 4 ms a move. Reducing unlikely moves half as much
  /// again gained 47 [14, 80] at 5,000 nodes.
  search::Step reduced(int cost, Move move, int gap, search::Turn turn, int share) const {
    if (turn.rank == 0) return {cost};
    // One threat or defence that the policy overlooks decides a game. Relief for the defences gains
    // 14 Elo [6, 22] at 3,000 nodes, and more of it for the threes 10 [2, 18] at 5,000.
    const bool is_forcing = this->is_threatened() || board_.is_threat(side_, move);
    const int plain =
        std::max(0, tuning_["policy_reduction"] * gap / RankedMoves::kUnit +
                        tuning_["late_reduction"] * search::log2_sixteenths(turn.rank + 1) / 16 -
                        (is_forcing ? tuning_["threat_relief"] : 0));
    const int growth =
        100 + tuning_["depth_growth"] * search::log2_sixteenths(1 + turn.depth / kPly) / 16;
    const int reduction = plain * growth / 100 * share / 100;
    // A shallow search underrates an unlikely move: 11 Elo [6, 16] at 12,000 nodes.
    const int slack = tuning_["surprise_slack"] * std::min(gap, kMostSlackGap) *
                      (search::kLogitUnit / RankedMoves::kUnit) / 1000;
    // Until a move is found that does not lose, every one gets its chance.
    const bool skips =
        turn.best > -kLeastWin && plain * share / 100 > turn.depth + tuning_["skip_beyond"];
    return {cost, skips ? search::Step::kSkip : reduction, slack};
  }

  Tuning tuning_;
  bool is_tuned_;
  /// The key of the root's likeliest move, or 0 until it is needed.
  int root_top_ = 0;
  search::ValueCache values_;
  LeaderCache leaders_;
};

}  // namespace flipstone::gomoku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
