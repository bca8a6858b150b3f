// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_SEARCH_ALPHA_BETA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_SEARCH_ALPHA_BETA_INL_H
#undef FLIPSTONE_SEARCH_ALPHA_BETA_INL_H
#else
#define FLIPSTONE_SEARCH_ALPHA_BETA_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <optional>
#include <utility>

#include "engine/search/tree.h"
#include "engine/search/worker.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::search::HWY_NAMESPACE {

/// Fail-soft negamax alpha-beta with a transposition table and null-window probes.
template <Tree T>
class AlphaBeta final : public Worker, private Cursor {
 public:
  template <class... Args>
  explicit AlphaBeta(Shared& shared, Args&&... args)
      : Worker(shared),
        tree_(std::forward<Args>(args)...),
        table_(shared.table),
        busy_(shared.busy.get()),
        plain_(shared.options.mode == Mode::kPlain) {
    killers_.fill(kNoMove);
  }

  bool is_tuned() const override { return tree_.is_tuned(); }

  void clear() override { killers_.fill(kNoMove); }
  void set_root(const Board& board) override {
    tree_.set_root(board);
    path_.clear();  // An evaluator may have thrown.
  }

  void root_moves(std::vector<Move>& moves) override {
    moves.clear();
    if (tree_.forced_move() == kPass) {
      moves.push_back(kPass);
      return;
    }
    auto picker = tree_.quick_moves(kNoMove);
    for (Move move = picker.next(); move != kNoMove; move = picker.next()) moves.push_back(move);
  }

  int search_move(Move move, int rank, Iteration iteration, int alpha, int beta) override {
    if constexpr (ProbCutTree<T>) tree_.begin_iteration(iteration.depth, iteration.widening);
    const int depth = iteration.depth * T::kPly;
    Step step;
    if constexpr (ReducingTree<T>) step = tree_.root_step(move, {rank, depth, alpha, true});
    if (step.reduction == Step::kSkip) return -kInfinity;
    std::optional<BusyMoves::Mark> mark;
    if (busy_ != nullptr) mark.emplace(*busy_, key_of(tree_.hash(), move, depth));
    return try_move(move, rank, move == kPass ? Step{0} : step, depth, 0, alpha, beta);
  }

  bool is_busy(Move move, int depth) const override {
    return busy_ != nullptr && busy_->has(key_of(tree_.hash(), move, depth * T::kPly));
  }

  void append_line(std::vector<Move>& line) const override {
    line.insert(line.end(), lines_[1].begin(), lines_[1].begin() + lengths_[1]);
  }

  bool is_final(int score, int depth) const override { return tree_.is_final(score, depth); }
  int evaluate() override { return tree_.evaluate(); }
  Score describe(int score) const override { return tree_.describe(score); }
  Cursor& cursor() override { return *this; }

 private:
  void make(Move move) override { tree_.make(move); }
  void unmake(Move move) override { tree_.unmake(move); }
  uint64_t key() const override { return tree_.hash(); }
  bool has_policy() const override { return PolicyTree<T>; }

  double logit(Move move, PolicySource source) override {
    if constexpr (PolicyTree<T>) {
      if (source == PolicySource::kHead)
        return static_cast<double>(tree_.policy(move)) / kLogitUnit;
    }
    return tree_.describe(try_move(move, 0, {}, 1, 0, -kInfinity, kInfinity)).value;
  }

  void expand(Expansion& expansion) override {
    expansion.moves.clear();
    const int verdict = tree_.verdict();
    const Move forced = verdict == kUnknown ? tree_.forced_move() : kNoMove;
    expansion.forced = forced != kNoMove;
    if (expansion.forced) {
      expansion.score = {};
      expansion.moves.push_back({forced});
      return;
    }
    expansion.score =
        verdict != kUnknown ? tree_.describe_verdict(verdict) : tree_.describe(leaf(kInfinity));
    if (expansion.score.margin) return;
    auto moves = tree_.moves(kNoMove, 1, budget);
    for (Move move = moves.next(); move != kNoMove; move = moves.next()) {
      expansion.moves.push_back({move, logit(move, PolicySource::kHead)});
    }
  }

  static constexpr int kMaxPly = 2 * kMaxDepth + 8;
  /// Below this a move is over too soon to be worth leaving to another thread. A selective
  /// tree's leaves are searches of their own, and so take longer.
  static constexpr int kSharedDepth = (SelectiveTree<T> ? 3 : 4) * T::kPly;
  static_assert(kSharedDepth >= T::kTableDepth);

