#include <algorithm>

#include "cli/command.h"
#include "cli/outputs.h"
#include "pipeline/run_reporter.h"

namespace flipstone::cli {
namespace {

ExitCode run_report(const Arguments& arguments) {
  const std::vector<std::string> folders = arguments.all("RUN");
  if (folders.empty()) throw Error("a run folder is needed");
  std::vector<report::Run> runs(folders.size());
  std::ranges::transform(folders, runs.begin(), pipeline::read_run);
  const bool names_clash = std::ranges::any_of(runs, [&](const report::Run& one) {
    return std::ranges::count(runs, one.name, &report::Run::name) > 1;
  });
  for (size_t i = 0; i < runs.size() && names_clash; ++i) runs[i].name = folders[i];

  const std::string out = arguments.text("--out", "report.html");
  const std::string ending = io::lower_case(std::filesystem::path(out).extension().string());
  at_place("--out", [&] { io::parse_choice(ending, {".html", ".htm", ".svg"}); });
  // A run's own page is this very page.
  std::error_code absent;
  const bool is_own =
      folders.size() == 1 &&
      std::filesystem::equivalent(out, pipeline::RunPaths{folders[0]}.report(), absent);
  const OutputGate gate({{"--out", is_own ? "" : out, {ending}}});
  io::check_writable(out);
  io::write_file(out, ending == ".svg" ? report::strength_chart(runs) : report::run_report(runs));
  fmt::print("{}\n", out);
  return kDone;
}

}  // namespace

Command report_command() {
  return {"report",
          "Overlay the curves of runs in one page",
          "runs/reversi runs/reversi-pg --out both.html",
          {{"RUN", "DIR...", "The run folders", Option::Kind::kRepeated},
           {"--out", "FILE",
            "The page (default: report.html); ending in .svg, the strength chart alone"}},
          run_report};
}

}  // namespace flipstone::cli
