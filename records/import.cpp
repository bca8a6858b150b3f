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

Imported import_games(const Game& game, const std::filesystem::path& path) {
  const std::string name = path.string();
  const std::string bytes = io::read_file(path, kMaxGameFileBytes);
  if (is_game_file(bytes))
    return {at_place(name, [&] { return decode_games(game, bytes); }), 0, {}};
  if (io::lower_case(path.extension().string()) == ".wtb") return read_wthor(game, bytes, name);

  const std::string text = at_place(name, [&] { return io::decode_text(bytes); });
  return reader_of(text)(game, text, name);
}

GameRecord import_game(const Game& game, const std::filesystem::path& path, size_t number) {
  const Imported imported = import_games(game, path);
  if (const size_t count = imported.games.size() + imported.skipped; number > count)
    throw Error("{}: has no game {}, as it holds {}", path.string(), number, count);
  const auto next =
      std::ranges::lower_bound(imported.left_out, number - 1, {}, &Imported::LeftOut::index);
  if (next == imported.left_out.end() || next->index != number - 1)
    return imported.games[number - 1 - (next - imported.left_out.begin())];
  if (!next->unfinished) throw Error("{}", next->reason);
  return *next->unfinished;
}

std::optional<Variant> variant_in(const std::filesystem::path& path) {
  const std::string bytes = io::read_file(path, kMaxGameFileBytes);
  return at_place(path.string(), [&]() -> std::optional<Variant> {
    if (is_game_file(bytes)) return variant_of_games(bytes);
    if (io::lower_case(path.extension().string()) == ".wtb") return Variant{"reversi", 0, ""};
    const std::string text = io::lower_case(io::decode_text(bytes));
    const auto reader = reader_of(text);
    const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
    if (reader == read_move_lists) return std::nullopt;
    if (reader != read_psq && !(reader == read_sgf && has("gm[4]")))
      return Variant{"reversi", 0, ""};
    // A size that is missing or bad is left to the reader, which knows its place.
    const std::string_view label = reader == read_psq ? "piskvorky" : "sz[";
    const size_t at = std::min(text.find(label), text.size() - label.size()) + label.size();
    const auto words = io::words(std::string_view(text).substr(at, 8), " x]:");
    return Variant{
        "gomoku", words.empty() ? 0 : io::to_number<int>(words[0]).value_or(0),
        has("ru[renju") || has(",renju") ? "renju" : (has(",standard") ? "standard" : "freestyle")};
  });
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
