// Highway includes this header once per instruction set.
#if defined(FLIPSTONE_REVERSI_JUDGES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLIPSTONE_REVERSI_JUDGES_INL_H
#undef FLIPSTONE_REVERSI_JUDGES_INL_H
#else
#define FLIPSTONE_REVERSI_JUDGES_INL_H
#endif

#include <hwy/highway.h>

#include <cstdlib>

#include "engine/network/flat-inl.h"
#include "engine/reversi/tree-inl.h"
#include "engine/reversi/weight_table.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

/// The baseline: square weights and mobility.
class TableJudge {
 public:
  void reset(Discs /*discs*/) {}
  void push(Move /*square*/, Bits /*flips*/) {}
  void push_pass() {}
  void pop() {}

  static HWY_INLINE int evaluate(Discs discs) {
    const int mobility =
        std::popcount(moves_of(discs)) - std::popcount(moves_of(discs.after_pass()));
    return square_points(discs.own) - square_points(discs.other) + kMobilityPoints * mobility;
  }

  static int final_score(Discs discs) { return kDiscPoints * discs.lead(); }

  static search::Score describe(int points) {
    return {portable_tanh(points / 100.0), static_cast<double>(points)};
  }

  static search::Score describe_margin(int margin) {
    return {search::proven_score(margin).value, static_cast<double>(kDiscPoints * margin), margin};
  }
};

/// The raw scores of a network: any win outranks any logit, and a wider win a narrower one.
struct LogitScores {
  static int final_score(Discs discs) {
    const int margin = discs.margin();
    return margin == 0 ? 0 : (margin > 0 ? margin + search::kMaxLogit : margin - search::kMaxLogit);
  }

  static search::Score describe(int score) {
    if (std::abs(score) <= search::kMaxLogit) return search::logit_score(score);
    return search::proven_score(score > 0 ? score - search::kMaxLogit : score + search::kMaxLogit);
  }

  static search::Score describe_margin(int margin) { return search::proven_score(margin); }
};

template <bool kOneBlock>
class FlatJudge : public LogitScores {
 public:
  explicit FlatJudge(const network::FlatNetwork& network) : sums_(network, kMaxPlies) {}

  void reset(Discs discs) {
    sums_.reset();
    sums_.add_stones(0, discs.own, 1);
    sums_.add_stones(0, discs.other, -1);
  }

  HWY_INLINE void push(Move square, Bits flips) { sums_.push(square, flips); }
  void push_pass() { sums_.push_pass(); }
  HWY_INLINE void pop() { sums_.pop(); }
  HWY_INLINE int evaluate(Discs /*discs*/) { return sums_.evaluate(); }

 private:
  network::HWY_NAMESPACE::FlatAccumulator<kOneBlock> sums_;
};

/// A network's value mixed with the baseline's. Its raw scores are values, not logits.
template <Judge Network>
class BlendJudge : public Network {
 public:
  BlendJudge(const auto& network, double share) : Network(network), share_(share) {}

  int evaluate(Discs discs) {
    const double value = search::logit_score(Network::evaluate(discs)).value;
    const double table = TableJudge::describe(TableJudge::evaluate(discs)).value;
    return static_cast<int>(search::kMaxLogit * ((1 - share_) * value + share_ * table));
  }

  static search::Score describe(int score) {
    const double value = static_cast<double>(score) / search::kMaxLogit;
    return std::abs(value) <= 1 ? search::Score{value, value} : LogitScores::describe(score);
  }

 private:
  double share_;
};

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
