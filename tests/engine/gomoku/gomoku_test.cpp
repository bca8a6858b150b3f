#include <algorithm>
#include <set>

#include "engine/core/notation.h"
#include "engine/games.h"
#include "engine/gomoku/game.h"
#include "engine/gomoku/threats.h"
#include "engine/networks/areas/features.h"
#include "engine/search/engine.h"
#include "tests/support/helpers.h"

namespace flipstone::test {
namespace {

using gomoku::Rules;

std::shared_ptr<const Game> game_of(Rules rules) {
  return make_game({"gomoku", rules.size, rules.exactly_five ? "standard" : "freestyle"});
}

std::unique_ptr<Board> after(const Game& game, std::string_view moves) {
  auto board = game.start();
  play_move_list(game, *board, moves);
  return board;
}

/// Gomoku on an array, written straight from the rules. A side is +1 or -1.
struct PlainGomoku {
  Rules rules;
  std::vector<Cell> cells;

  int at(int x, int y) const { return rules.on_board(x, y) ? cells[y * rules.size + x] : 2; }

  bool makes_five(int cell, int side, gomoku::Direction way) const {
    const auto run = [&](int sign) {
      int length = 0;
      while (at(cell % rules.size + sign * (length + 1) * way.dx,
                cell / rules.size + sign * (length + 1) * way.dy) == side)
        ++length;
      return length;
    };
    return run(1) + run(-1) == 4 || (run(1) + run(-1) > 4 && !rules.exactly_five);
  }

  std::vector<int> five_cells(int side) const {
    std::vector<int> found;
    for (int cell = 0; cell < rules.cell_count(); ++cell) {
      if (cells[cell] == 0 && std::ranges::any_of(gomoku::kDirections, [&](auto way) {
            return makes_five(cell, side, way);
          })) {
        found.push_back(cell);
      }
    }
    return found;
  }

  /// What a stone on the empty cell would make along one line. It lists every set of up to three
  /// further stones that would complete a five. The smallest sets say how far the five is, and the
  /// shape is open if two of them differ in one stone alone.
  int shape(int cell, int side, gomoku::Direction way) {
    std::vector<int> free;
    for (int distance = -4; distance <= 4; ++distance) {
      if (distance != 0 &&
          at(cell % rules.size + distance * way.dx, cell / rules.size + distance * way.dy) == 0)
        free.push_back(cell + distance * (way.dy * rules.size + way.dx));
    }
    std::array<std::vector<unsigned>, 4> by_size;
    for (unsigned set = 0; set < 1U << free.size(); ++set) {
      if (std::popcount(set) > 3) continue;
      for (size_t i = 0; i < free.size(); ++i)
        cells[free[i]] = static_cast<Cell>((set >> i & 1) * side);
      if (makes_five(cell, side, way)) by_size[std::popcount(set)].push_back(set);
    }
    for (const int other : free) cells[other] = 0;

    constexpr std::array<std::array<int, 2>, 4> kShapes = {{{gomoku::kFive, gomoku::kFive},
                                                            {gomoku::kFour, gomoku::kOpenFour},
                                                            {gomoku::kThree, gomoku::kOpenThree},
                                                            {gomoku::kTwo, gomoku::kOpenTwo}}};
    for (size_t size = 0; size < by_size.size(); ++size) {
      bool open = false;
      for (const unsigned first : by_size[size]) {
        for (const unsigned second : by_size[size])
          open = open || std::popcount(first ^ second) == 2;
      }
      if (!by_size[size].empty()) return kShapes[size][open ? 1 : 0];
    }
    return gomoku::kNothing;
  }

  /// Whether `side`, to move, makes five within `plies` against every defence. With `fours_only`
  /// it tries only fours; the defender may then skip the moves that lose at once.
  bool wins(int side, int plies, bool fours_only) {
    if (!five_cells(side).empty()) return true;
    for (int cell = 0; cell < rules.cell_count() && plies >= 3; ++cell) {
      if (cells[cell] != 0) continue;
      cells[cell] = static_cast<Cell>(side);
      const bool won = five_cells(-side).empty() && survives_every_reply(side, plies, fours_only);
      cells[cell] = 0;
      if (won) return true;
    }
    return false;
  }

