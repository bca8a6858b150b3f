#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "records/game_record.h"

namespace flipstone::report {

/// The numbers of one generation. "generation", "games" and "seconds" are always there.
using Scalars = std::map<std::string, double>;

struct Run {
  std::string name;
  std::shared_ptr<const Game> game;
  std::string config;
  /// The match that each checkpoint plays, in words.
  std::string match;
  std::vector<Scalars> generations;
  /// The final match's result, once there is one.
  std::string strength{};
  /// Pairs of the last match.
  std::vector<records::GameRecord> samples{};
};

/// Each of these overlays the runs: as SVG, as a part of a page, and as a whole page.
std::string strength_chart(std::span<const Run> runs);
std::string run_charts(std::span<const Run> runs);
std::string run_report(std::span<const Run> runs);

}  // namespace flipstone::report
