#include "report/match_report.h"

#include <algorithm>

#include "arena/summary.h"
#include "report/chart.h"
#include "report/page.h"

namespace flipstone::report {
namespace {

constexpr size_t kMaxViewers = 12;

std::string cross_table(std::span<const arena::SuiteEntry> entries) {
  std::vector<std::vector<std::string>> rows = {{"The row's score against"}};
  const auto place = [&](const std::string& name) {
    const size_t found = std::find(rows[0].begin() + 1, rows[0].end(), name) - rows[0].begin();
    if (found < rows.size()) return found;
    rows[0].push_back(name);
    rows.push_back({name});
    for (std::vector<std::string>& row : rows) row.resize(rows.size());
    return found;
  };
  for (const arena::SuiteEntry& entry : entries) {
    size_t row = place(entry.result.candidate);
    size_t column = place(entry.result.opponent);
    arena::Pentanomial pairs = entry.result.pentanomial;
    for (int side = row == column ? 1 : 0; side < 2; ++side) {
      rows[row][column] += (rows[row][column].empty() ? "" : "; ") + arena::score_text(pairs);
      std::swap(row, column);
      std::ranges::reverse(pairs);
    }
  }
  return table(rows);
}

std::string llr_chart(const arena::SuiteEntry& entry, const arena::Sprt& sprt) {
  Line path{entry.name, {{0, 0}}};
  for (const auto& [pairs, llr] : entry.llr_path)
    path.points.push_back({static_cast<double>(pairs), llr});
  const double end = path.points.back().x;
  return draw({fmt::format("LLR of the SPRT [{}, {}]", sprt.elo0, sprt.elo1),
               "pairs",
               {path,
                {"passes", {{0, sprt.upper()}, {end, sprt.upper()}}, 2, true},
                {"fails", {{0, sprt.lower()}, {end, sprt.lower()}}, 1, true}}});
}

}  // namespace

std::string match_report(std::span<const arena::SuiteEntry> entries,
                         const std::vector<std::vector<std::string>>& standings) {
  std::string charts;
  std::string games;
  for (const arena::SuiteEntry& entry : entries) {
    if (const auto& sprt = entry.result.test.sprt) charts += llr_chart(entry, *sprt);
    if (std::cmp_less(&entry - entries.data(), kMaxViewers))
      games +=
          game_viewer(*entry.game, entry.samples, entry.result.candidate, entry.result.opponent);
  }
  return page("Arena", (standings.empty() ? "" : table(standings)) +
                           table(arena::suite_rows(entries)) + element("h2", "Cross table") +
                           cross_table(entries) + "<div class=\"charts\">\n" + charts + "</div>\n" +
                           element("h2", "Sample games") + "<div class=\"charts\">\n" + games +
                           "</div>\n");
}

}  // namespace flipstone::report
