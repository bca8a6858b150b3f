#include "engine/records/game_record.h"
#include <algorithm>

#include <cmath>

#include "base/io/error.h"
#include "engine/core/notation.h"
#include "engine/search/discs.h"

namespace flipstone::records {

std::vector<Visit> visit_shares(const search::Result& result) {
  if (result.score.is_proven() || result.best == kPass) return {};
  const auto kept = std::span(result.moves).first(std::min(result.moves.size(), kMaxVisited));
  double total = 0;
  for (const search::ScoredMove& move : kept) total += move.visits;
  std::vector<Visit> visits;
  for (const search::ScoredMove& move : kept) {
    if (move.visits > 0)
      visits.push_back(
          {move.move, static_cast<uint16_t>(std::lround(move.visits / total * Ply::kUnit))});
  }
  return visits;
}

Ply Ply::searched(Move move, const search::Score& score) {
  if (score.bound) return {move, Choice::kUnscored};
  if (score.margin) return {move, Choice::kProven, static_cast<int16_t>(*score.margin)};
  return {move, Choice::kSearched, static_cast<int16_t>(std::lround(score.value * kUnit))};
}

double Ply::expected_margin(const Game& game, double margin_scale) const {
  if (choice == Choice::kProven) return score;
  const auto most = static_cast<double>(game.cell_count());
  const double scale = margin_scale > 0 ? margin_scale : game.defaults().margin_scale;
  return std::clamp(search::discs_of_value(value(), scale), -most, most);
}

GameRecord GameRecord::without_scores() const {
  GameRecord bare{board, {}, margin};
  for (const Ply& ply : plies) bare.plies.push_back({ply.move, Choice::kUnscored});
  return bare;
}

Opening GameRecord::opening() const {
  Opening whole{board};
  for (const Ply& ply : plies) whole.moves.push_back(ply.move);
  return whole;
}

std::unique_ptr<Board> first_board(const Game& game, const std::string& board) {
  return board.empty() ? game.start() : parse_board(game, board);
}

void rescale(const Game& game, GameRecord& record, std::array<double, 2> from, double to) {
  auto side = static_cast<size_t>(first_board(game, record.board)->to_move());
  for (Ply& ply : record.plies) {
    const double own = from[std::exchange(side, 1 - side)];
    const bool has_value =
        ply.has_score() && ply.choice != Choice::kProven && ply.choice != Choice::kSampled;
    if (!has_value || own == 0 || to == 0 || own == to) continue;
    const double discs = search::discs_of_value(ply.value(), own);
    ply.score = Ply::searched(ply.move, {search::value_of_discs(discs, to)}).score;
  }
}

Opening parse_position(const Game& game, std::string_view board, std::string_view moves,
                       std::string_view board_name, std::string_view moves_name) {
  const auto first =
      board.empty() ? game.start() : at_place(board_name, [&] { return parse_board(game, board); });
  Opening position{board.empty() ? "" : board_text(game, *first)};
  position.moves = at_place(moves_name, [&] { return play_move_list(game, *first, moves); });
  return position;
}

LiveGame::LiveGame(const Game& game, const Opening& opening)
    : game_(&game), board_(first_board(game, opening.board)), record_{opening.board} {
  record_.plies.reserve(64);
  for (const Move move : opening.moves) play({move});
}

void LiveGame::play(Ply ply, std::span<const Visit> visits) {
  ply.visited = static_cast<uint8_t>(visits.size());
  record_.visits.insert(record_.visits.end(), visits.begin(), visits.end());
  board_->play(ply.move);
  note(ply);
}

void LiveGame::play_checked(Move move) {
  std::vector<Move> played;
  flipstone::play_checked(*game_, *board_, move, played);
  for (const Move each : played) note({each, Choice::kUnscored});
}

void LiveGame::play_list(std::string_view text) {
  for (const Move move : play_move_list(*game_, *board_->clone(), text))
    play({move, Choice::kUnscored});
}

void LiveGame::score_last(double value) {
  record_.plies.back() = Ply::searched(record_.plies.back().move, {value});
}

void LiveGame::rewind_to(size_t count) {
  for (; record_.plies.size() > count; record_.plies.pop_back()) {
    record_.visits.resize(record_.visits.size() - record_.plies.back().visited);
  }
  record_.margin = 0;
  board_ = first_board(*game_, record_.board);
  for (const Ply& ply : record_.plies) board_->play(ply.move);
}

void LiveGame::note(const Ply& ply) {
  record_.plies.push_back(ply);
  if (board_->over()) record_.margin = board_->margin_for(Color::kBlack);
}

}  // namespace flipstone::records