  /// A node's moves lie side by side, so that its thread fetches the others' marks only once.
  static uint64_t key_of(uint64_t node, Move move, int depth) {
    return (node + depth * 0x9E3779B97F4A7C15) ^ static_cast<uint16_t>(move);
  }

  /// The score of one move from a node with `depth` to go.
  HWY_INLINE int try_move(Move move, int rank, Step step, int depth, int ply, int alpha, int beta) {
    if constexpr (OverlappingTree<T>) tree_.prefetch_child(table_, move);
    tree_.make(move);
    budget.count();
    depth -= step.cost;
    int score = 0;
    // A later move is probably worse, and a null window proves that for less. In Reversi, where
    // ProbCut acts on these probes alone, they gain 145 Elo [93, 210] at 4 ms a move.
    bool open = true;
    if (step.reduction > 0 && depth > 0) {
      const int bar = is_proof(alpha) ? alpha : alpha - step.slack;
      score = -search(depth - step.reduction, ply + 1, -bar - 1, -bar);
      open = score > bar;
    }
    if (open && rank > 0 && depth > 1 && beta - alpha > 1) {
      score = -search(depth, ply + 1, -alpha - 1, -alpha);
      open = score > alpha && score < beta;
    }
    if (open) score = -visit(depth, ply + 1, -beta, -alpha);
    tree_.unmake(move);
    return score;
  }

  /// Takes the short ways for the last two plies.
  HWY_INLINE int visit(int depth, int ply, int alpha, int beta) {
    if (SelectiveTree<T> || depth > 1 || !tree_.is_quiet()) return search(depth, ply, alpha, beta);
    if (depth == 1) return search_frontier(ply, alpha, beta);
    lengths_[ply] = 0;
    return tree_.evaluate();
  }

  /// One ply above the leaves, where most of the time goes. Its only hard branch is the cut-off,
  /// so the CPU can work on several leaves at once.
  HWY_NOINLINE int search_frontier(int ply, int alpha, int beta) {
    constexpr int kMoveBits = 9;
    int best = -(kInfinity << kMoveBits);
    auto moves = tree_.quick_moves(killers_[ply]);
    for (Move move = moves.next(); move != kNoMove; move = moves.next()) {
      budget.count();
      int score = -tree_.evaluate_after(move);
      if (score == -kUnknown) [[unlikely]] {
        tree_.make(move);
        score = -search(0, ply + 1, -beta, -alpha);
        tree_.unmake(move);
      }
      best = std::max(best, (score << kMoveBits) + move);
      if (score >= beta || budget.spent()) break;
    }
    killers_[ply] = lines_[ply][0] = static_cast<Move>(best & ((1 << kMoveBits) - 1));
    lengths_[ply] = 1;
    return best >> kMoveBits;
  }

  HWY_NOINLINE int search(int depth, int ply, int alpha, int beta) {
    assert(alpha < beta && ply < kMaxPly);

    // Step 1. The rules come before the depth limit.
    lengths_[ply] = 0;
    if (const int verdict = tree_.verdict(); verdict != kUnknown) return verdict;
    if (budget.spent()) return 0;
    if (ply == kMaxPly - 1) return tree_.evaluate();
    if (const Move forced = tree_.forced_move(); forced != kNoMove) {
      const int score = try_move(forced, 0, {0}, depth, ply, alpha, beta);
      extend_line(ply, forced);
      return score;
    }

    if (depth <= 0) return known_or_leaf(alpha, beta);

    // Step 2. Near the leaves, the evaluation alone may do, and is quicker to get than an entry.
    if constexpr (ProbCutTree<T>) {
      const int guess = beta - alpha == 1 ? tree_.cut_by_evaluation(depth, beta) : kUnknown;
      if (guess != kUnknown) return guess;
    }

    // Step 3. The table may know the answer, or at least a good first move.
    const bool tabled = depth >= T::kTableDepth;
    const uint64_t key = tabled ? tree_.hash() : 0;
    Move hint = killer(ply, depth);
    if (const auto entry = tabled ? table_.find(key) : Table::Entry{}) {
      if (beta - alpha == 1 && answers(entry, depth, beta)) return static_cast<int>(entry.score);
      hint = static_cast<Move>(entry.move);
    }

    // Step 4. A selective tree may judge the node too good or too bad to search.
    if constexpr (SelectiveTree<T>) {
      const int guess = beta - alpha == 1 ? tree_.prune(depth, beta, budget) : kUnknown;
      if (guess != kUnknown) return guess;
    }

    if constexpr (ProbCutTree<T>) {
      const int guess = beta - alpha == 1 ? cut_probably(depth, ply, beta) : kUnknown;
      if (guess != kUnknown) return guess;
    }

    const auto [best, best_move] =
        busy_ != nullptr && depth >= kSharedDepth
            ? share_node(key, hint, depth, ply, alpha, beta)
            : try_moves(hint, trimmed(depth, alpha, beta), ply, alpha, beta);
    if (tabled && !budget.spent()) table_.store(key, worth(depth), alpha, beta, best, best_move);
    return best;
  }

