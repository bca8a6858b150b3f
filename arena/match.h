#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "arena/referee.h"
#include "arena/statistics.h"
#include "io/journal.h"
#include "players/entrant.h"
#include "records/openings.h"

namespace flipstone::arena {

/// What a match must show to pass, if anything.
struct StrengthTest {
  std::optional<Sprt> sprt{};
  std::optional<double> min_score{};
  /// The largest share of forfeited games that leaves a test its meaning.
  double max_forfeits = 0.05;
};

/// An opening, and its place in the match.
using Deal = std::pair<int64_t, records::Opening>;

/// Plays pairs elsewhere, a round of deals at a time.
struct RemoteWorkers {
  std::function<size_t()> round_size;
  std::function<std::vector<Pair>(const std::vector<Deal>&)> play;
};

struct Match {
  std::shared_ptr<const Game> game;
  players::Entrant candidate;
  players::Entrant opponent;
  /// An SPRT may end the match sooner, and so may the openings.
  int64_t pairs = 0;
  /// For the players' random moves.
  Random seed{1};
  StrengthTest test{};
  /// Unset for the threads of this process.
  std::optional<RemoteWorkers> remote{};
};

using RemoteSource = std::function<RemoteWorkers(const Match&)>;

struct Fault {
  std::string player;
  /// Counted from 1.
  int64_t game = 0;
  std::string reason;
};

/// From the candidate's side.
struct MatchResult {
  static constexpr size_t kMaxFaults = 20;

  std::string candidate;
  std::string opponent;
  StrengthTest test{};
  int64_t wins = 0;
  int64_t draws = 0;
  int64_t losses = 0;
  Pentanomial pentanomial{};
  /// The games that black won, whoever played it.
  int64_t black_wins = 0;
  int64_t distinct_games = 0;
  /// By either side, and the first few with their reasons.
  int64_t forfeits = 0;
  std::vector<Fault> faults{};
  bool out_of_openings = false;
  /// Those that came from a journal, and were not played again.
  int64_t kept_pairs = 0;
  /// Those of the forfeits that were the candidate's.
  int64_t candidate_forfeits = 0;
  /// Each side's whole spec, with the limits that it really had.
  std::string candidate_spec{};
  std::string opponent_spec{};

  /// Unset without a test.
  std::optional<Verdict> verdict() const;
};

/// Called after each pair, in the order of the openings, with the result so far.
using PairListener = std::function<void(const Pair&, const MatchResult&)>;

/// Plays a pair from each opening, in parallel. The thread count does not change the result.
/// The pairs that `journal` holds are counted rather than played, and new ones are added to it.
MatchResult play_match(const Match& match, const records::OpeningSource& openings,
                       const PairListener& on_pair = {}, io::Journal* journal = nullptr);

}  // namespace flipstone::arena
