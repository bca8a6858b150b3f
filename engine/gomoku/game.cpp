#include "engine/gomoku/game.h"

#include <cmath>

#include "base/io/text.h"
#include "engine/gomoku/parameters.h"
#include "engine/gomoku/threats.h"

namespace flipstone::gomoku {
namespace {

/// Weighs the shapes that each side could make with one stone. The weights are a least-squares
/// fit, in thousandths of a logit, to the searched values of random openings.
bool is_even(const ThreatBoard& threats, const Board& board) {
  constexpr int kTempo = 110;
  constexpr int kDecisive = 10'000;
  constexpr int kTolerance = 150;
  constexpr std::array<int, 8> kOwn = {0, 0, 26, 43, 150, kDecisive, kDecisive, kDecisive};
  constexpr std::array<int, 8> kOther = {0, 0, 16, 35, 106, kDecisive, kDecisive, kDecisive};
  int own = kTempo;
  int other = 0;
  for (const Move cell : board.legal_moves()) {
    for (size_t direction = 0; direction < 4; ++direction) {
      own += kOwn[threats.shape(board.to_move(), cell, direction)];
      other += kOther[threats.shape(opposite(board.to_move()), cell, direction)];
    }
  }
  return own < kDecisive && std::abs(own - other) <= kTolerance;
}

SimplePlayer greedy_player(int size) {
  return [windows = five_windows(size)](const Board& board) {
    return greedy_move(position_of<Position>(board), windows);
  };
}

std::vector<std::string> rule_names() { return {"freestyle", "standard", "renju"}; }

class Gomoku final : public Game {
 public:
  explicit Gomoku(Rules rules)
      : Game({"gomoku", rules.size, rule_names()[rules.renju ? 2 : (rules.exactly_five ? 1 : 0)]},
             {.baseline_depth = 4,
              // Games tend to be decided long before the board is full.
              .moves_to_plan_for = 12,
              .protocols = {"gomocup"},
              .model = "gomoku",
              .simple_players = {{"greedy", greedy_player(rules.size)}},
              .parameters = kParameters,
              .parameters_version = 2},
             square_symmetries(rules.size)),
        rules_(rules) {}

  std::unique_ptr<Board> start() const override {
    return std::make_unique<BoardOf<Position>>(Position(rules_));
  }

  std::unique_ptr<Board> set_up(std::span<const Cell> cells, Color to_move) const override {
    return std::make_unique<BoardOf<Position>>(Position(rules_, cells, to_move));
  }

  bool has_forbidden_moves() const override { return rules_.renju; }

  std::vector<Move> forbidden_moves(const Board& board) const override {
    std::vector<Move> cells;
    for (int cell = 0; cell < rules_.cell_count() && board.margin() == 0; ++cell) {
      if (position_of<Position>(board).is_forbidden(static_cast<Move>(cell)))
        cells.push_back(static_cast<Move>(cell));
    }
    return cells;
  }

  std::vector<Move> winning_cells(const Board& board) const override {
    const auto& position = position_of<Position>(board);
    std::vector<Move> cells;
    for (int cell = 0; cell < rules_.cell_count(); ++cell) {
      if (position.stone(cell) != 0 && position.is_in_five(cell))
        cells.push_back(static_cast<Move>(cell));
    }
    return cells;
  }

  /// A cell within two of a stone, or for the first stone any cell off the edge.
  Move exploring_move(const Board& board, Random& random) const override {
    const auto& position = position_of<Position>(board);
    if (position.stone_count() == 0) {
      const int x = random.between(1, size() - 2);
      return static_cast<Move>(random.between(1, size() - 2) * size() + x);
    }
    Neighbourhood near(rules_);
    for (int cell = 0; cell < rules_.cell_count(); ++cell) {
      if (position.stone(cell) != 0) near.toggle(static_cast<Move>(cell));
    }
    std::array<Move, kMaxCells> cells{};
    const Move* end = std::remove_if(cells.data(), cells.data() + near.list(cells.data()),
                                     [&](Move cell) { return position.is_forbidden(cell); });
    return end == cells.data() ? random.pick(board.legal_moves())
                               : cells[random.below(end - cells.data())];
  }

  std::vector<Move> try_balanced_opening(Random& random) const override {
    const auto board = start();
    ThreatBoard threats(rules_);
    std::vector<Move> moves(random.between(4, 7));
    for (Move& move : moves) {
      move = exploring_move(*board, random);
      threats.place(move, board->to_move());
      board->play(move);
    }
    if (!is_even(threats, *board)) moves.clear();
    return moves;
  }

  std::shared_ptr<const search::Evaluator> baseline() const override {
    return std::make_shared<search::Evaluator>(make_baseline(rules_));
  }

 private:
  Rules rules_;
};

}  // namespace

Rules rules_of(const Game& game) { return position_of<Position>(*game.start()).rules(); }

std::shared_ptr<const Game> make_game(const GameVariant& variant) {
  Rules rules;
  if (variant.size != 0) rules.size = variant.size;
  if (rules.size < kMinSize || rules.size > kMaxSize) {
    throw Error("the size of a gomoku board is {} to {}, not {}", kMinSize, kMaxSize, rules.size);
  }
  const size_t rule = variant.rule.empty() ? 0 : at_place("rule", [&] {
    return io::parse_choice(variant.rule, rule_names());
  });
  rules.exactly_five = rule == 1;
  rules.renju = rule == 2;
  return std::make_shared<Gomoku>(rules);
}

}  // namespace flipstone::gomoku
