#pragma once

#include "arena/match.h"
#include "arena/summary.h"
#include "engine/records/outputs.h"

namespace flipstone::arena {

/// The options that every match has, in whatever command.
struct Terms {
  GameVariant variant;
  std::string openings;
  uint64_t seed = 1;

  void declare(Schema& keys);
};

/// A match that is loaded, checked and ready to play.
struct MatchPlan {
  std::string name;
  Match match;
  /// Chooses the openings.
  uint64_t seed = 1;
  /// Those of a file, or null to generate them.
  records::SharedOpenings openings{};

  /// Sets `seed`, and the match's own from it.
  void reseed(uint64_t new_seed);
  records::OpeningSource opening_source() const;
  /// Equal for matches that would play the same games, however long they go on. Under another
  /// version of the search, it names what that version stored.
  std::string identity(std::optional<uint64_t> search_version = {}) const;
};

/// Where matches leave their results, and how they are run.
struct RunOptions {
  std::string games_out;
  /// Where the journals stay. If empty, they lie beside the games until the last match ends.
  std::string out;
  std::string report;
  bool resume = false;
  int threads = 0;

  void declare(Schema& keys);
  /// Empty if there is to be none.
  std::string report_path() const;
  /// For these outputs and for `others`. It must outlive play_matches().
  records::OutputGate gate(std::vector<records::Output> others = {}) const;
};

/// Rows of text, the headings first.
using Rows = std::vector<std::vector<std::string>>;

/// What the program, or the Python package, lends to its matches.
struct Environment {
  /// It may hold players that no file does.
  players::Loader loader;
  cluster::Executor& executor;
  /// Gives the HTML for some matches, and for a tournament's table.
  std::string (*draw_page)(std::span<const SuiteEntry>, const Rows&);

  void write_report(const RunOptions& options, std::span<const SuiteEntry> entries,
                    const Rows& standings = {}) const;
};

/// Plays matches in turn, writes their games, and keeps the journals that let them resume.
std::vector<SuiteEntry> play_matches(std::span<const MatchPlan> plans, const RunOptions& options,
                                     cluster::Executor& executor);

}  // namespace flipstone::arena