  bool survives_every_reply(int side, int plies, bool fours_only) {
    std::vector<int> replies = five_cells(side);
    if (replies.empty() && (fours_only || plies < 5)) return false;
    for (int cell = 0, any = replies.empty() ? rules.cell_count() : 0; cell < any; ++cell) {
      if (cells[cell] == 0) replies.push_back(cell);
    }
    return !replies.empty() && std::ranges::all_of(replies, [&](int reply) {
      cells[reply] = static_cast<Cell>(-side);
      const bool won = wins(side, plies - 2, fours_only);
      cells[reply] = 0;
      return won;
    });
  }
};

class BothRules : public testing::TestWithParam<bool> {
 protected:
  Rules rules_{9, GetParam()};
  std::shared_ptr<const Game> game_ = game_of(rules_);
};
INSTANTIATE_TEST_SUITE_P(ExactlyFive, BothRules, testing::Bool());

TEST(Gomoku, TheUsualBoardHas572Windows) { EXPECT_EQ(gomoku::five_windows(15).size(), 572U); }

TEST(Gomoku, PerftCountsTheOrderedChoicesOfCells) {
  EXPECT_EQ(game_of({})->start()->perft(3), 225U * 224 * 223);
}

TEST_P(BothRules, EveryFiveWinsAtEveryEdgeAndInEveryDirection) {
  for (const int size : {9, 15, 20}) {
    const auto game = game_of({size, GetParam()});
    search::Engine engine(game->baseline(), {.mode = search::Mode::kFull, .limits = {.depth = 1}});
    size_t gap = 0;
    for (const auto& window : gomoku::five_windows(size)) {
      std::vector<Cell> cells(game->cell_count());
      gap = (gap + 1) % 5;
      for (const Move cell : window) cells[cell] = cell == window[gap] ? 0 : 1;
      const auto board = game->set_up(cells, Color::kWhite);
      ASSERT_FALSE(board->over());
      ASSERT_EQ(engine.search(*board).score.plies, 1);
      board->play(window[gap]);
      ASSERT_EQ(board->margin_for(Color::kWhite), 1);
    }
  }
}

TEST_P(BothRules, SixInARowWinsOnlyInFreestyleAndALineNeverWraps) {
  EXPECT_EQ(after(*game_, "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1")->over(), !GetParam());
  EXPECT_FALSE(after(*game_, "g1 a9 h1 c9 i1 e9 a2 g9 b2")->over());
}

TEST(Gomoku, AFullBoardIsADraw) {
  const auto game = game_of({9});
  std::vector<Cell> cells(81);
  for (int cell = 1; cell < 81; ++cell) cells[cell] = (cell % 9 / 2 + cell / 9) % 2 == 0 ? 1 : -1;
  const auto board = game->set_up(cells, Color::kBlack);
  EXPECT_EQ(search::Engine(game->baseline(), {.limits = {.depth = 3}}).search(*board).score.shown,
            0);
  board->play(0);
  EXPECT_TRUE(board->over());
  EXPECT_EQ(board->margin(), 0);
}

TEST(GomokuNotation, ReadsCellsAndOffsetsAndNamesMistakes) {
  const auto game = game_of({});
  const auto moves = [&](const char* text) { return play_move_list(*game, *game->start(), text); };
  EXPECT_THAT(moves("h8i7O15"), ElementsAre(112, 98, 224));
  EXPECT_EQ(moves("0,0, 1,-1, 7,7"), moves("h8 i7 o15"));
  EXPECT_THAT(error_of([&] { moves("h8h8"); }),
              HasSubstr("move 2: h8 is illegal: that cell is occupied"));
  EXPECT_THAT(error_of([&] { moves("h8p1"); }), HasSubstr("off the board, which ends at o15"));
  EXPECT_THAT(error_of([&] { moves("0,0, 8,0"); }),
              HasSubstr("move 2 as an offset from the centre"));
  EXPECT_THAT(error_of([] { make_game({"gomoku", 21, ""}); }), HasSubstr("9 to 20"));
  EXPECT_THAT(error_of([] { make_game({"gomoku", 0, "caro"}); }), HasSubstr("standard or renju"));
}

TEST(Greedy, FollowsItsScores) {
  const auto game = game_of({});
  const auto move = [&](const char* moves) {
    return move_name(*game, game->defaults().simple_players.at("greedy")(*after(*game, moves)));
  };
  EXPECT_EQ(move(""), "h8");
  // All eight neighbours lie in four windows with the stone, and g7 is scanned first.
  EXPECT_EQ(move("h8"), "g7");
  EXPECT_EQ(move("a1 a9 b1 c9 c1 e9 d1"), "e1");
  EXPECT_EQ(move("a1 a9 b1 b9 c1 c9 d1 d9"), "e1");
}

void expect_shapes(const gomoku::ThreatBoard& board, PlainGomoku& plain, Color color, Move cell) {
  bool is_threat = false;
  for (size_t way = 0; way < 4; ++way) {
    const auto shape = plain.shape(cell, color == Color::kBlack ? 1 : -1, gomoku::kDirections[way]);
    ASSERT_EQ(board.shape(color, cell, way), shape);
    is_threat = is_threat || shape >= gomoku::kOpenThree;
  }
  ASSERT_EQ(board.is_threat(color, cell), is_threat);
}

TEST_P(BothRules, ThreatsMatchARecountAfterRandomMovesAndUndos) {
  gomoku::ThreatBoard board(rules_);
  PlainGomoku plain{rules_, std::vector<Cell>(81)};
  std::vector<std::pair<Move, Color>> placed;
  Random random(1);
  for (int step = 0; step < 240 && !HasFailure(); ++step) {
    const auto cell = static_cast<Move>(random.below(81));
    if (!placed.empty() && random.below(10) < (step < 150 ? 2U : 6U)) {
      board.remove(placed.back().first, placed.back().second);
      plain.cells[placed.back().first] = 0;
      placed.pop_back();
    } else if (plain.cells[cell] == 0) {
      placed.emplace_back(cell, random.below(4) > 0 ? Color::kBlack : Color::kWhite);
      board.place(cell, placed.back().second);
      plain.cells[cell] = placed.back().second == Color::kBlack ? 1 : -1;
    }
    for (const Color color : {Color::kBlack, Color::kWhite}) {
      const int side = color == Color::kBlack ? 1 : -1;
      ASSERT_EQ(board.count(color, gomoku::kMakesFive), std::ssize(plain.five_cells(side)));
      for (Move empty = 0; empty < 81; ++empty) {
        if (plain.cells[empty] == 0) expect_shapes(board, plain, color, empty);
      }
    }
  }
}

TEST(LineFeatures, GiveOneRowToEachPatternAndItsMirrorImage) {
  const network::areas::LineFeatures features(11);
  const auto game = game_of({11});
  std::map<std::vector<int>, int> rows;
  for (const auto& board : random_positions(*game, 3, 1)) {
    const PlainGomoku plain{{11}, cells_of(*game, *board)};
    std::vector<network::areas::LineFeatures::Feature> found;
    features.extract(plain.cells, found);
    // extract() goes direction by direction, so each cell's rows come in that order.
    std::map<int, std::vector<int>> by_cell;
    for (const auto [cell, row] : found) by_cell[cell].push_back(row);
    for (int cell = 0; cell < 121; ++cell) {
      size_t count = 0;
      for (const gomoku::Direction way : gomoku::kDirections) {
        std::vector<int> pattern;
        for (int distance = -4; distance <= 4; ++distance)
          pattern.push_back(plain.at(cell % 11 + distance * way.dx, cell / 11 + distance * way.dy));
        if (std::ranges::none_of(pattern, [](int stone) { return std::abs(stone) == 1; })) continue;
        const int row = by_cell[cell].at(count++);
        ASSERT_EQ(
            rows.emplace(std::min(pattern, std::vector(pattern.rbegin(), pattern.rend())), row)
                .first->second,
            row);
      }
      ASSERT_EQ(by_cell[cell].size(), count);
    }
  }
  std::set<int> distinct;
  for (const auto& entry : rows) distinct.insert(entry.second);
  EXPECT_EQ(distinct.size(), rows.size());
}

/// Minimax over the cells within two of a stone, with every leaf evaluated from scratch.
double minimax(const Game& game, search::Engine& fresh, const Board& board, int depth) {
  if (board.over()) return board.margin();
  if (depth == 0) return fresh.evaluate(board).value;
  const PlainGomoku plain{{game.size()}, cells_of(game, board)};
  double best = -1;
  for (const Move move : board.legal_moves()) {
    bool near = false;
    for (int i = 0; i < 25; ++i)
      near = near || std::abs(plain.at(move % game.size() + i % 5 - 2,
                                       move / game.size() + i / 5 - 2)) == 1;
    if (!near) continue;
    const auto next = board.clone();
    next->play(move);
    best = std::max(best, -minimax(game, fresh, *next, depth - 1));
  }
  return best;
}

TEST_P(BothRules, PlainSearchIsMinimaxWithEveryEvaluatorAndInstructionSet) {
  const network::Model shipped = network::load_model(source_path("models/gomoku.safetensors"));
  const auto boards = random_positions(*game_, 1, 2);
  for (const auto& evaluator :
       {game_->baseline(), network::make_evaluator(*game_, shipped),
        network::make_evaluator(*game_, random_flat_model(*game_, {128}, 1))}) {
    search::Engine fresh(evaluator, {});
    for (size_t i = 1; i < boards.size(); i += 4) {
      const int depth = i == 5 ? 3 : 1 + static_cast<int>(i / 4 % 2);
      const double expected = minimax(*game_, fresh, *boards[i], depth);
      on_every_instruction_set([&] {
        for (const size_t bytes : {0, 1 << 20}) {
          EXPECT_EQ(search::Engine(evaluator, {.limits = {.depth = depth}, .max_bytes = bytes})
                        .search(*boards[i])
                        .score.value,
                    expected);
        }
      });
    }
  }
}

TEST(GomokuBaseline, ScoresRunsByLengthAndOpenEnds) {
  const auto game = game_of({});
  search::Engine baseline(game->baseline(), {});
  // Black has an open three; white has a two against the edge.
  EXPECT_EQ(baseline.evaluate(*after(*game, "g8 a1 h8 b1 i8")).shown, 10 - 500);
  // Black has a four that is shut at one end; white has a three against the edge.
  EXPECT_EQ(baseline.evaluate(*after(*game, "g8 f8 h8 a1 i8 b1 j8 c1")).shown, 400 - 100);
}

TEST_P(BothRules, FullSearchTakesAWinInOneAndElseBlocksAFour) {
  const auto network = network::make_evaluator(*game_, random_flat_model(*game_, {16}, 1));
  int checked = 0;
  for (const search::Limits limits : {search::Limits{.nodes = 1}, {.depth = 3}}) {
    search::Engine engine(network, {.mode = search::Mode::kFull, .limits = limits});
    for (const auto& board : random_positions(*game_, 30, 3)) {
      const PlainGomoku plain{rules_, cells_of(*game_, *board)};
      const std::vector<int> urgent = plain.five_cells(plain.five_cells(1).empty() ? -1 : 1);
      if (board->over() || urgent.empty()) continue;
      ASSERT_THAT(urgent, testing::Contains(engine.search(*board).best));
      ++checked;
    }
  }
  EXPECT_GT(checked, 200);
}

TEST_P(BothRules, ForcedWinsHoldUpAgainstAnExhaustiveSearch) {
  search::Engine engine(game_->baseline(), {.mode = search::Mode::kFull, .limits = {.depth = 3}});
  const search::StopSignal never;
  search::Budget budget(never);
  std::map<int, int> by_fours;
  int by_threes = 0;
  for (const auto& board : random_positions(*game_, 60, 4)) {
    PlainGomoku plain{rules_, cells_of(*game_, *board)};
    if (board->over() || !plain.five_cells(1).empty() || !plain.five_cells(-1).empty()) continue;
    gomoku::ThreatBoard threats(rules_);
    for (Move cell = 0; cell < 81; ++cell) {
      if (plain.cells[cell] != 0)
        threats.place(cell, plain.cells[cell] > 0 ? Color::kBlack : Color::kWhite);
    }
    const int plies = gomoku::win_by_fours(threats, Color::kBlack, budget);
    ++by_fours[plies];
    ASSERT_EQ(plies == 3, plain.wins(1, 3, true)) << board_text(*game_, *board);
    ASSERT_TRUE(plies == 0 || plain.wins(1, plies, true)) << board_text(*game_, *board);

    const search::Score score = engine.search(*board).score;
    if (plies > 0 || score.value < 1 || score.plies != 5 || by_threes == 8) continue;
    ASSERT_TRUE(plain.wins(1, 5, false)) << board_text(*game_, *board);
    ++by_threes;
  }
  EXPECT_GT(by_fours[5], 10);
  EXPECT_GT(by_fours[7], 2);
  EXPECT_EQ(by_threes, 8);
}

}  // namespace
}  // namespace flipstone::test
