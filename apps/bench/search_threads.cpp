#include <fmt/core.h>
#include <future>
#include "apps/bench/median.h"
#include "base/io/stopwatch.h"
#include "engine/games.h"
#include "engine/players/loader.h"
#include "engine/search/engine.h"
#include "selfplay/selfplay.h"

namespace flipstone::bench {

// How much sooner two threads reach a depth than one.
//
//   flipstone-threads [POSITIONS [SECONDS]]
//
// The positions are from each shipped network's own games. Each is searched to the first depth that
// takes one thread those seconds; one that is decided before that is passed over. Two separate
// searches at once show what the machine gives threads that share nothing. The median stands beside
// the total, which one position can sway: the threads search another tree than one does.
namespace {

struct Effort {
  int depth = 0;
  double seconds = 0;
  double nodes = 0;

  void add(const Effort& other) {
    seconds += other.seconds;
    nodes += other.nodes;
  }
};

/// The effort with which `is_enough` first holds; depth 0 if the search ends first.
Effort search_until(search::Engine& engine, const Board& board, const auto& is_enough) {
  Effort end;
  engine.clear();
  engine.stop_when([&] { return end.depth > 0; });
  const io::Stopwatch watch;
  const auto report = [&](const search::Result& result) {
    if (end.depth == 0) {
      end = {is_enough(result.depth, watch.seconds()) ? result.depth : 0, watch.seconds(),
             static_cast<double>(result.nodes)};
    }
  };
  engine.analyze(board, {.depth = 30}, report, {.lines = 0});
  return end;
}

void compare(const std::string& network, size_t plies, int positions, double seconds) {
  players::Loader loader;
  const auto load = [&](const char* keys) {
    return loader.load(GameVariant(), players::parse_spec(network + keys));
  };
  const selfplay::Plan plan{load(",depth=3"), Random(1), {.opening_balance = 0.3}};
  const players::Factory one = load(",threads=1");
  // As in a match, an engine keeps its table's memory from one search to the next.
  const std::array players{one.make_player(), load(",threads=2").make_player(), one.make_player()};
  std::array<Effort, 3> sums;
  std::vector<double> speeds;
  for (const records::GameRecord& record : selfplay::play_games(plan, 10 * positions)) {
    if (std::ssize(speeds) == positions || record.plies.size() < plies + 16) continue;
    records::LiveGame live(*one.game, record.opening());
    live.rewind_to(plies);
    const Effort alone = search_until(*players[0]->engine(), live.board(),
                                      [&](int, double taken) { return taken >= seconds; });
    if (alone.depth == 0) continue;
    sums[0].add(alone);
    const auto repeat_with = [&](size_t player) {
      return search_until(*players[player]->engine(), live.board(),
                          [&](int reached, double) { return reached >= alone.depth; });
    };
    const Effort together = repeat_with(1);
    sums[1].add(together);
    speeds.push_back(alone.seconds / together.seconds);
    auto other = std::async(std::launch::async, repeat_with, 2);
    sums[2].add(repeat_with(0));
    sums[2].add(other.get());
  }
  if (speeds.empty()) throw Error("no position of {} takes that long", network);
  const double speed = sums[0].seconds / sums[1].seconds;
  const double nodes = sums[1].nodes / sums[0].nodes;
  fmt::print(
      "{}: {} positions, {:.1f} s on one thread and {:.1f} s on two, {:.2f} times as fast: {:.2f} "
      "times the nodes, at {:.2f} times the rate; median {:.2f}; two separate searches, {:.2f} "
      "times\n",
      network, speeds.size(), sums[0].seconds, sums[1].seconds, speed, nodes, speed * nodes,
      median(speeds), 4 * sums[0].seconds / sums[2].seconds);
}

}  // namespace

}  // namespace flipstone::bench

int main(int count, char** words) try {
  const int positions = count > 1 ? std::stoi(words[1]) : 50;
  const double seconds = count > 2 ? std::stod(words[2]) : 1;
  flipstone::bench::compare("reversi-pattern", 16, positions, seconds);
  flipstone::bench::compare("gomoku", 12, positions, seconds);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
