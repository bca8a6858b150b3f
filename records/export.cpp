#include "records/export.h"

#include <algorithm>

#include "engine/core/notation.h"
#include "io/text.h"
#include "records/ggf.h"

namespace flipstone::records {
namespace {

/// A player's name without the characters that would end its field or start another game.
std::string plain_name(std::string_view name) {
  std::string plain = io::printable(name);
  std::ranges::replace_if(
      plain,
      [](char letter) { return letter == '[' || letter == ']' || letter == ';' || letter == '\\'; },
      '_');
  return plain;
}

std::string list_game(const Game& game, const PlayedGame& played) {
  constexpr std::array kEndings = {"", " resigned", " forfeit"};
  return fmt::format("{} # {:+}{}\n", move_list(game, played.record), played.record.margin,
                     kEndings[static_cast<size_t>(played.ending)]);
}

/// GGF marks a result ":r" after a resignation and ":t" after a timeout, and counts both as 64.
std::string ggf_game(const Game& game, const PlayedGame& played, std::string_view black,
                     std::string_view white) {
  constexpr std::array kEndings = {"", ":r", ":t"};
  const int margin = played.record.margin * (played.ending == Ending::kPlayedOut ? 1 : 64);
  const std::string tags =
      fmt::format("PB[{}]PW[{}]RE[{:+}{}]", plain_name(black), plain_name(white), margin,
                  kEndings[static_cast<size_t>(played.ending)]);
  return ggf_text(game, played.record, tags) + "\n";
}

std::string psq_game(const Game& game, const PlayedGame& played, std::string_view black,
                     std::string_view white) {
  const GameRecord& record = played.record;
  if (!record.board.empty()) throw Error(".psq cannot hold a game that starts from a position");
  std::string text = fmt::format("Piskvorky {0}x{0}, 11:11, 0\n", game.size());
  std::string scores = "scores";
  for (const Ply& ply : record.plies) {
    text += fmt::format("{},{},0\n", ply.move % game.size() + 1, ply.move / game.size() + 1);
    const double value = ply.choice == Choice::kProven ? ply.score : ply.value();
    scores += ply.has_score() ? fmt::format(" {:+.3f}", value) : " -";
  }
  // Quoted, so that no name reads as a move or as a header.
  const int winner = record.margin == 0 ? 0 : (record.margin > 0 ? 1 : 2);
  return fmt::format("{}\"{}\"\n\"{}\"\n-1\n{},{}\n{}\n", text, plain_name(black),
                     plain_name(white), winner, game.variant().rule, scores);
}

}  // namespace

std::string move_list(const Game& game, const GameRecord& record) {
  std::string line = record.board.empty() ? "" : record.board + "; ";
  for (const Ply& ply : record.plies) {
    if (ply.move != kPass) line += move_name(game, ply.move);
  }
  return line;
}

GameWriter::GameWriter(std::string path)
    : path_(std::move(path)),
      ending_(io::lower_case(std::filesystem::path(path_).extension().string())) {
  io::check_writable(path_);
}

void GameWriter::check(const Game& game) const {
  for (const auto& [ending, name] : {std::pair(".ggf", "reversi"), {".psq", "gomoku"}}) {
    if (ending_ == ending && game.variant().game != name)
      throw Error("{}: {} holds games of {}, not of {}", path_, ending, name, game.variant().game);
  }
}

void GameWriter::write(const Game& game, const PlayedGame& played, std::string_view black,
                       std::string_view white) {
  ++count_;
  if (const size_t at = path_.rfind("%d"); at != std::string::npos) {
    file_.emplace(std::string(path_).replace(at, 2, std::to_string(count_)), 0);
  } else if (!file_) {
    file_.emplace(path_, 0);
  }
  if (ending_ == ".ggf") {
    file_->write(ggf_game(game, played, black, white));
  } else if (ending_ == ".psq") {
    file_->write(psq_game(game, played, black, white));
  } else {
    file_->write(list_game(game, played));
  }
}

}  // namespace flipstone::records