  /// A reduced move often leads where a deeper search has been: 9 Elo [1, 18] at 5,000 nodes.
  HWY_INLINE int known_or_leaf(int alpha, int beta) {
    const auto entry = ProvingTree<T> ? table_.find(tree_.hash()) : Table::Entry{};
    return entry && entry.decides(alpha, beta) ? static_cast<int>(entry.score) : leaf(beta);
  }

  HWY_INLINE int trimmed(int depth, [[maybe_unused]] int alpha, [[maybe_unused]] int beta) {
    if constexpr (ProvingTree<T>) return beta - alpha == 1 ? tree_.trim(depth, beta) : depth;
    return depth;
  }

  static bool is_proof([[maybe_unused]] int score) {
    if constexpr (ProvingTree<T>) return T::is_proof(score);
    return false;
  }

  /// Each step of widening counts as a ply in the table.
  int worth(int depth) const {
    if constexpr (ProbCutTree<T>) return depth + tree_.widening();
    return depth;
  }

  /// Whether an entry stands for a null-window search. A plain search takes no deeper answer, as
  /// that would not be the minimax value at its own depth. A proof holds at any depth, which gains
  /// 7 Elo [-1, 15] at 3,000 nodes.
  HWY_INLINE bool answers(Table::Entry entry, int depth, int beta) const {
    const auto score = static_cast<int>(entry.score);
    const bool proves = is_proof(score) && (score > 0) == (score >= beta);
    return (plain_ ? entry.depth == depth : entry.depth >= worth(depth) || proves) &&
           entry.decides(beta - 1, beta);
  }

  /// A policy that steers the depth is a better guide than a killer.
  Move killer(int ply, [[maybe_unused]] int depth) const {
    if constexpr (ProbCutTree<T>) return tree_.takes_killer(depth) ? killers_[ply] : kNoMove;
    return PolicyTree<T> && ReducingTree<T> ? kNoMove : killers_[ply];
  }

  /// Returns the bound that the tree's probe makes likely, or kUnknown.
  HWY_INLINE int cut_probably(int depth, int ply, int beta) {
    const Probe probe = tree_.probe(depth, beta);
    if (probe.depth == 0) return kUnknown;
    const bool expects_high = probe.bound > beta;
    const int excess = search(probe.depth, ply, probe.bound - 1, probe.bound) - probe.bound;
    if ((excess >= 0) == expects_high) return likely_bound(beta, excess);
    lengths_[ply] = 0;
    return kUnknown;
  }

  HWY_INLINE int leaf([[maybe_unused]] int beta) {
    if constexpr (SelectiveTree<T>) return tree_.leaf(beta, budget);
    return tree_.evaluate();
  }

  /// Tries the moves until one refutes the line that led here.
  HWY_INLINE std::pair<int, Move> try_moves(Move hint, int depth, int ply, int alpha, int beta) {
    int best = -kInfinity;
    Move best_move = kNoMove;
    if constexpr (PrefetchingTree<T>) {
      if (depth > T::kTableDepth) tree_.prefetch_children(table_);
    }
    auto moves = tree_.moves(hint, depth, budget);
    int rank = 0;
    for (Move move = moves.next(); move != kNoMove; move = moves.next(), ++rank) {
      Step step;
      if constexpr (ReducingTree<T>) {
        step = tree_.step(moves, {rank, depth, best, beta - alpha > 1});
        if (step.reduction == Step::kSkip) break;
      }
      const int score = try_move(move, rank, step, depth, ply, std::max(alpha, best), beta);
      if (budget.spent()) return {0, kNoMove};
      if (score <= best) continue;
      best = score;
      best_move = move;
      if (score >= beta) {
        killers_[ply] = move;
        break;
      }
      if (score > alpha) extend_line(ply, move);
    }

    return {best, best_move};
  }

