#include "pipeline/run_reporter.h"

#include "config/job.h"
#include "engine/games.h"
#include "interop/tensorboard.h"
#include "io/text.h"
#include "pipeline/metrics.h"
#include "records/game_file.h"

namespace flipstone::pipeline {
namespace {

namespace fs = std::filesystem;

/// Of a generation that ended `age` seconds ago.
std::string event_of(report::Scalars scalars, double age) {
  const auto step = static_cast<int64_t>(scalars.extract("generation").mapped());
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return interop::scalar_event(step, now.count() - age, scalars);
}

}  // namespace

report::Run read_run(const fs::path& folder) {
  const RunPaths paths{folder};
  if (!fs::exists(paths.state())) throw Error("{}: is not a run folder", folder.string());
  // Not made into a Config, which would need the job's opponents to be there still.
  std::map<std::string, std::string> keys;
  for (const config::Setting& setting : config::load_settings(paths.config())) {
    if (!setting.values.empty()) keys[setting.key] = setting.values.front();
  }
  const auto game = at_place(paths.config().string(), [&] {
    return make_game({keys["game"], io::to_number<int>(keys["size"]).value_or(0), keys["rule"]});
  });
  report::Run run{(fs::weakly_canonical(folder) / "").parent_path().filename().string(), game,
                  io::read_text_file(paths.config(), io::kMebibyte),
                  fmt::format("search={},depth={} against {}", keys["arena.search"],
                              keys["arena.depth"], keys["arena.opponents"]),
                  read_metrics(paths)};
  if (fs::exists(paths.best())) run.strength = network::load_model(paths.best()).origin["strength"];
  if (fs::exists(paths.samples())) run.samples = records::load_games(*game, paths.samples());
  return run;
}

RunReporter::RunReporter(const Game& game, RunPaths paths)
    : game_(game), paths_(std::move(paths)), events_(paths_.events(), 0) {
  std::string bytes = interop::event_file_header();
  const std::vector<report::Scalars> lines = read_metrics(paths_);
  for (const report::Scalars& line : lines)
    bytes += event_of(line, lines.back().at("seconds") - line.at("seconds"));
  events_.write(bytes);
}

void RunReporter::add(const report::Scalars& metrics,
                      std::span<const records::GameRecord> samples) {
  events_.write(event_of(metrics, 0));
  if (since_page_.seconds() >= pause_) write_page(samples);
}

void RunReporter::write_page(std::span<const records::GameRecord> samples) {
  const io::Stopwatch clock;
  io::write_file(paths_.samples(), records::encode_games(game_, samples));
  io::write_file(paths_.report(), report::run_report(std::array{read_run(paths_.folder)}));
  pause_ = 50 * clock.seconds();
  since_page_ = {};
}

}  // namespace flipstone::pipeline
