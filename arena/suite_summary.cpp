#include "arena/suite_summary.h"

#include <algorithm>

#include "arena/summary.h"
#include "io/text.h"

namespace flipstone::arena {

Verdict suite_verdict(std::span<const SuiteEntry> entries) {
  Verdict worst = Verdict::kPass;
  for (const SuiteEntry& entry : entries)
    worst = std::max(worst, entry.result.verdict().value_or(Verdict::kPass));
  return worst;
}

std::vector<std::vector<std::string>> suite_rows(std::span<const SuiteEntry> entries) {
  std::vector<std::vector<std::string>> rows = {{"Match", "Pairs", "Score", "Elo", "Black",
                                                 "Forfeits", "Test", "Verdict", "Candidate",
                                                 "Opponent"}};
  for (const SuiteEntry& entry : entries) {
    const MatchResult& result = entry.result;
    const std::optional<Verdict> verdict = result.verdict();
    rows.push_back({entry.name, std::to_string(pair_count(result.pentanomial)),
                    score_text(result.pentanomial), elo_text(result.pentanomial),
                    black_share_text(result), std::to_string(result.forfeits), test_text(result),
                    verdict ? name_of(*verdict) : "", result.candidate_spec, result.opponent_spec});
  }
  return rows;
}

std::string junit_xml(std::string_view suite, std::span<const SuiteEntry> entries) {
  const std::string suite_name = io::escape_markup(suite);
  std::string cases;
  int failures = 0;
  int errors = 0;
  double total_seconds = 0;
  for (const SuiteEntry& entry : entries) {
    const MatchResult& result = entry.result;
    total_seconds += entry.seconds;
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                         suite_name, io::escape_markup(entry.name), entry.seconds);
    if (const Verdict verdict = result.verdict().value_or(Verdict::kPass);
        verdict == Verdict::kVoid) {
      ++errors;
      cases += fmt::format("      <error type=\"forfeits\" message=\"{}\"/>\n",
                           io::escape_markup(void_text(result)));
    } else if (verdict != Verdict::kPass) {
      ++failures;
      cases += fmt::format("      <failure type=\"{}\" message=\"{}; {}\"/>\n", name_of(verdict),
                           score_text(result.pentanomial), io::escape_markup(test_text(result)));
    }
    cases += fmt::format("      <system-out>{}</system-out>\n    </testcase>\n",
                         io::escape_markup(match_text(result)));
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" time=\"{:.3f}\">\n"
      "{}  </testsuite>\n</testsuites>\n",
      suite_name, entries.size(), failures, errors, total_seconds, cases);
}

}  // namespace flipstone::arena
