#include "arena/solved_positions.h"

#include <Eigen/Core>
#include <cmath>

#include "engine/core/notation.h"
#include "engine/players/search_task.h"

namespace flipstone::arena {
namespace {

constexpr int kRandomOpening = 8;
constexpr int kRandomLine = 4;
/// A rout says little about a network. The baseline tells one, since a choice by the exact score
/// would bend the slope.
constexpr double kWidestLead = 0.5;

}  // namespace

SolvedPositions::SolvedPositions(const Game& game, size_t count, int empty) {
  const players::Factory baseline =
      players::Loader().load(game, {.source = "baseline", .limits = {.depth = 3}, .exact = empty});
  const auto solve = [&](players::Player& player, size_t index) {
    const int plies = static_cast<int>(game.cell_count()) - 4 - empty;
    const int good_plies = plies - (index % 2 == 0 ? 0 : kRandomLine);
    for (Random random = Random(1).child(index);;) {
      player.new_game(random);
      const std::shared_ptr<Board> board = game.start();
      for (int ply = 0; ply < plies && !board->over();) {
        const Move move = ply < kRandomOpening || ply >= good_plies
                              ? random.pick(board->legal_moves())
                              : player.engine()->search(*board).best;
        board->play(move);
        ply += move == kPass ? 0 : 1;
      }
      if (!board->over() && !board->is_legal(kPass) &&
          std::abs(player.engine()->evaluate(*board).value) <= kWidestLead)
        return Solved{board, player.engine()->search(*board).score.margin.value_or(0)};
    }
  };
  cluster::OrderedMap(cluster::threads(), players::search_task<Solved>(baseline, solve), 0, count)
      .run([&](Solved solved) { positions_.push_back(std::move(solved)); });
}

SolvedPositions::Error SolvedPositions::error_of(const players::Factory& player) const {
  return error_by(player, [&](players::Player& own, const Board& board) {
    const records::Ply ply =
        own.choose(records::LiveGame(*player.game, {board_text(*player.game, board)}), {});
    if (!ply.has_score()) throw flipstone::Error("{} gave no score", player.spec.text);
    return ply;
  });
}

SolvedPositions::Error SolvedPositions::static_error_of(const players::Factory& network) const {
  return error_by(network, [](players::Player& own, const Board& board) {
    return records::Ply::searched(kNoMove, own.engine()->evaluate(board));
  });
}

SolvedPositions::Error SolvedPositions::error_by(const players::Factory& factory,
                                                 const Scorer& score) const {
  const auto player = factory.make_player();
  Eigen::ArrayXd own(positions_.size());
  Eigen::ArrayXd exact(positions_.size());
  for (Eigen::Index i = 0; i < own.size(); ++i) {
    player->new_game(Random(1));
    own[i] =
        score(*player, *positions_[i].board).expected_margin(*factory.game, factory.margin_scale());
    exact[i] = positions_[i].margin;
  }
  own -= own.mean();
  exact -= exact.mean();
  const double slope = (own == 0).all() ? 0 : (own * exact).sum() / own.square().sum();
  return {std::sqrt((exact - slope * own).square().mean()), slope};
}

}  // namespace flipstone::arena
