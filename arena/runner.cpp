#include "arena/runner.h"
#include <fmt/ranges.h>
#include <set>
#include "base/io/scope.h"
#include "engine/games.h"
#include "engine/players/external/external.h"
#include "engine/records/game_writer.h"
#include "engine/search/signature.h"

namespace flipstone::arena {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kJournalHeader = "flipstone-match 1\n";

bool can_resume(const MatchPlan& plan) {
  return plan.match.candidate.is_known() && plan.match.opponent.is_known();
}

class Runner {
 public:
  Runner(std::span<const MatchPlan> plans, const RunOptions& options, cluster::Executor& executor)
      : plans_(plans), options_(options), executor_(executor), folder_(options.out) {}

  std::vector<SuiteEntry> play() {
    if (const std::string& path = options_.games_out; !path.empty()) {
      games_.emplace(path, records::kResultListFormat);
    }
    check();
    std::optional<io::ResumeFolder> resume;
    if (folder_.empty() && games_ && !io::is_stream(options_.games_out) &&
        std::ranges::any_of(plans_, can_resume))
      folder_ = resume.emplace(options_.games_out).path();

    std::vector<SuiteEntry> entries;
    const auto play_all = [&] {
      for (const MatchPlan& plan : plans_) entries.push_back(play(plan, entries.size()));
    };
    games_ ? games_->fill(play_all) : play_all();
    if (resume) resume->finish(identities_);
    return entries;
  }

 private:
  void check() {
    std::set<std::string> started;
    for (const MatchPlan& plan : plans_) {
      if (games_) games_->check(plan.match.game());
      if (games_) games_->check_room(2 * plan.match.pairs, 0);
      // A program that cannot start is found before the first match, not before its own.
      for (const players::Factory* player : {&plan.match.candidate, &plan.match.opponent}) {
        if (plans_.size() > 1 && started.insert(player->description).second)
          player->make_player()->new_game(Random(0));
      }
    }
  }

  std::optional<io::Journal> open_journal(const MatchPlan& plan) {
    if (folder_.empty() || !can_resume(plan)) return std::nullopt;
    const std::string identity = identities_.emplace_back(plan.identity());
    const fs::path path = folder_ / io::kept_name(identity);
    const bool has_program =
        is_external(plan.match.candidate.spec) || is_external(plan.match.opponent.spec);
    // A program may depend on any file, so only its user can tell that it is unchanged.
    if (fs::exists(path) && has_program && !options_.resume) {
      const fs::path earlier = path.string() + ".earlier";
      fs::rename(path, earlier);
      io::note(
          fmt::format("Starting afresh, as another program may have changed. To go on with its "
                      "earlier games, move {} to {}, and add --resume",
                      earlier.string(), path.string()));
    }
    if (fs::exists(path)) io::note("Resuming from " + path.string());
    return io::Journal(path, fmt::format("{}{}\n", kJournalHeader, identity));
  }

  void write_games(Pair pair, const MatchResult& so_far, const Match& match) {
    if (!games_) return;
    pair[0].margin_scales = {match.candidate.margin_scale(), match.opponent.margin_scale()};
    pair[1].margin_scales = {match.opponent.margin_scale(), match.candidate.margin_scale()};
    pair[0].black = pair[1].white = so_far.candidate;
    pair[0].white = pair[1].black = so_far.opponent;
    for (records::PlayedGame& played : pair) games_->write(match.game(), std::move(played));
  }

