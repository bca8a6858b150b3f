#pragma once

#include <array>
#include <optional>
#include <string>

#include "records/game_record.h"

namespace flipstone::records {

/// A Reversi game in the Generic Game Format, finished or not.
struct GgfGame {
  LiveGame live;
  /// What is left on each side's clock, if it has one.
  std::array<std::optional<double>, 2> seconds{};

  /// Plays "f5/eval/time" for the side to move. Throws if it is illegal.
  void play(std::string_view text);
};

/// Reads one game in lower case. Throws if it is illegal or of another variant.
GgfGame parse_ggf(const Game& game, std::string_view text);

/// One line. `tags` go before the board.
std::string ggf_text(const Game& game, const GameRecord& record, std::string_view tags);

/// "F5" or "PA".
std::string ggf_move(const Game& game, Move move);

}  // namespace flipstone::records
