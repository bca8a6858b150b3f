#include "engine/reversi/game.h"

#include <cmath>

#include "base/io/text.h"
#include "engine/reversi/network_evaluator.h"
#include "engine/reversi/parameters.h"
#include "engine/reversi/position.h"
#include "engine/reversi/weight_table.h"
#include "engine/search/engine.h"

namespace flipstone::reversi {
namespace {

std::vector<int> weight_table() {
  std::vector<int> weights(64);
  for (int square = 0; square < 64; ++square) weights[square] = square_points(bit(square));
  return weights;
}

class Reversi final : public Game {
 public:
  Reversi()
      : Game({"reversi", 8, "standard"},
             {.baseline_depth = 5,
              .moves_to_plan_for = 24,
              .protocols = {"gtp", "nboard"},
              .margin_scale = kMarginScale,
              .exact = 8,
              .blends = true,
              .model = "reversi-pattern",
              .parameters = kParameters,
              .parameters_version = 5,
              .cell_weights = weight_table()},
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
    search::Engine engine(baseline(), {.limits = {.depth = 4}, .max_bytes = 0});
    const double points =
        engine.search(*board, {.depth = 3}).score.shown + engine.search(*board).score.shown;
    if (std::abs(points / 2) > kEvenPoints) moves.clear();
    return moves;
  }

  std::shared_ptr<const search::Evaluator> baseline() const override {
    return std::make_shared<search::Evaluator>(make_baseline());
  }
};

}  // namespace

std::shared_ptr<const Game> make_game(const GameVariant& variant) {
  if (variant.size != 0 && variant.size != 8) {
    throw Error("the size of a reversi board is 8, not {}", variant.size);
  }
  if (!variant.rule.empty() && io::lower_case(variant.rule) != "standard") {
    throw Error("the only rule of reversi is standard, not {}", io::quote(variant.rule));
  }
  return std::make_shared<Reversi>();
}

}  // namespace flipstone::reversi
