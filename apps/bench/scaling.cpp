// Projects a job's time on more cores than this machine has.
//
//   flipstone-scaling JOB.yaml GENERATIONS [KEY=VALUE...]
//
// It runs so many generations of each phase on one thread, times each task that could run beside
// others, and deals those out to the first free core. All else counts as serial. A run on two
// threads then checks it. The seconds are scaled up to the whole job.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>
#include <queue>

#include "base/io/error.h"
#include "base/io/stopwatch.h"
#include "base/io/text.h"
#include "base/yaml/settings.h"
#include "train/run/pipeline.h"

namespace flipstone::bench {
namespace {

using train::Stage;

struct Machine {
  const char* name;
  int cores;
  int ranks = 1;
};

constexpr std::array kMachines = {Machine{"1 core", 1}, Machine{"2 cores", 2},
                                  Machine{"16 cores", 16}, Machine{"64 cores", 64},
                                  Machine{"4 ranks of 16", 16, 4}};
/// To hand out a loop's parts and gather them.
constexpr double kLoopSeconds = 2e-6;
/// 10 Gbit/s, and the round trip that starts and ends a map.
constexpr double kBytesPerSecond = 1.25e9;
constexpr double kLatency = 2e-4;

/// When the last task ends, if each goes to the first free thread.
double makespan(std::span<const double> tasks, size_t threads) {
  std::priority_queue<double, std::vector<double>, std::greater<>> ends;
  double last = 0;
  for (double end : tasks) {
    if (ends.size() == threads) {
      end += ends.top();
      ends.pop();
    }
    ends.push(end);
    last = std::max(last, end);
  }
  return last;
}

/// A job with its phases cut short, and how many of the whole job's generations each of its own
/// stands for, from generation 0.
struct Excerpt {
  /// The first games are those of a network that cannot play yet.
  static constexpr int kWarmUp = 2;

  /// Of each phase's `timed` generations, which are two at least, one is rated.
  Excerpt(const train::Job& whole, int timed) : job(whole), weights(1 + kWarmUp) {
    job.phases.clear();
    job.arena.rating_every = timed + 1;
    for (int first = 1; first <= whole.generations; first = whole.end_of_phase(first) + 1) {
      const double length = whole.end_of_phase(first) - first + 1;
      const double rated = length / whole.arena.rating_every;
      job.phases.emplace_back(whole.phase_of(first).first).generations = timed + 1;
      for (int i = 0; i < timed; ++i)
        weights.push_back(weights.size() % (timed + 1) == 0 ? rated
                                                            : (length - rated) / (timed - 1));
      // A phase's last generation plays the games of the next phase.
      weights.push_back(0);
    }
    job.phases.front().generations += kWarmUp;
    job.generations = static_cast<int>(weights.size()) - 1;
    job.arena.final_pairs = 1;
  }

  train::Job job;
  std::vector<double> weights;
};

/// Times the stages of an excerpt's generations.
class Recorder final : public train::Listener, public cluster::Executor {
 public:
  Recorder(const Excerpt& excerpt, bool times_tasks)
      : weights_(excerpt.weights), times_tasks_(times_tasks) {}

  void on_stage(Stage stage) override {
    now().seconds += watch_.seconds();
    if (stage == Stage::kPrepare) close_generation();
    stage_ = stage;
    watch_ = {};
  }

  cluster::Team::Watcher team_watcher() override {
    if (!times_tasks_) return {};
    return [this](size_t size, std::span<const double> parts) {
      team_size_ = size;
      add_tasks(parts, [&](const Machine& machine) {
        return makespan(parts, std::min<size_t>(machine.cores, size)) +
               (machine.cores > 1 ? kLoopSeconds : 0);
      });
    };
  }

  Executor& at_home() override { return *this; }

