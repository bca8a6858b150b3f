#include "arena/runner.h"

#include <set>

#include "arena/summary.h"
#include "io/bytes.h"
#include "io/lock.h"
#include "io/stopwatch.h"

namespace flipstone::arena {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kJournalHeader = "flipstone-match 1\n";

bool can_resume(const MatchPlan& plan) {
  return plan.match.candidate.is_known && plan.match.opponent.is_known;
}

}  // namespace

std::vector<SuiteEntry> Runner::play(std::span<const MatchPlan> plans) {
  const bool keeps_journals = !options_.folder.empty();
  if (const std::string& path = options_.games; !path.empty()) {
    games_.emplace(path, records::GameWriter::Format::kResults);
    if (!keeps_journals && !io::is_stream(path) && std::ranges::any_of(plans, can_resume))
      options_.folder = path + ".resume";
  }
  check(plans);
  std::optional<io::Lock> lock;
  const bool is_temporary = !keeps_journals && !options_.folder.empty();
  if (is_temporary) lock.emplace(io::make_folder(options_.folder));

  std::vector<SuiteEntry> entries;
  entries.reserve(plans.size());
  records::finish_after(games_ ? &*games_ : nullptr, [&] {
    for (const MatchPlan& plan : plans) entries.push_back(play(plan, entries.size()));
  });

  if (is_temporary) {
    lock.reset();
    for (const fs::path& journal : journals_) fs::remove(journal);
    if (fs::is_empty(options_.folder)) fs::remove(options_.folder);
  }
  return entries;
}

void Runner::check(std::span<const MatchPlan> plans) {
  std::set<std::string> started;
  for (const MatchPlan& plan : plans) {
    if (games_) games_->check(*plan.match.game);
    // A program that cannot start is found before the first match, not before its own.
    for (const players::Entrant* entrant : {&plan.match.candidate, &plan.match.opponent}) {
      if (plans.size() > 1 && started.insert(entrant->identity).second)
        entrant->make_player()->new_game(Random(0));
    }
  }
}

SuiteEntry Runner::play(const MatchPlan& plan, size_t index) {
  Match match = plan.match;
  if (options_.remote) match.remote = options_.remote(match);
  SuiteEntry entry{plan.name, {}, 0, match.game};
  std::optional<io::Journal> journal;
  if (!options_.folder.empty() && can_resume(plan)) {
    const std::string identity = plan.identity();
    journals_.push_back(options_.folder / fmt::format("{:08x}.journal", io::checksum(identity)));
    if (fs::exists(journals_.back()))
      listener_.on_note("Resuming from " + journals_.back().string());
    journal.emplace(journals_.back(), fmt::format("{}{}\n", kJournalHeader, identity));
  }
  size_t faults_shown = 0;
  const auto on_pair = [&](const Pair& pair, const MatchResult& so_far) {
    if (games_) {
      games_->write(*match.game, pair[0], so_far.candidate, so_far.opponent);
      games_->write(*match.game, pair[1], so_far.opponent, so_far.candidate);
    }
    for (; faults_shown < so_far.faults.size(); ++faults_shown)
      listener_.on_note(fault_text(so_far.faults[faults_shown]));
    const int64_t done = pair_count(so_far.pentanomial);
    if (done == 1) entry.samples = {pair[0], pair[1]};
    // The longer the path, the fewer of its points are kept.
    if (match.test.sprt && done % (done / 256 + 1) == 0)
      entry.llr_path.emplace_back(done, match.test.sprt->llr(so_far.pentanomial));
    listener_.on_pair(index, match.pairs, so_far);
  };
  const io::Stopwatch clock;
  const MatchResult& result = entry.result =
      play_match(match, plan.opening_source(), on_pair, journal ? &*journal : nullptr);
  if (result.kept_pairs > 0 && result.kept_pairs == pair_count(result.pentanomial)) {
    const char* doubt = match.candidate.is_network && match.opponent.is_network
                            ? ""
                            : ". If a player has changed in a file that its command does not name, "
                              "delete that journal";
    listener_.on_note(fmt::format("No game was played: all {} pairs are from {}{}",
                                  result.kept_pairs, journals_.back().string(), doubt));
  }
  if (result.out_of_openings) {
    listener_.on_note(
        fmt::format("The openings run out after {} of {} pairs; a repeat would be no new evidence",
                    pair_count(result.pentanomial), match.pairs));
  }
  if (match.test.sprt)
    entry.llr_path.emplace_back(pair_count(result.pentanomial),
                                match.test.sprt->llr(result.pentanomial));
  entry.seconds = clock.seconds();
  return entry;
}

}  // namespace flipstone::arena
