#pragma once

#include <span>

#include "io/files.h"
#include "io/stopwatch.h"
#include "pipeline/run_paths.h"
#include "report/run_report.h"

namespace flipstone::pipeline {

/// What the reports show of a run, which may be going on. Throws if the folder holds none.
report::Run read_run(const std::filesystem::path& folder);

/// Keeps a run's report.html and its TensorBoard events in step with its metrics.
class RunReporter {
 public:
  RunReporter(const Game& game, RunPaths paths);

  /// Adds the event. It writes the page too, unless that would take a fiftieth of the time.
  void add(const report::Scalars& metrics, std::span<const records::GameRecord> samples);
  void write_page(std::span<const records::GameRecord> samples);

 private:
  const Game& game_;
  RunPaths paths_;
  io::Appender events_;
  io::Stopwatch since_page_;
  double pause_ = 0;
};

}  // namespace flipstone::pipeline
