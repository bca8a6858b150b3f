#include "cli/match_runner.h"

#include <algorithm>
#include <set>

#include "arena/summary.h"
#include "cli/progress.h"
#include "io/bytes.h"
#include "pipeline/spread.h"
#include "report/match_report.h"

namespace flipstone::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kJournalHeader = "flipstone-match 1\n";

class Runner {
 public:
  Runner(const Arguments& arguments, std::span<const pipeline::MatchPlan> plans)
      : ranks_(arguments.ranks),
        keeps_journals_(arguments.has("--out")),
        folder_(arguments.text("--out")) {
    if (arguments.has("--games-out")) {
      const std::string path = arguments.text("--games-out");
      games_.emplace(path);
      if (!keeps_journals_ && !fs::is_other(path) && !path.starts_with("/dev/"))
        folder_ = path + ".resume";
    }
    for (const pipeline::MatchPlan& plan : plans) {
      if (games_) games_->check(*plan.match.game);
      // A program that cannot start is found before the first match, not before its own.
      for (const players::Entrant* entrant : {&plan.match.candidate, &plan.match.opponent}) {
        if (plans.size() > 1 && started_.insert(entrant->identity).second)
          entrant->make_player()->new_game(Random(0));
      }
    }
    if (!folder_.empty()) lock_.emplace(io::make_folder(folder_));
  }

  arena::SuiteEntry play(const pipeline::MatchPlan& plan, const std::string& label) {
    arena::Match match = plan.match;
    if (ranks_ != nullptr) match.venue = pipeline::spread_match(match, *ranks_);
    arena::SuiteEntry entry{plan.name, {}, 0, match.game};
    std::optional<io::Journal> journal;
    if (lock_) {
      const std::string identity = plan.identity();
      journals_.push_back(folder_ / fmt::format("{:08x}.journal", io::checksum(identity)));
      if (fs::exists(journals_.back())) bar_.print("Resuming from " + journals_.back().string());
      journal.emplace(journals_.back(), fmt::format("{}{}\n", kJournalHeader, identity));
    }
    size_t faults_shown = 0;
    const auto on_pair = [&](const arena::Pair& pair, const arena::MatchResult& so_far) {
      if (games_) {
        games_->write(*match.game, pair[0], so_far.candidate, so_far.opponent);
        games_->write(*match.game, pair[1], so_far.opponent, so_far.candidate);
      }
      for (; faults_shown < so_far.faults.size(); ++faults_shown)
        bar_.print(arena::fault_text(so_far.faults[faults_shown]));
      const int64_t done = arena::pair_count(so_far.pentanomial);
      if (done == 1) entry.samples = {pair[0].record, pair[1].record};
      // The longer the path, the fewer of its points are kept.
      if (match.test.sprt && done % (done / 256 + 1) == 0)
        entry.llr_path.emplace_back(done, match.test.sprt->llr(so_far.pentanomial));
      if (!bar_.due()) return;
      bar_.show(done, match.pairs,
                fmt::format("{}pair {}/{}  {}  {}", label, done, match.pairs,
                            arena::score_text(so_far.pentanomial), arena::test_text(so_far)));
    };
    const io::Stopwatch clock;
    const arena::MatchResult& result = entry.result =
        arena::play_match(match, plan.opening_source(), on_pair, journal ? &*journal : nullptr);
    if (result.out_of_openings) {
      bar_.print(fmt::format(
          "The openings run out after {} of {} pairs; a repeat would be no new evidence",
          arena::pair_count(result.pentanomial), match.pairs));
    }
    if (match.test.sprt)
      entry.llr_path.emplace_back(arena::pair_count(result.pentanomial),
                                  match.test.sprt->llr(result.pentanomial));
    entry.seconds = clock.seconds();
    return entry;
  }

  /// Journals that nobody asked for only serve an interrupted run.
  void finish() const {
    if (keeps_journals_ || !lock_) return;
    for (const fs::path& journal : journals_) fs::remove(journal);
    if (fs::is_empty(folder_)) fs::remove(folder_);
  }

 private:
  cluster::Coordinator* ranks_;
  bool keeps_journals_;
  fs::path folder_;
  std::optional<io::FolderLock> lock_;
  std::vector<fs::path> journals_;
  std::optional<records::GameWriter> games_;
  std::set<std::string> started_;
  ProgressBar bar_;
};

}  // namespace

std::vector<Option> with_match_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {{"--openings", "FILE", "One opening a line (default: generated, balanced ones)"},
       {"--seed", "N", "Chooses the openings and any random moves (default: 1)"},
       {"--games-out", "FILE", "Write the games: as GGF or .psq by its ending, else as move lists"},
       {"--out", "DIR", "Keep each match's pairs here, to resume or extend it"},
       {"--report", "FILE", "Write a page of the results (default: report.html in --out)"},
       threads_option(),
       json_option()});
  return with_game_options(options);
}

std::vector<pipeline::Setting> flag_settings(const Arguments& arguments,
                                             const std::vector<std::string>& flags) {
  std::vector<pipeline::Setting> settings;
  for (const std::string& flag : flags) {
    std::string key = flag.substr(2);
    std::ranges::replace(key, '-', '_');
    if (arguments.has(flag)) settings.push_back({key, {arguments.text(flag)}, false, flag});
  }
  return settings;
}

std::vector<arena::SuiteEntry> play_matches(const Arguments& arguments,
                                            std::span<const pipeline::MatchPlan> plans) {
  std::vector<arena::SuiteEntry> entries;
  with_threads(arguments, 0, [&] {
    Runner runner(arguments, plans);
    for (const pipeline::MatchPlan& plan : plans) {
      const std::string label = fmt::format("match {}/{}  ", entries.size() + 1, plans.size());
      entries.push_back(runner.play(plan, plans.size() > 1 ? label : ""));
    }
    runner.finish();
  });
  return entries;
}

void write_report(const Arguments& arguments, std::span<const arena::SuiteEntry> entries,
                  const std::vector<std::vector<std::string>>& standings) {
  if (!arguments.has("--report") && !arguments.has("--out")) return;
  io::write_file(arguments.text("--report", fs::path(arguments.text("--out")) / "report.html"),
                 report::match_report(entries, standings));
}

}  // namespace flipstone::cli
