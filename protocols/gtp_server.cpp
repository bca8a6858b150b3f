#include "protocols/gtp_server.h"
#include "players/clock.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <span>

#include "engine/core/notation.h"
#include "io/text.h"
#include "protocols/line_reader.h"

namespace flipstone::protocols {
namespace {

using Arguments = std::span<const std::string_view>;

std::string_view argument(Arguments arguments, size_t index) {
  if (index >= arguments.size()) throw Error("syntax error");
  return arguments[index];
}

template <class Number>
Number number(Arguments arguments, size_t index) {
  const std::optional<Number> parsed = io::to_number<Number>(argument(arguments, index));
  if (!parsed) throw Error("syntax error");
  return *parsed;
}

Color parse_color(std::string_view word) {
  if (word == "b" || word == "black") return Color::kBlack;
  if (word == "w" || word == "white") return Color::kWhite;
  throw Error("syntax error");
}

/// Drops comments and control characters, as the specification asks, and folds the case.
std::string preprocess(std::string line) {
  line.resize(std::min(line.find('#'), line.size()));
  std::erase_if(line,
                [](unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 127; });
  return io::lower_case(line);
}

class GtpSession {
 public:
  GtpSession(const Game& game, players::Player& player)
      : game_(game), player_(player), live_(game) {
    const auto constant = [](const char* text) { return [text](Arguments) { return text; }; };
    const auto method = [this](std::string (GtpSession::*member)(Arguments)) {
      return [this, member](Arguments arguments) { return (this->*member)(arguments); };
    };
    commands_ = {
        {"protocol_version", constant("2")},
        {"name", constant("flipstone")},
        {"version", constant(FLIPSTONE_VERSION)},
        {"quit", constant("")},
        {"komi", constant("")},
        {"list_games", constant("Othello")},
        {"known_command", method(&GtpSession::known_command)},
        {"list_commands", method(&GtpSession::list_commands)},
        {"set_game", method(&GtpSession::set_game)},
        {"boardsize", method(&GtpSession::boardsize)},
        {"clear_board", method(&GtpSession::clear_board)},
        {"play", method(&GtpSession::play)},
        {"genmove", method(&GtpSession::genmove)},
        {"reg_genmove", method(&GtpSession::reg_genmove)},
        {"undo", method(&GtpSession::undo)},
        {"time_settings", method(&GtpSession::time_settings)},
        {"time_left", method(&GtpSession::time_left)},
        {"final_score", method(&GtpSession::final_score)},
        {"showboard", [this](Arguments) { return "\n" + draw_board(game_, live_.board()); }},
    };
    clear_board({});
  }

  /// A command that fails changes nothing.
  std::string run(std::string_view name, Arguments arguments) {
    const auto command = commands_.find(name);
    if (command == commands_.end()) throw Error("unknown command");
    const size_t before = live_.record().plies.size();
    try {
      return command->second(arguments);
    } catch (const Error&) {
      live_.rewind_to(before);
      throw;
    }
  }

 private:
  std::string known_command(Arguments arguments) {
    return commands_.contains(argument(arguments, 0)) ? "true" : "false";
  }

  std::string list_commands(Arguments /*arguments*/) {
    std::string names;
    for (const auto& command : commands_) names += (names.empty() ? "" : "\n") + command.first;
    return names;
  }

  std::string set_game(Arguments arguments) {
    const std::string_view name = argument(arguments, 0);
    if (name != "othello" && name != "reversi") throw Error("unsupported game");
    return clear_board({});
  }

  std::string boardsize(Arguments arguments) {
    if (number<int>(arguments, 0) != game_.size()) throw Error("unacceptable size");
    return clear_board({});
  }

  std::string clear_board(Arguments /*arguments*/) {
    live_.rewind_to(0);
    undo_points_.clear();
    clocks_.fill(full_clock_);
    player_.new_game(Random(games_++));
    return "";
  }

  /// Makes it the turn of `color`, if a pass that the controller left out does so.
  bool reach_turn(Color color) {
    if (live_.board().to_move() != color && live_.board().is_legal(kPass)) live_.play({kPass});
    return live_.board().to_move() == color && !live_.board().over();
  }

