#pragma once

#include "arena/suite.h"
#include "arena/suite_summary.h"
#include "records/game_writer.h"

namespace flipstone::arena {

/// Plays matches in turn, writes their games, and keeps the journals that let them resume.
class Runner {
 public:
  struct Options {
    /// Where the journals stay; the caller has it locked. If empty, they lie beside the games until
    /// the last match ends.
    std::filesystem::path folder;
    /// For records::GameWriter; may be empty.
    std::string games;
    /// Unset for the threads of this process.
    RemoteSource remote{};
  };

  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void on_note(const std::string& note) = 0;
    /// After each pair of the match at `index`, which has at most `pairs`.
    virtual void on_pair(size_t index, int64_t pairs, const MatchResult& so_far) = 0;
  };

  Runner(Options options, Listener& listener) : options_(std::move(options)), listener_(listener) {}

  std::vector<SuiteEntry> play(std::span<const MatchPlan> plans);

 private:
  void check(std::span<const MatchPlan> plans);
  SuiteEntry play(const MatchPlan& plan, size_t index);

  Options options_;
  Listener& listener_;
  std::vector<std::filesystem::path> journals_;
  std::optional<records::GameWriter> games_;
};

}  // namespace flipstone::arena
