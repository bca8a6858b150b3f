#include "report/run_report.h"

#include <algorithm>

#include "io/error.h"
#include "report/chart.h"
#include "report/page.h"

namespace flipstone::report {
namespace {

/// A scalar, and what a legend adds to the run's name for it.
using Curve = std::pair<std::string, std::string>;

Chart chart_of(std::span<const Run> runs, const std::string& title,
               const std::vector<Curve>& curves, double scale = 1) {
  const bool is_long = std::ranges::any_of(runs, [](const Run& run) {
    return !run.generations.empty() && run.generations.back().at("seconds") > 150;
  });
  Chart chart{title, is_long ? "minutes" : "seconds"};
  for (size_t i = 0; i < runs.size(); ++i) {
    for (const auto& [key, label] : curves) {
      Line& line =
          chart.lines.emplace_back(Line{runs[i].name + label, {}, i, key != curves.front().first});
      for (const Scalars& scalars : runs[i].generations) {
        if (!scalars.contains(key)) continue;
        const auto read = [&, &name = key](const char* suffix) {
          return scale * scalars.at(scalars.contains(name + suffix) ? name + suffix : name);
        };
        line.points.push_back(
            {scalars.at("seconds") / (is_long ? 60 : 1), read(""), read("_low"), read("_high")});
      }
    }
  }
  return chart;
}

std::string overview(std::span<const Run> runs) {
  std::vector<std::vector<std::string>> rows = {
      {"Run", "Game", "Generations", "Games", "Minutes", "Final match, with its 95% interval"}};
  for (const Run& run : runs) {
    Scalars last = run.generations.empty() ? Scalars() : run.generations.back();
    rows.push_back({run.name, run.game->variant().describe(),
                    fmt::format("{:.0f}", last["generation"]), fmt::format("{:.0f}", last["games"]),
                    fmt::format("{:.1f}", last["seconds"] / 60),
                    run.strength.empty() ? "none yet" : run.strength});
  }
  return table(rows);
}

}  // namespace

std::string strength_chart(std::span<const Run> runs) {
  Chart chart = chart_of(runs, "Score in %, with its 95% interval", {{"arena/score", ""}}, 100);
  for (size_t i = 0; i < runs.size(); ++i) chart.lines[i].name += ": " + runs[i].match;
  return draw(chart);
}

std::string run_charts(std::span<const Run> runs) {
  const auto single = [&](const std::string& title, const std::string& key) {
    return draw(chart_of(runs, title, {{key, ""}}));
  };
  return overview(runs) + "<div class=\"charts\">\n" +
         single("Elo above generation 0, with its 95% interval", "rating/elo") +
         strength_chart(runs) +
         draw(chart_of(runs, "Value loss",
                       {{"loss", ", training"}, {"held_out_loss", ", held out"}})) +
         single("Games a second", "games_per_second") + single("Learning rate", "learning_rate") +
         single("Policy loss", "policy_loss") + single("Policy gradient: entropy", "entropy") +
         draw(chart_of(runs, "Policy gradient: size of the change",
                       {{"clipped_share", ", clipped share"}, {"kl", ", KL"}})) +
         "</div>\n";
}

std::string run_report(std::span<const Run> runs) {
  std::string html = run_charts(runs);
  for (const Run& run : runs) {
    html += element("h2", runs.size() > 1 ? run.name : "Sample games and config");
    html += game_viewer(*run.game, run.samples, "network", "opponent");
    html += "<details><summary>Config</summary>" + element("pre", run.config) + "</details>\n";
  }
  return page(runs.size() == 1 ? "Run " + runs.front().name : fmt::format("{} runs", runs.size()),
              html);
}

}  // namespace flipstone::report
