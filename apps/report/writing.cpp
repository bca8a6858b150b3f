#include "apps/report/writing.h"

#include "apps/report/page.h"
#include "apps/report/reports.h"
#include "apps/report/run_report.h"
#include "base/io/bundle.h"
#include "base/io/files.h"
#include "base/io/text.h"
#include "engine/games.h"
#include "engine/records/outputs.h"

namespace flipstone::report {
namespace {

std::string model_page(const std::string& path) {
  const network::Model model = players::load_network(path);
  const auto game = make_game(model.variant);
  return page("What " + path + " has learnt",
              insight_pictures(*game, study::look_into(*game, model)));
}

std::string runs_page(const std::vector<std::filesystem::path>& folders, bool is_svg) {
  std::vector<train::RunRecord> runs;
  for (const std::string& name : train::run_names(folders))
    runs.emplace_back(train::read_run(folders[runs.size()])).name = name;
  return is_svg ? strength_chart(runs) : run_report(runs);
}

}  // namespace

void Options::declare(Schema& keys) {
  keys.texts("RUN", folders, "a dir",
             "The run folders; or one model, for pictures of what it has learnt.");
  keys.text("out", out, "a file", "The page; ending in .svg, the strength chart alone.");
}

io::Json write_report(const Options& options) {
  const auto& [folders, out] = options;
  if (folders.empty()) throw Error("a run folder is needed");
  const std::string ending = io::ending_of(out);
  at_place("--out", [&] { io::parse_choice(ending, {".html", ".htm", ".svg"}); });
  const bool is_model = folders.size() == 1 && ending != ".svg" &&
                        std::filesystem::is_regular_file(io::find_model(folders[0]));
  const std::string text = is_model ? model_page(folders[0])
                                    : runs_page({folders.begin(), folders.end()}, ending == ".svg");
  // A run's own page is this very page.
  std::error_code absent;
  const bool is_own = folders.size() == 1 &&
                      std::filesystem::equivalent(out, io::RunPaths{folders[0]}.report(), absent);
  const records::OutputGate gate({{"--out", is_own ? "" : out, {ending}}});
  io::check_writable(out);
  io::write_file(out, text);
  return {{"out", out}};
}

}  // namespace flipstone::report
