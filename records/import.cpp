#include "records/import.h"

#include <algorithm>

#include "engine/core/notation.h"
#include "io/files.h"
#include "io/text.h"
#include "records/game_file.h"

namespace flipstone::records {
namespace {

/// Enough to see past a title.
constexpr size_t kSniffBytes = 4096;

}  // namespace

void Imported::add(const std::string& place, const std::function<LiveGame()>& read) {
  try {
    const LiveGame live = read();
    if (!live.board().over())
      throw Error("it is unfinished after {} plies, and so has no outcome",
                  live.record().plies.size());
    games.push_back(live.record());
  } catch (const Error& error) {
    if (++skipped <= kMaxReasons) reasons.push_back(fmt::format("{}: {}", place, error.what()));
  }
}

void expect_game(const Game& game, std::string_view name, int size) {
  if (name == game.variant().game && size == game.size()) return;
  throw Error("it is {0} on {1}x{1}, not {2}", name, size, game.variant().describe());
}

Imported import_games(const Game& game, const std::filesystem::path& path) {
  const std::string name = path.string();
  const std::string bytes = io::read_file(path, kMaxGameFileBytes);
  if (is_game_file(bytes))
    return {at_place(name, [&] { return decode_games(game, bytes); }), 0, {}};
  if (io::lower_case(path.extension().string()) == ".wtb") return read_wthor(game, bytes, name);

  const std::string text = at_place(name, [&] { return io::decode_text(bytes); });
  const std::string start = "\n" + io::lower_case(text.substr(0, kSniffBytes));
  const auto holds = [&](std::string_view sign) { return start.find(sign) != std::string::npos; };
  if (holds("(;")) return read_ggf(game, text, name);
  if (holds("piskvorky")) return read_psq(game, text, name);
  if (holds("[") && holds("\"]")) return read_pgn(game, text, name);
  return read_move_lists(game, text, name);
}

Imported read_move_lists(const Game& game, std::string_view text, std::string_view name) {
  Imported imported;
  size_t number = 0;
  for (std::string_view line : io::split(text, "\n")) {
    ++number;
    line = line.substr(0, line.find('#'));
    if (line.find_first_not_of(" \t,;\"") == std::string_view::npos) continue;
    imported.add(fmt::format("{}:{}", name, number), [&] {
      const std::string_view head = line.substr(0, line.find(';'));
      const bool set_up = looks_like_board(game, head);
      LiveGame live(game, {set_up ? board_text(game, *parse_board(game, head)) : ""});
      live.play_list(set_up ? line.substr(head.size()) : line);
      return live;
    });
  }
  return imported;
}

}  // namespace flipstone::records
