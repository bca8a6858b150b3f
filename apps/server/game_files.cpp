#include "apps/server/game_files.h"

#include "apps/server/typed_game.h"
#include "base/io/files.h"
#include "base/io/text.h"
#include "engine/games.h"
#include "engine/records/import.h"

namespace flipstone::server {
namespace {

LoadedGame game_of(const records::GameSource& source, const std::shared_ptr<const Game>& game,
                   size_t number) {
  const records::Imported all = source.games(*game);
  if (all.count() == 0) throw Error("there is no game or position in it");
  return {game, source.pick(all, number), all.count()};
}

/// From a line such as "# black: Ann", as list_text() writes it.
std::string listed_name(std::string_view text, std::string_view label) {
  const size_t at = io::lower_case(text).find(label);
  if (at == std::string::npos) return "?";
  text.remove_prefix(at + label.size());
  return std::string(io::trim(text.substr(0, text.find_first_of("\r\n"))));
}

std::string list_text(const Game& game, const records::PlayedGame& played) {
  const char* result = played.record.margin > 0 ? " 1-0" : " 0-1";
  return fmt::format("{}# black: {}\n# white: {}\n{}{}\n", records::list_heading(game),
                     records::plain_name(played.black), records::plain_name(played.white),
                     records::move_list(game, played.record),
                     played.ending == records::Ending::kPlayedOut ? "" : result);
}

}  // namespace

LoadedGame load_game(const std::string& name, const std::string& bytes, const GameVariant& usual,
                     size_t number) {
  const records::GameSource source(name, bytes);
  const records::Format& format = records::recognise_format(name, bytes);
  const std::string text = format.is_binary ? "" : io::decode_text(bytes);
  if (!format.is_binary && io::trim(text).empty()) throw Error("there is nothing in {}", name);
  const std::optional<GameVariant> named = source.variant_at(number);
  const auto game = named ? make_game(*named) : guess_game(text, usual);
  try {
    const auto typed = &format == &records::kListFormat ? typed_game(*game, text) : std::nullopt;
    LoadedGame loaded = typed ? LoadedGame{game, *typed} : game_of(source, game, number);
    records::PlayedGame& played = loaded.played;
    if (&format == &records::kListFormat && loaded.count == 1) {
      played.black = listed_name(text, "# black: ");
      played.white = listed_name(text, "# white: ");
    }
    played.black = io::printable(played.black);
    played.white = io::printable(played.white);
    return loaded;
  } catch (const Error& error) {
    if (named) throw;
    throw Error("{}. It was read as {}", error.what(), game->variant().describe());
  }
}

std::map<std::string, std::string> saved_files(const Game& game,
                                               const records::PlayedGame& played) {
  std::map<std::string, std::string> files = {{".txt", list_text(game, played)}};
  const bool has_result = played.ending != records::Ending::kPlayedOut ||
                          records::LiveGame(game, played.record.opening()).board().over();
  for (const records::Format* format : records::formats()) {
    if (has_result && format->write != nullptr && !format->is_binary && format->game != nullptr &&
        format->game == game.variant().game &&
        (format->holds_boards || played.record.board.empty()))
      files[format->endings.front()] = format->write(game, {&played, 1});
  }
  return files;
}

}  // namespace flipstone::server
