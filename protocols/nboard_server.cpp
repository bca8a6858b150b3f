#include "protocols/nboard_server.h"

#include <tbb/concurrent_queue.h>

#include <atomic>
#include <future>

#include "io/stopwatch.h"
#include "io/text.h"
#include "players/clock.h"
#include "protocols/line_reader.h"
#include "records/ggf.h"

namespace flipstone::protocols {
namespace {

/// The first word of `text`, which keeps the rest.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = io::trim(text.substr(word.size()));
  return word;
}

class NboardSession {
 public:
  NboardSession(const Game& game, players::Player& player, std::ostream& output)
      : game_(game), player_(player), output_(output), current_{records::LiveGame(game)} {
    player_.new_game(Random(1));
  }

  /// The protocol asks that an unknown command be ignored.
  void run(std::string_view line) {
    const std::string_view command = take_word(line);
    if (command == "nboard") say("set myname flipstone");
    if (command == "ping") say(fmt::format("pong {}", line));
    if (command == "learn") say("learned");
    if (command == "set") set(line);
    if (command == "move") position().play(line);
    if (command == "go") go();
    if (command == "hint") hint(io::parse_number(line, 1, 1000));
  }

  void say(const std::string& line) { output_ << line << '\n' << std::flush; }

 private:
  records::GgfGame& position() {
    if (!current_) throw Error("the last game could not be read");
    return *current_;
  }

  void set(std::string_view text) {
    const std::string_view key = take_word(text);
    if (key == "depth") depth_ = std::min(io::parse_number(text, 1, 1000), search::kMaxDepth);
    if (key != "game") return;
    // A game that is refused must not leave the one before it to be played on.
    current_.reset();
    current_ = records::parse_ggf(game_, text);
  }

  void go() {
    const records::LiveGame& live = position().live;
    if (live.board().over()) {
      say("=== PA");
      return;
    }
    const std::optional<double> seconds =
        position().seconds[static_cast<size_t>(live.board().to_move())];
    const io::Stopwatch watch;
    const records::Ply ply = player_.choose(
        live, {.depth = depth_, .ms = seconds ? players::allotted_ms({*seconds}, live) : 0});
    say(fmt::format("nodestats {} {:.5f}",
                    player_.engine() != nullptr ? player_.engine()->nodes() : 0, watch.seconds()));
    say(fmt::format("=== {}/{}/{:.2f}", records::ggf_move(game_, ply.move),
                    ply.has_score() ? fmt::format("{:.2f}", ply.expected_margin(game_)) : "",
                    watch.seconds()));
  }

  void hint(size_t count) {
    const records::LiveGame& live = position().live;
    if (live.board().over()) return;
    search::Engine* engine = player_.engine();
    if (engine == nullptr) {
      say(fmt::format("search {} 0 0 0", records::ggf_move(game_, player_.choose(live, {}).move)));
      return;
    }

    say("status thinking");
    const io::Stopwatch watch;
    engine->analyze(
        live.board(), player_.limits({.depth = depth_}), [&](const search::Result& result) {
          for (const search::ScoredMove& scored :
               std::span(result.moves).first(std::min(count, result.moves.size()))) {
            std::string line;
            for (const Move move :
                 scored.move == result.best ? result.pv : std::vector{scored.move})
              line += records::ggf_move(game_, move);
            say(fmt::format(
                "search {} {:.2f} 0 {}", line,
                records::Ply::searched(scored.move, scored.score).expected_margin(game_),
                result.solved ? "100%" : std::to_string(result.depth)));
          }
          say(fmt::format("nodestats {} {:.5f}", engine->nodes(), watch.seconds()));
        });
    say("status");
  }

  const Game& game_;
  players::Player& player_;
  std::ostream& output_;
  std::optional<records::GgfGame> current_;
  int depth_ = 0;
};

bool is_command(std::string_view line, std::string_view command) {
  return take_word(line) == command;
}

}  // namespace

void serve_nboard(const Game& game, players::Player& player, std::istream& input,
                  std::ostream& output) {
  // A second thread reads ahead, so that a ping stops the search that it waits behind.
  tbb::concurrent_bounded_queue<std::string> lines;
  lines.set_capacity(1024);
  std::atomic<int> waiting_pings = 0;
  input.tie(nullptr);
  auto reader = std::async(std::launch::async, [&] {
    try {
      for (auto raw = read_line(input); raw; raw = read_line(input)) {
        const std::string line = io::lower_case(io::trim(*raw));
        if (is_command(line, "quit")) break;
        waiting_pings += is_command(line, "ping") ? 1 : 0;
        lines.push(line);
      }
    } catch (...) {
      lines.push("quit");
      throw;
    }
    lines.push("quit");
  });

  search::Engine* engine = player.engine();
  if (engine != nullptr) engine->stop_when([&] { return waiting_pings > 0; });
  NboardSession session(game, player, output);
  for (std::string line; lines.pop(line), line != "quit";) {
    waiting_pings -= is_command(line, "ping") ? 1 : 0;
    try {
      session.run(line);
    } catch (const Error& error) {
      session.say("status error: " + io::printable(error.what()));
    }
  }
  if (engine != nullptr) engine->stop_when({});
  reader.get();
}

}  // namespace flipstone::protocols