  SuiteEntry play(const MatchPlan& plan, size_t index) {
    const Match& match = plan.match;
    SuiteEntry entry{plan.name, {}, 0, match.candidate.game};
    std::optional<io::Journal> journal = open_journal(plan);
    const std::string label =
        plans_.size() > 1 ? fmt::format("match {}/{}  ", index + 1, plans_.size()) : "";
    const io::Progress progress;
    size_t faults_shown = 0;
    const auto on_pair = [&](const Pair& pair, const MatchResult& so_far) {
      write_games(pair, so_far, plan.match);
      for (; faults_shown < so_far.faults.size(); ++faults_shown)
        io::note(fault_text(so_far.faults[faults_shown]));
      const int64_t done = pair_count(so_far.pentanomial);
      if (done == 1) entry.samples = {pair[0], pair[1]};
      // The longer the path, the fewer of its points are kept.
      if (match.test.sprt && done % (done / 256 + 1) == 0)
        entry.llr_path.emplace_back(done, match.test.sprt->llr(so_far.pentanomial));
      progress.show(static_cast<double>(done), static_cast<double>(match.pairs), [&] {
        return fmt::format("{}pair {}/{}  {}  {}", label, done, match.pairs,
                           score_text(so_far.pentanomial), test_text(so_far));
      });
    };

    const io::Stopwatch clock;
    entry.result =
        play_match(match, plan.opening_source(), on_pair, journal ? &*journal : nullptr, executor_);
    const int64_t pairs = pair_count(entry.result.pentanomial);
    if (pairs > 0 && entry.result.kept_pairs == pairs)
      io::note(
          fmt::format("No game was played: all {} pairs are from {}", pairs, folder_.string()));
    if (entry.result.out_of_openings)
      io::note(fmt::format(
          "The openings run out after {} of {} pairs; a repeat would be no new evidence", pairs,
          match.pairs));
    if (match.test.sprt)
      entry.llr_path.emplace_back(pairs, match.test.sprt->llr(entry.result.pentanomial));
    entry.seconds = clock.seconds();
    return entry;
  }

  std::span<const MatchPlan> plans_;
  const RunOptions& options_;
  cluster::Executor& executor_;
  fs::path folder_;
  std::vector<std::string> identities_;
  std::optional<records::GameWriter> games_;
};

}  // namespace

void Terms::declare(Schema& keys) {
  declare_variant(keys, variant);
  keys.text("openings", openings, "a file",
            "A file with one opening a line; without one, balanced openings are generated.");
  keys.number("seed", seed, 0, UINT64_MAX, "Chooses the openings and any random moves.");
}

void MatchPlan::reseed(uint64_t new_seed) {
  seed = new_seed;
  match.seed = Random(seed).child(1);
}

records::OpeningSource MatchPlan::opening_source() const {
  Random random = Random(seed).child(0);
  if (!openings) return records::generated_openings(match.game(), random);
  std::vector<records::Opening> shuffled = *openings;
  random.shuffle(shuffled);
  return records::listed_openings(std::move(shuffled));
}

std::string MatchPlan::identity(std::optional<uint64_t> search_version) const {
  // The other searches play the same moves in every release.
  const std::string version =
      match.candidate.is_tuned || match.opponent.is_tuned
          ? fmt::format(" {}", search_version.value_or(search::version_of(match.game())))
          : "";
  return fmt::format("{}\n{}\n{}\n{} {}{}", match.game().variant().describe(),
                     match.candidate.identity(), match.opponent.identity(), seed,
                     records::checksum_of(openings), version);
}

void RunOptions::declare(Schema& keys) {
  keys.text("games_out", games_out, "a file",
            fmt::format("Write the games, in the format of its ending: {}.",
                        fmt::join(records::written_endings(), ", ")));
  keys.text("out", out, "a dir", "Keep each match's pairs here, to resume or extend it.");
  keys.text("report", report, "a file",
            "Write a page of the results here, in place of report.html in --out.");
  keys.flag("resume", resume,
            "Go on with the kept games of other programs too: you know that they are unchanged.")
      .idle_if([this] { return out.empty() && games_out.empty(); },
               "only --out and --games-out keep games");
  declare_threads(keys, threads);
}

std::string RunOptions::report_path() const {
  return report.empty() && !out.empty() ? (fs::path(out) / "report.html").string() : report;
}

records::OutputGate RunOptions::gate(std::vector<records::Output> others) const {
  if (!out.empty() && fs::is_directory(fs::path(out) / "runs") &&
      (fs::exists(fs::path(out) / "results.csv") || fs::exists(fs::path(out) / "matches")))
    throw Error("--out: {} is a sweep's folder; give the matches one of their own", out);
  others.push_back({"--games-out", games_out, records::written_endings()});
  others.push_back({report.empty() ? "--out" : "--report", report_path(), {".html", ".htm"}});
  return records::OutputGate(others, out);
}

void Environment::write_report(const RunOptions& options, std::span<const SuiteEntry> entries,
                               const Rows& standings) const {
  if (!options.report_path().empty())
    io::write_file(options.report_path(), draw_page(entries, standings));
}

std::vector<SuiteEntry> play_matches(std::span<const MatchPlan> plans, const RunOptions& options,
                                     cluster::Executor& executor) {
  std::vector<SuiteEntry> entries;
  cluster::with_threads(options.threads,
                        [&] { entries = Runner(plans, options, executor).play(); });
  return entries;
}

}  // namespace flipstone::arena
