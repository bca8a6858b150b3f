// The Generic Game Format: "(;GM[Othello]TY[8]BO[8 ... *]B[f5/eval/time]W[PA]...;)".

#include "engine/records/ggf.h"

#include <algorithm>
#include <cmath>

#include "base/io/text.h"
#include "engine/core/notation.h"
#include "engine/records/format.h"
#include "engine/search/discs.h"

namespace flipstone::records {
namespace {

/// A type is the board's size and then flags. Of those, only "anti" changes who wins.
void check_type(const Game& game, std::string_view type) {
  const size_t digits = std::min(type.find_first_of("0123456789"), type.size());
  const std::string_view size =
      type.substr(digits, type.find_first_not_of("0123456789", digits) - digits);
  if (!size.empty()) expect_game(game, "reversi", io::parse_number(size, 1, 1000));
  if (type.find('a') != std::string_view::npos)
    throw Error("it is anti-reversi, of type {}", io::quote(type));
}

Opening parse_start(const Game& game, std::string_view value) {
  const std::string_view size = value.substr(0, value.find_first_of(" \t\n"));
  expect_game(game, "reversi", at_place("BO", [&] { return io::parse_number(size, 1, 1000); }));
  const std::string board = board_text(game, *parse_board(game, value.substr(size.size())));
  return {board == board_text(game, *game.start()) ? "" : board};
}

/// The seconds of "[[h:]m:]s", before any count of moves.
std::optional<double> parse_seconds(std::string_view text) {
  double seconds = 0;
  for (const std::string_view part : io::split(text.substr(0, text.find(',')), ":")) {
    const auto number = io::to_number<double>(io::trim(part));
    if (!number || std::isnan(*number) || *number < 0 || *number >= 1e9) return std::nullopt;
    seconds = 60 * seconds + *number;
  }
  return seconds;
}

/// From "main/increment/overtime", any of which may be left out.
void set_clocks(GgfGame& game, std::string_view key, std::string_view value) {
  std::vector<std::string_view> parts = io::split(value, "/");
  parts.resize(3);
  const auto part = [&](size_t i) { return parse_seconds(parts[i]).value_or(0); };
  std::optional<GgfClock> clock;
  if (part(0) + part(1) + part(2) > 0) clock = {part(0) > 0 ? part(0) : part(1), part(1), part(2)};
  if (key != "tw") game.clocks[0] = clock;
  if (key != "tb") game.clocks[1] = clock;
}

void play_as(GgfGame& game, Color color, std::string_view value) {
  const size_t before = game.live.record().plies.size();
  game.play(value);
  if (game.live.record().plies.size() > before && game.live.board().to_move() == color)
    throw Error("it is not {}'s turn", name_of(color));
}

}  // namespace

void GgfGame::play(std::string_view text) {
  const std::vector<std::string_view> fields = io::split(text, "/");
  const Move move = parse_move(live.game(), io::trim(fields[0]));
  if (move == kPass && live.board().over()) return;
  live.play_checked(move);
  // Programs that have no evaluation to give write 0.
  const double discs =
      fields.size() > 1 ? io::to_number<double>(io::trim(fields[1])).value_or(0) : 0;
  if (discs != 0 && std::abs(discs) <= 64)
    live.score_last(search::value_of_discs(discs, live.game().defaults().margin_scale));
  std::optional<GgfClock>& clock = clocks[static_cast<size_t>(opposite(live.board().to_move()))];
  // A move with no time is one of an opening, and earns no increment.
  const std::optional<double> used = fields.size() > 2 ? parse_seconds(fields[2]) : std::nullopt;
  if (!clock || !used) return;
  clock->seconds -= *used;
  if (clock->seconds < 0) clock->seconds += std::exchange(clock->overtime, 0);
  clock->seconds = std::max(0.0, clock->seconds) + clock->increment;
}

GgfGame parse_ggf(const Game& game, std::string_view text) {
  std::string_view rest = text.substr(text.starts_with("(;") ? 2 : 0);
  GgfGame parsed{LiveGame(game)};
  LiveGame& live = parsed.live;
  bool named = false;
  for (size_t open = rest.find('['); open != std::string_view::npos; open = rest.find('[')) {
    const size_t close = rest.find(']', open);
    if (close == std::string_view::npos) throw Error("a \"[\" is never closed");
    const std::string key = io::lower_case(io::trim(rest.substr(0, open)));
    const std::string_view given = io::trim(rest.substr(open + 1, close - open - 1));
    const std::string value = io::lower_case(given);
    rest.remove_prefix(close + 1);
    if (key == "gm") {
      if (value != "othello" && value != "reversi")
        throw Error("it is a game of {}", io::quote(value));
      expect_game(game, "reversi", 8);
      named = true;
    } else if (key == "ty") {
      check_type(game, value);
    } else if (key == "ti" || key == "tb" || key == "tw") {
      set_clocks(parsed, key, value);
    } else if (key == "bo") {
      if (!live.record().plies.empty()) throw Error("its board comes after its moves");
      live = LiveGame(game, parse_start(game, value));
    } else if (key == "b" || key == "w") {
      at_place(fmt::format("move {}", live.record().plies.size() + 1),
               [&] { play_as(parsed, key == "b" ? Color::kBlack : Color::kWhite, value); });
    } else {
      parsed.tags[key] = given;
    }
  }
  if (!named) throw Error("it does not name its game with GM[]");
  return parsed;
}

std::string ggf_move(const Game& game, Move move) {
  std::string name = move == kPass ? "PA" : move_name(game, move);
  if (move != kPass) name[0] += 'A' - 'a';
  return name;
}

std::string ggf_text(const Game& game, const GameRecord& record, std::string_view tags,
                     int move_seconds, std::array<double, 2> margin_scales) {
  const auto first = first_board(game, record.board);
  std::string board = board_text(game, *first);
  std::ranges::replace(board, 'X', '*');
  std::string text = fmt::format("(;GM[Othello]PC[flipstone]{}TY[8]BO[8 {}]", tags, board);
  Color color = first->to_move();
  for (const Ply& ply : record.plies) {
    std::string fields =
        ply.has_score()
            ? fmt::format("/{:.2f}",
                          ply.expected_margin(game, margin_scales[static_cast<size_t>(color)]))
            : "";
    if (move_seconds > 0) fields += fmt::format("{}/{}", fields.empty() ? "/" : "", move_seconds);
    text += fmt::format("{}[{}{}]", color == Color::kBlack ? 'B' : 'W', ggf_move(game, ply.move),
                        fields);
    color = opposite(color);
  }
  return text + ";)";
}

namespace {

/// A result is black's, and is marked ":r" after a resignation and ":t" after a timeout.
ReadGame ggf_entry(const Game& game, std::string_view text) {
  GgfGame parsed = parse_ggf(game, text);
  ReadGame read(std::move(parsed.live));
  if (parsed.tags.contains("pb")) read.details.black = parsed.tags["pb"];
  if (parsed.tags.contains("pw")) read.details.white = parsed.tags["pw"];
  read.details.date = parsed.tags["dt"];
  const std::string result = io::lower_case(parsed.tags["re"]);
  const double margin = io::to_number<double>(result.substr(0, result.find(':'))).value_or(0);
  if (margin != 0 && (result.ends_with(":r") || result.ends_with(":t")))
    read.award(margin > 0 ? Color::kBlack : Color::kWhite,
               result.back() == 'r' ? Ending::kResigned : Ending::kLostOnTime);
  return read;
}

Imported read_ggf(const Game& game, std::string_view text, std::string_view name) {
  Imported imported;
  size_t line = 1;
  size_t counted = 0;
  for (size_t start = text.find("(;"); start != std::string::npos;) {
    line += std::ranges::count(text.substr(counted, start - counted), '\n');
    counted = start;
    const size_t next = text.find("(;", start + 2);
    const std::string_view body = text.substr(start + 2, next - start - 2);
    imported.add(fmt::format("{}:{}", name, line),
                 [&] { return ggf_entry(game, body.substr(0, body.rfind(";)"))); });
    start = next;
  }
  return imported;
}

bool shows_ggf(std::string_view line, std::string_view /*start*/) {
  return line.substr(0, line.find_first_of("#%")).find("(;") != std::string_view::npos;
}

std::string write_ggf(const Game& game, std::span<const PlayedGame> games) {
  std::string text;
  for (const PlayedGame& played : games) {
    const char* mark =
        played.is_forfeit() ? ":t" : (played.ending == Ending::kResigned ? ":r" : "");
    const std::string tags =
        fmt::format("{}PB[{}]PW[{}]RE[{:+}{}]",
                    played.date.empty() ? "" : "DT[" + plain_name(played.date) + "]",
                    plain_name(played.black), plain_name(played.white), played.discs(), mark);
    text += ggf_text(game, played.record, tags, 0, played.margin_scales) + "\n";
  }
  return text;
}

}  // namespace

const Format kGgfFormat = {.endings = {".ggf"},
                           .game = "reversi",
                           .keeps_scores = true,
                           .keeps_names = true,
                           .keeps_dates = true,
                           .is_shown_by = shows_ggf,
                           .read = read_ggf,
                           .write = write_ggf};

}  // namespace flipstone::records
