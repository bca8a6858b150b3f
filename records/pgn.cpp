// Othello PGN: lines of [Tag "value"], and then numbered moves without passes.

#include <map>

#include "engine/core/notation.h"
#include "io/text.h"
#include "records/import.h"

namespace flipstone::records {
namespace {

struct Entry {
  size_t line = 0;
  std::map<std::string, std::string> tags{};
  std::string moves{};
};

/// Drops {comments}, (variations), marks such as "!" and "$2", and the result.
std::string bare_moves(std::string_view text) {
  std::string main_line;
  bool in_comment = false;
  int depth = 0;
  for (const char letter : text) {
    in_comment = in_comment || letter == '{';
    depth += !in_comment && letter == '(' ? 1 : 0;
    main_line += in_comment || depth > 0 ? ' ' : letter;
    depth -= !in_comment && letter == ')' ? 1 : 0;
    in_comment = in_comment && letter != '}';
  }
  std::string moves;
  for (const std::string_view word : io::words(main_line, " \t!?")) {
    if (word.find_first_not_of("0123456789-/*$") != std::string_view::npos)
      moves.append(word).append(" ");
  }
  return moves;
}

LiveGame pgn_game(const Game& game, const Entry& entry) {
  expect_game(game, "reversi", 8);
  Opening start;
  for (const auto& [tag, value] : entry.tags) {
    const bool usual =
        value == "othello" || value == "reversi" || value == "standard" || value == "normal";
    if ((tag == "variant" && !usual) || (tag.ends_with("size") && value != "8" && value != "8x8")) {
      throw Error("its {} is {}", tag, io::quote(value));
    }
    if (tag == "fen")
      start.board = board_text(
          game, *at_place("FEN", [&, &text = value] { return parse_board(game, text); }));
  }
  LiveGame live(game, start);
  live.play_list(bare_moves(entry.moves));
  return live;
}

}  // namespace

Imported read_pgn(const Game& game, std::string_view text, std::string_view name) {
  Imported imported;
  Entry entry;
  const auto finish = [&] {
    if (entry.line > 0)
      imported.add(fmt::format("{}:{}", name, entry.line), [&] { return pgn_game(game, entry); });
  };
  size_t number = 0;
  for (const std::string_view raw : io::split(text, "\n")) {
    ++number;
    const std::string line = io::lower_case(io::trim(raw));
    if (line.empty() || line[0] == '%') continue;
    if (line[0] != '[') {
      entry.moves += line.substr(0, line.find(';')) + " ";
      continue;
    }
    const std::string tag = line.substr(1, line.find_first_of(" \t\"") - 1);
    if (entry.line == 0 || !entry.moves.empty() || entry.tags.contains(tag)) {
      finish();
      entry = {number};
    }
    const std::vector<std::string_view> pieces = io::split(line, "\"");
    entry.tags[tag] = pieces.size() > 1 ? io::trim(pieces[1]) : "";
  }
  finish();
  return imported;
}

}  // namespace flipstone::records
