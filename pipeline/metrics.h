#pragma once

#include <string>
#include <vector>

#include "pipeline/events.h"
#include "pipeline/run_paths.h"
#include "report/run_report.h"

namespace flipstone::pipeline {

/// One line of metrics.jsonl.
std::string metrics_line(const GenerationReport& report);

/// The numbers of such a line, with the first match's as "arena/score" and the like. Empty if the
/// line is damaged, since nothing but charts depends on it.
report::Scalars scalars_of(std::string_view line);

/// Those of every whole line.
std::vector<report::Scalars> read_metrics(const RunPaths& paths);

/// Drops the lines after that generation's.
void cut_metrics(const RunPaths& paths, int generation);

}  // namespace flipstone::pipeline