  /// Whether another thread has answered a node above this one. This thread then unwinds to there.
  bool is_overtaken() {
    if (budget.spent()) return true;
    for (SharedNode& node : path_) {
      const auto entry = table_.find(node.key);
      if (!entry || !answers(entry, node.depth, node.beta)) continue;
      node.answer = entry;
      budget.pause();
      return true;
    }
    return false;
  }

  /// try_moves() beside other threads, any of which may get the answer first.
  HWY_NOINLINE std::pair<int, Move> share_node(uint64_t key, Move hint, int depth, int ply,
                                               int alpha, int beta) {
    if (beta - alpha > 1) return share_moves(key, hint, depth, ply, alpha, beta);
    path_.push_back({key, depth, beta});
    const auto own = share_moves(key, hint, trimmed(depth, alpha, beta), ply, alpha, beta);
    const Table::Entry answer = path_.back().answer;
    path_.pop_back();
    if (!answer) return own;
    budget.resume();
    return {static_cast<int>(answer.score), static_cast<Move>(answer.move)};
  }

  /// All threads search the first move, and then each takes those that no other is at. It comes
  /// back to the rest, to find them in the table or to help with them.
  HWY_NOINLINE std::pair<int, Move> share_moves(uint64_t key, Move hint, int depth, int ply,
                                                int alpha, int beta) {
    struct Try {
      Move move;
      int rank;
      Step step;
    };
    int best = -kInfinity;
    Move best_move = kNoMove;
    const auto ends_node = [&](const Try& next) {
      if (is_overtaken()) return true;
      const BusyMoves::Mark mark(*busy_, key_of(key, next.move, depth));
      const int score =
          try_move(next.move, next.rank, next.step, depth, ply, std::max(alpha, best), beta);
      if (budget.spent()) return true;
      if (score <= best) return false;
      best = score;
      best_move = next.move;
      if (score >= beta) killers_[ply] = next.move;
      if (score > alpha && score < beta) extend_line(ply, next.move);
      return score >= beta;
    };

    if constexpr (PrefetchingTree<T>) tree_.prefetch_children(table_);
    const auto is_taken = [&](const Try& next) {
      return busy_->has(key_of(key, next.move, depth));
    };
    std::vector<Try> left;
    size_t done = 0;
    auto moves = tree_.moves(hint, depth, budget);
    for (Try next{moves.next(), 0, {}}; next.move != kNoMove;
         next.move = moves.next(), ++next.rank) {
      if constexpr (ReducingTree<T>) {
        next.step = tree_.step(moves, {next.rank, depth, best, beta - alpha > 1});
        if (next.step.reduction == Step::kSkip) break;
      }
      if (next.rank > 0 && is_taken(next)) {
        left.push_back(next);
      } else if (ends_node(next)) {
        return {best, best_move};
      }
      // A move that the other thread is done with may have raised alpha.
      while (beta - alpha > 1 && done < left.size() && !is_taken(left[done])) {
        if (ends_node(left[done++])) return {best, best_move};
      }
    }
    while (done < left.size() && !ends_node(left[done])) ++done;
    return {best, best_move};
  }

  void extend_line(int ply, Move move) {
    lines_[ply][0] = move;
    for (int i = 0; i < lengths_[ply + 1]; ++i) lines_[ply][i + 1] = lines_[ply + 1][i];
    lengths_[ply] = lengths_[ply + 1] + 1;
  }

  struct SharedNode {
    uint64_t key;
    int depth;
    int beta;
    Table::Entry answer{};
  };

  T tree_;
  Table& table_;
  BusyMoves* busy_;
  /// The null-window nodes above this one that other threads may be in too.
  std::vector<SharedNode> path_;

  bool plain_;
  /// For each ply, the move that last refuted a line there.
  std::array<Move, kMaxPly> killers_{};
  /// For each ply, the best line from there.
  std::array<std::array<Move, kMaxPly>, kMaxPly> lines_{};
  std::array<int, kMaxPly> lengths_{};
};

}  // namespace flipstone::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
