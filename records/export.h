#pragma once

#include <optional>
#include <string>

#include "io/files.h"
#include "records/game_record.h"

namespace flipstone::records {

/// How a game came to its end. The numbers are part of the journal's format.
enum class Ending : uint8_t { kPlayedOut = 0, kResigned = 1, kForfeited = 2 };

/// A game between two players. If it was not played out, its margin is +1 or -1.
struct PlayedGame {
  GameRecord record;
  Ending ending = Ending::kPlayedOut;
  /// Of a forfeit.
  std::string reason{};

  bool operator==(const PlayedGame&) const = default;
};

/// A game as read_move_lists reads it: its moves, after "BOARD; " if it was set up.
std::string move_list(const Game& game, const GameRecord& record);

/// Writes games as they come: as GGF or .psq if the name ends so, else as move lists. With "%d" in
/// its name, each game gets a file of its own.
class GameWriter {
 public:
  /// Throws if the file cannot be written. Nothing is replaced before the first game.
  explicit GameWriter(std::string path);

  /// Throws if the format cannot hold games of that kind.
  void check(const Game& game) const;
  void write(const Game& game, const PlayedGame& played, std::string_view black,
             std::string_view white);

 private:
  std::string path_;
  std::string ending_;
  std::optional<io::Appender> file_;
  size_t count_ = 0;
};

}  // namespace flipstone::records
