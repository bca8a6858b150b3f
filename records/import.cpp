#include "records/import.h"

#include <algorithm>

#include "engine/core/notation.h"
#include "io/files.h"
#include "io/text.h"
#include "records/game_file.h"
#include "records/text_lines.h"

namespace flipstone::records {
namespace {

/// Enough to see past a title.
constexpr size_t kSniffBytes = 4096;

/// By the first line that only one format could have.
auto reader_of(std::string_view text) {
  const std::string start = io::lower_case(text.substr(0, kSniffBytes));
  for (const std::string_view raw : io::split(start, "\n")) {
    const std::string_view line = line_content(raw);
    if (line.starts_with('[') && raw.find("\"]") != std::string_view::npos) return read_pgn;
    if (line.starts_with("piskvorky")) return read_psq;
    if (raw.substr(0, raw.find_first_of("#%")).find("(;") == std::string_view::npos) continue;
    const bool is_sgf =
        start.find("gm[4]") != std::string::npos || start.find("gm[2]") != std::string::npos ||
        (start.find("ff[") != std::string::npos && start.find("gm[othello") == std::string::npos);
    return is_sgf ? &read_sgf : &read_ggf;
  }
  return read_move_lists;
}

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
  return reader_of(text)(game, text, name);
}

Imported read_move_lists(const Game& game, std::string_view text, std::string_view name) {
  Imported imported;
  size_t number = 0;
  for (std::string_view line : io::split(text, "\n")) {
    ++number;
    line = line_content(line);
    if (line.empty() || (imported.games.empty() && imported.skipped == 0 && is_title(game, line)))
      continue;
    imported.add(fmt::format("{}:{}", name, number), [&] {
      const std::string_view head = line.substr(0, line.find(';'));
      const bool set_up = looks_like_board(game, head);
      LiveGame live(game, {set_up ? board_text(game, *parse_board(game, head)) : ""});
      live.play_list(moves_in(game, set_up ? line.substr(head.size()) : line));
      return live;
    });
  }
  return imported;
}

}  // namespace flipstone::records
