#include "engine/reversi/game.h"
#include "engine/reversi/network_evaluator.h"
#include "engine/reversi/patterns.h"

#include <cmath>

#include "engine/reversi/evaluators.h"
#include "engine/reversi/position.h"
#include "engine/search/searcher.h"
#include "io/text.h"

namespace flipstone::reversi {
namespace {

class Reversi final : public Game {
 public:
  Reversi()
      : Game({"reversi", 8, "standard"},
             {.baseline_depth = 5,
              .protocols = {"gtp", "nboard"},
              .architectures = {"flat", "patterns"},
              .margin_scale = kMarginScale,
              .exact = 8,
              .blends = true,
              .model = "reversi-pattern"},
             square_symmetries(8)) {}

  std::unique_ptr<Board> start() const override {
    return std::make_unique<BoardOf<Position>>(Position());
  }

  std::unique_ptr<Board> set_up(std::span<const Cell> cells, Color to_move) const override {
    Discs discs;
    for (int square = 0; square < 64; ++square) {
      if (cells[square] != 0) (cells[square] > 0 ? discs.own : discs.other) |= bit(square);
    }
    return std::make_unique<BoardOf<Position>>(Position(discs, to_move));
  }

  Move exploring_move(const Board& board, Random& random) const override {
    return random.pick(board.legal_moves());
  }

  std::vector<Move> try_balanced_opening(Random& random) const override {
    const auto board = start();
    std::vector<Move> moves(random.between(8, 10));
    for (Move& move : moves) {
      move = exploring_move(*board, random);
      board->play(move);
      if (board->over()) return {};
    }
    // The side that moves last in a search looks better, so an odd and an even depth are averaged.
    constexpr double kEvenPoints = 6;
    search::Searcher judge(baseline(), {.limits = {.depth = 4}, .max_bytes = 0});
    const double points =
        judge.search(*board, {.depth = 3}).score.shown + judge.search(*board).score.shown;
    if (std::abs(points / 2) > kEvenPoints) moves.clear();
    return moves;
  }

  std::shared_ptr<const search::Evaluator> baseline() const override { return make_baseline(); }

  std::shared_ptr<const search::Evaluator> evaluator(const network::Model& model) const override {
    const size_t kind = at_place("architecture", [&] {
      return io::parse_choice(model.architecture, defaults().architectures);
    });
    return kind == 0 ? make_flat_network(model) : make_pattern_network(model);
  }

  const PatternFeatures* pattern_features() const override { return &reversi::pattern_features(); }
};

}  // namespace

std::shared_ptr<const Game> make_game(const Variant& variant) {
  if (variant.size != 0 && variant.size != 8) {
    throw Error("the size of a reversi board is 8, not {}", variant.size);
  }
  if (!variant.rule.empty() && io::lower_case(variant.rule) != "standard") {
    throw Error("the only rule of reversi is standard, not {}", io::quote(variant.rule));
  }
  return std::make_shared<Reversi>();
}

}  // namespace flipstone::reversi
