#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/records/format.h"
#include "engine/records/game_file.h"
#include "engine/records/game_record.h"

namespace flipstone::records {

/// A file of games in any format, which is read once and so may be a pipe.
class GameSource {
 public:
  explicit GameSource(const std::filesystem::path& path);
  GameSource(std::string name, std::string bytes);

  bool is_blank() const;
  Imported games(const Game& game) const { return format_->read(game, contents_, name_); }
  /// The game at that place in the file, from 1, finished or not. Throws if it cannot be read.
  GameRecord game_at(const Game& game, size_t number) const;
  /// The same with its details, from what games() gave.
  PlayedGame pick(const Imported& imported, size_t number) const;
  /// What the format or the file says of that game. A list of moves needs a list_heading().
  std::optional<GameVariant> variant_at(size_t number) const;

 private:
  std::string name_;
  const Format* format_;
  std::string contents_;
};

/// The games of several files or run folders, and their kind: `named`, with what it leaves out from
/// the first file that says. Throws if the kind stays unknown, or no game is finished. It warns of
/// those that it skips.
struct Collection {
  std::shared_ptr<const Game> game;
  std::vector<GameRecord> games{};
  size_t skipped = 0;
  /// As Imported::details.
  std::map<size_t, PlayedGame> details{};
};
Collection collect_games(const std::vector<std::string>& paths, GameVariant named);

/// The same games one by one. Files of our own format are read as they go, and so take no memory.
class GameStream {
 public:
  GameStream(const std::vector<std::string>& paths, GameVariant named);
  const Game& game() const { return *game_; }
  /// Nothing after the last. The next call then starts again from the first.
  std::optional<PlayedGame> next();

 private:
  std::shared_ptr<const Game> game_;
  std::vector<std::string> files_;
  /// By the place of the file, for the other formats.
  std::map<size_t, Collection> loaded_;
  size_t file_ = 0;
  size_t index_ = 0;
  std::optional<GameDecoder> decoder_;
};

/// `named`, with what it leaves out from the first of those files.
GameVariant variant_in(const std::vector<std::string>& paths, GameVariant named);

}  // namespace flipstone::records
