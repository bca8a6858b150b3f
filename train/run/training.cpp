#include "train/run/training.h"

#include <atomic>
#include <mutex>

#include "arena/summary.h"
#include "base/io/bundle.h"
#include "base/io/machine.h"
#include "base/io/terminal.h"
#include "train/run/pipeline.h"
#include "train/run/run_folder.h"

namespace flipstone::train {
namespace {

namespace fs = std::filesystem;

/// Shows a run: a live bar on a terminal, else a line for each generation.
class TrainingProgress final : public Listener {
 public:
  TrainingProgress(const Job& job, std::string out, int ranks)
      : job_(job), out_(std::move(out)), ranks_(ranks) {}

  void on_start(const RunState& state) override {
    first_generation_ = generation_ = state.generation;
    clock_ = {};
    const std::string cores =
        fmt::format("on {} of {} cores{}", cluster::thread_count(), io::usable_cores(),
                    ranks_ > 1 ? fmt::format(", as one of {} ranks", ranks_) : "");
    io::note(
        state.generation == 0
            ? fmt::format("Training {} in {}, {}", job_.variant.describe(), out_, cores)
            : fmt::format("Resuming {} after generation {}, {}", out_, state.generation, cores));
  }

  void on_game() override {
    if (++games_ % 16 != 0 || !is_live_) return;
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) draw();
  }

  void on_generation(const GenerationReport& report) override {
    const std::scoped_lock lock(mutex_);
    const Metrics& metrics = report.metrics;
    generation_ = metrics.generation;
    seconds_at_generation_ = clock_.seconds();
    if (job_.phase_of(generation_ + 1).second == 0) {
      first_generation_ = generation_;
      seconds_at_first_ = seconds_at_generation_;
    }
    figures_ = metrics.loss
                   ? fmt::format("  {} {:.4f}", metrics.held_out_loss ? "held-out loss" : "loss",
                                 metrics.held_out_loss.value_or(*metrics.loss))
                   : "";
    if (metrics.entropy && !(is_live_ && metrics.loss))
      figures_ += fmt::format("  entropy {:.2f}", *metrics.entropy);
    if (metrics.clipped_share && metrics.kl && !is_live_)
      figures_ +=
          fmt::format("  clipped {:.0f}%  KL {:.4f}", 100 * *metrics.clipped_share, *metrics.kl);
    if (metrics.rating) rating_ = "  Elo " + arena::rating_text(*metrics.rating);
    if (is_live_ || metrics.rating) figures_ += rating_;
    if (is_live_) {
      draw();
    } else {
      figures_ +=
          fmt::format("  {} against {}", arena::score_text(report.matches.front().pentanomial),
                      report.matches.front().opponent);
      io::note("generation " + status());
    }
  }

  void on_final_match() override { io::note("Playing the final match on fresh openings"); }

 private:
  std::string status() const {
    return fmt::format("{}/{}  {:.0f} games/s{}{}", generation_, job_.generations,
                       static_cast<double>(games_) / clock_.seconds(), figures_, time_left());
  }

  /// One phase's pace says nothing of the next one's, which may be ten times slower.
  std::string time_left() const {
    const int done = generation_ - first_generation_;
    if (done == 0) return "";
    const int last = job_.end_of_phase(generation_ + 1);
    const int left = last - generation_;
    const double end =
        seconds_at_generation_ + (seconds_at_generation_ - seconds_at_first_) / done * left;
    const bool is_cut = job_.time_limit > 0 && job_.time_limit < end;
    return fmt::format(
        "  {} left{}",
        io::duration_text(std::max(0.0, (is_cut ? job_.time_limit : end) - clock_.seconds())),
        last < job_.generations && !is_cut ? " in this phase" : "");
  }

  void draw() const {
    progress_.show(generation_, job_.generations, [this] { return status(); });
  }

  const Job& job_;
  std::string out_;
  int ranks_;
  bool is_live_ = io::Terminal::is_live();
  std::atomic<int64_t> games_ = 0;
  std::mutex mutex_;
  io::Progress progress_;
  io::Stopwatch clock_;
  /// The pace is counted from here: the start of the command, or of the phase.
  int first_generation_ = 0;
  double seconds_at_first_ = 0;
  int generation_ = 0;
  double seconds_at_generation_ = 0;
  std::string figures_;
  /// Of the last generation that was rated.
  std::string rating_;
};

}  // namespace

void TrainOptions::declare(Schema& keys) {
  keys.text("CONFIG", file, "a file",
            "The job, in YAML; or a bundled one by name, such as reversi.")
      .required();
  keys.text("out", out, "a dir", "The run folder; runs/ and the config's name if left out.");
  keys.texts("set", overrides, "a key=value", "Override a dotted config key; may be repeated.");
  declare_threads(keys, threads);
}

std::string TrainOptions::folder() const {
  return out.empty() ? ("runs" / io::find_config(file).stem()).string() : out;
}

io::Json TrainOptions::json(const RunResult& result) const {
  io::Json all = result.json();
  all.update({{"out", folder()}, {"arena", arena::match_json(result.matches.front())}});
  return all;
}

RunResult train_job(const TrainOptions& options, const MakeListener& make_listener,
                    cluster::Executor& executor, std::shared_ptr<const UserModule> module) {
  const fs::path path = io::find_config(options.file);
  if (std::error_code absent; fs::is_directory(path, absent)) {
    const fs::path saved = io::RunPaths{path}.config();
    throw Error("{}: is a folder, not a job{}", path.string(),
                fs::exists(saved)
                    ? fmt::format("; to go on with that run: flipstone train {} --out {}",
                                  saved.string(), path.string())
                    : "");
  }
  std::vector<Setting> overrides = yaml::with_overrides({}, options.overrides);
  if (module) overrides.push_back(module_setting());
  const std::string out = options.folder();
  Job job = job_for_folder({out}, load_job(path, overrides));
  job.module = std::move(module);

  RunResult result;
  cluster::with_threads(options.threads < 0 ? job.threads : options.threads, [&] {
    TrainingProgress progress(job, out, executor.processes());
    result = run_training(job, out, {make_listener(out).get(), &progress}, executor);
  });
  return result;
}

}  // namespace flipstone::train