  std::string play(Arguments arguments) {
    const Color color = parse_color(argument(arguments, 0));
    const std::string_view vertex = argument(arguments, 1);
    const Move move = at_place("illegal move", [&] { return parse_move(game_, vertex); });
    const size_t before = live_.record().plies.size();
    if (move != kPass || !live_.board().over()) {
      if (!reach_turn(color) || !live_.board().is_legal(move)) throw Error("illegal move");
      live_.play({move});
    }
    undo_points_.push_back(before);
    return "";
  }

  std::string genmove(Arguments arguments) {
    const Color color = parse_color(argument(arguments, 0));
    const size_t before = live_.record().plies.size();
    Move move = kPass;
    if (!live_.board().over()) {
      if (!reach_turn(color)) throw Error("it is {}'s turn", name_of(opposite(color)));
      move = player_.choose(live_, {.ms = spend(clocks_[static_cast<size_t>(color)])}).move;
      live_.play({move});
    }
    undo_points_.push_back(before);
    return move_name(game_, move);
  }

  std::string reg_genmove(Arguments arguments) {
    std::string move = genmove(arguments);
    undo({});
    return move;
  }

  std::string undo(Arguments /*arguments*/) {
    if (undo_points_.empty()) throw Error("cannot undo");
    live_.rewind_to(undo_points_.back());
    undo_points_.pop_back();
    return "";
  }

  std::string time_settings(Arguments arguments) {
    const auto main_time = number<double>(arguments, 0);
    const players::Clock overtime{number<double>(arguments, 1), 0, number<int>(arguments, 2)};
    const bool unlimited = overtime.seconds > 0 && overtime.moves == 0;
    full_clock_ =
        unlimited ? players::Clock{} : (main_time > 0 ? players::Clock{main_time} : overtime);
    clocks_.fill(full_clock_);
    return "";
  }

  std::string time_left(Arguments arguments) {
    const Color color = parse_color(argument(arguments, 0));
    clocks_[static_cast<size_t>(color)] = {std::max(0.001, number<double>(arguments, 1)), 0,
                                           number<int>(arguments, 2)};
    return "";
  }

  /// Takes a move's share off the clock, in case no time_left follows; 0 without a clock.
  int spend(players::Clock& clock) const {
    if (!(clock.seconds > 0)) return 0;
    const int ms = players::allotted_ms(clock, live_);
    if (clock.moves == 0) clock.seconds = std::max(0.001, clock.seconds - ms / 1000.0);
    return ms;
  }

  std::string final_score(Arguments /*arguments*/) {
    if (!live_.board().over()) throw Error("cannot score");
    const int margin = live_.record().margin;
    return margin == 0 ? "0" : fmt::format("{}+{}", margin > 0 ? 'B' : 'W', std::abs(margin));
  }

  const Game& game_;
  players::Player& player_;
  records::LiveGame live_;
  std::map<std::string, std::function<std::string(Arguments)>, std::less<>> commands_;
  /// The length of the game before each move that the controller knows of.
  std::vector<size_t> undo_points_;
  players::Clock full_clock_;
  std::array<players::Clock, 2> clocks_{};
  uint64_t games_ = 0;
};

}  // namespace

void serve_gtp(const Game& game, players::Player& player, std::istream& input,
               std::ostream& output) {
  GtpSession session(game, player);
  while (const std::optional<std::string> raw = read_line(input)) {
    const std::string line = preprocess(*raw);
    const std::vector<std::string_view> words = io::words(line);
    if (words.empty()) continue;
    const bool has_id = io::to_number<uint64_t>(words[0]).has_value();
    const std::string_view id = has_id ? words[0] : "";
    const Arguments command = Arguments(words).subspan(has_id ? 1 : 0);
    try {
      const std::string_view name = argument(command, 0);
      output << fmt::format("={} {}\n\n", id, session.run(name, command.subspan(1))) << std::flush;
      if (name == "quit") return;
    } catch (const Error& error) {
      output << fmt::format("?{} {}\n\n", id, error.what()) << std::flush;
    }
  }
}

}  // namespace flipstone::protocols