  Pending start(cluster::AnyTask task, Source next) override {
    if (!times_tasks_) return Executor::start(std::move(task), std::move(next));
    return [this, task = std::move(task), next = std::move(next)](const Sink& take) {
      const cluster::AnyTask::Handler handler = task.make_handler();
      std::vector<double> requests;
      std::vector<std::any> answers;
      for (std::any request = next(); request.has_value(); request = next()) {
        const io::Stopwatch watch;
        const std::any answer = handler(request);
        requests.push_back(watch.seconds());
        answers.push_back(answer);
        take(answer);
      }
      if (stage_ == Stage::kRateAndStore) {
        add_tasks(requests,
                  [&](const Machine& machine) { return makespan(requests, machine.cores); });
        return;
      }
      const io::Stopwatch untimed;
      double answered = 0;
      for (const std::any& answer : answers)
        answered += static_cast<double>(task.encode(answer).size());
      const auto sent = static_cast<double>(
          task.describe ? cluster::Message::to_cbor(task.describe()).size() : 0);
      now().seconds -= untimed.seconds();
      add_tasks(requests, [&](const Machine& machine) {
        const double network = (sent * (machine.ranks - 1) + answered) / kBytesPerSecond + kLatency;
        return makespan(requests, machine.cores * machine.ranks) +
               (machine.ranks > 1 ? network : 0);
      });
    };
  }

  double seconds = 0;
  std::array<double, kMachines.size()> projected{};
  /// On 16 cores, by stage.
  std::array<double, 4> paths{};

 private:
  struct Times {
    double seconds = 0;
    /// What each machine's threads take off that.
    std::array<double, kMachines.size()> saved{};

    double on(size_t machine) const { return seconds - saved[machine]; }
  };

  Times& now() { return stages_[static_cast<size_t>(stage_)]; }

  void add_tasks(std::span<const double> tasks, const auto& time_on) {
    const io::Stopwatch untimed;
    for (size_t i = 0; i < kMachines.size(); ++i)
      now().saved[i] += std::reduce(tasks.begin(), tasks.end()) - time_on(kMachines[i]);
    now().seconds -= untimed.seconds();
  }

  void close_generation() {
    const auto [prepare, fit, store, games] = std::exchange(stages_, {});
    const double weight = weights_[generation_++];
    seconds += weight * (prepare.seconds + fit.seconds + store.seconds + games.seconds);
    for (size_t i = 0; i < kMachines.size(); ++i) {
      const double cores = kMachines[i].cores * kMachines[i].ranks;
      // The fit holds its threads even while they wait, and the games' last steps leave cores idle.
      const double held =
          fit.on(i) * std::min<double>(kMachines[i].cores, static_cast<double>(team_size_));
      const double shared = (held + store.seconds) / cores + games.on(i);
      projected[i] += weight * (prepare.on(i) + std::max(fit.on(i) + store.on(i), shared));
    }
    const std::array on_sixteen{prepare.on(2), fit.on(2), store.on(2), games.on(2)};
    for (size_t i = 0; i < paths.size(); ++i) paths[i] += weight * on_sixteen[i];
  }

  std::span<const double> weights_;
  bool times_tasks_;
  size_t generation_ = 0;
  Stage stage_ = Stage::kPrepare;
  io::Stopwatch watch_;
  std::array<Times, 4> stages_{};

  size_t team_size_ = 1;
};

void run(const train::Job& job, int threads, Recorder& recorder) {
  const auto folder =
      std::filesystem::temp_directory_path() / fmt::format("flipstone-scaling-{}", getpid());
  cluster::with_threads(threads, [&] { train::run_training(job, folder, {&recorder}, recorder); });
  std::filesystem::remove_all(folder);
}

void project(const Excerpt& excerpt) {
  Recorder tasks(excerpt, true);
  Recorder two(excerpt, false);
  run(excerpt.job, 1, tasks);
  run(excerpt.job, 2, two);
  for (size_t i = 0; i < kMachines.size(); ++i) {
    fmt::print("{:<14} {:8.1f} s projected, {:5.1f} times one core", kMachines[i].name,
               tasks.projected[i], tasks.projected[0] / tasks.projected[i]);
    if (i == 1) fmt::print("; {:.1f} s measured", two.seconds);
    fmt::print("\n");
  }
  fmt::print(
      "On 16 cores: preparing {:.1f} s, the fit {:.1f}, rating and storing {:.1f}, games {:.1f}\n",
      tasks.paths[0], tasks.paths[1], tasks.paths[2], tasks.paths[3]);
}

}  // namespace
}  // namespace flipstone::bench

int main(int count, char** words) try {
  using namespace flipstone;
  if (count < 3) throw Error("usage: flipstone-scaling JOB.yaml GENERATIONS [KEY=VALUE...]");
  bench::project({train::load_job(words[1], yaml::with_overrides({}, {words + 3, words + count})),
                  io::parse_number(words[2], 2, 1000)});
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
