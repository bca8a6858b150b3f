#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "players/entrant.h"

namespace flipstone::server {

/// What the page may ask. A request names a player by a key of the server's own list, and so can
/// reach no other file and no program. The page holds the game; the server holds no state of it.
class Api {
 public:
  /// Throws unless each folder holds a run.
  explicit Api(std::vector<std::filesystem::path> runs);

  /// JSON: the players and the levels.
  std::string choices() const;
  /// From JSON {player, moves, level}, the position after those moves. With a level, the player
  /// first adds a move of its own. Throws at a bad request.
  std::string position(const std::string& request);
  /// HTML: the runs' charts as they stand.
  std::string curves() const;

 private:
  struct Opponent {
    std::string name;
    std::filesystem::path file;
    /// Empty for the one that it learnt.
    std::string rule{};
  };

  std::vector<Opponent> opponents() const;
  void load(const std::string& name);

  std::vector<std::filesystem::path> runs_;
  std::mutex mutex_;
  /// The last player that was asked for.
  std::pair<std::string, std::filesystem::file_time_type> loaded_;
  std::shared_ptr<const Game> game_;
  std::unique_ptr<players::Player> player_;
  Random random_;
};

}  // namespace flipstone::server
