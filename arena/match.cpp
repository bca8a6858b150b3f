#include "arena/match.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <unordered_set>

namespace flipstone::arena {
namespace {

using PlayerPointer = std::unique_ptr<players::Player>;

records::GameRecord play_game(const Game& game, const records::Opening& opening,
                              players::Player& black, players::Player& white, Random seed) {
  black.new_game(seed.child(0));
  white.new_game(seed.child(1));
  records::LiveGame live(game, opening);
  while (!live.board().over()) {
    live.play((live.board().to_move() == Color::kBlack ? black : white).choose(live, {}));
  }
  return live.record();
}

class Tally {
 public:
  Tally(const std::string& candidate, const std::string& opponent) : result_{candidate, opponent} {}
  const MatchResult& result() const { return result_; }

  void add(const Pair& pair) { ++result_.pentanomial[add(pair[0], 1) + add(pair[1], -1)]; }

 private:
  /// Returns the candidate's half-points. `side` is +1 if it played black.
  size_t add(const records::GameRecord& record, int side) {
    Random digest(std::hash<std::string>()(record.board));
    for (const records::Ply& ply : record.plies) digest = digest.child(ply.move);
    if (games_.insert(digest.next()).second) ++result_.distinct_games;
    if (record.margin > 0) ++result_.black_wins;
    const int margin = side * record.margin;
    ++(margin == 0 ? result_.draws : (margin > 0 ? result_.wins : result_.losses));
    return margin == 0 ? 1 : (margin > 0 ? 2 : 0);
  }

  MatchResult result_;
  std::unordered_set<uint64_t> games_;
};

}  // namespace

MatchResult play_match(const Game& game, const players::Entrant& candidate,
                       const players::Entrant& opponent, std::span<const records::Opening> openings,
                       Random seed, const PairListener& on_pair) {
  tbb::enumerable_thread_specific<PlayerPointer> candidates(candidate.make_player);
  tbb::enumerable_thread_specific<PlayerPointer> opponents(opponent.make_player);
  Tally tally(candidate.name, opponent.name);
  size_t next = 0;

  const auto deal = [&](tbb::flow_control& flow) {
    if (next == openings.size()) flow.stop();
    return next++;
  };
  const auto play = [&](size_t index) {
    players::Player& first = *candidates.local();
    players::Player& second = *opponents.local();
    return Pair{play_game(game, openings[index], first, second, seed.child(2 * index)),
                play_game(game, openings[index], second, first, seed.child(2 * index + 1))};
  };
  const auto count = [&](const Pair& pair) {
    tally.add(pair);
    if (on_pair) on_pair(pair, tally.result());
  };
  tbb::parallel_pipeline(
      size_t{8} * tbb::this_task_arena::max_concurrency(),
      tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, deal) &
          tbb::make_filter<size_t, Pair>(tbb::filter_mode::parallel, play) &
          tbb::make_filter<Pair, void>(tbb::filter_mode::serial_in_order, count));
  return tally.result();
}

}  // namespace flipstone::arena
