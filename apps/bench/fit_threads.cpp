// How much sooner two threads fit a generation than one, in each phase of a job.
//
//   flipstone-fit-threads JOB.yaml ROUNDS [KEY=VALUE...]
//
// The job's first generations give the network and its games. Each round then fits on one thread
// and on two, and the median of their ratios counts, since a machine's speed drifts. Two separate
// fits at once show what the machine gives threads that share nothing.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <future>

#include "apps/bench/median.h"
#include "base/io/stopwatch.h"
#include "base/io/text.h"
#include "base/yaml/settings.h"
#include "engine/games.h"
#include "selfplay/selfplay.h"
#include "train/run/learner.h"
#include "train/run/pipeline.h"

namespace flipstone::bench {
namespace {

std::array<train::Learner, 2> warmed_up(const Game& game, train::Job job) {
  job.generations = std::min(job.generations, 5);
  job.arena.final_pairs = 1;
  const io::RunPaths paths{std::filesystem::temp_directory_path() /
                           fmt::format("flipstone-fit-threads-{}", getpid())};
  const train::RunState state =
      train::run_training(job, paths.folder, {}, cluster::threads()).state;
  std::array<train::Learner, 2> twins{{{game, job, paths, state, 0}, {game, job, paths, state, 0}}};
  std::filesystem::remove_all(paths.folder);
  return twins;
}

void compare(const train::Job& job, int rounds) {
  const auto game = make_game(job.variant);
  const auto twins = warmed_up(*game, job);
  for (int first = 1; first <= job.generations; first = job.end_of_phase(first) + 1) {
    const train::Phase& phase = job.phase_of(first).first;
    const train::PolicyGradient& policy = phase.train.policy_gradient;
    const players::Spec sampler{.source = "network",
                                .mode = search::Mode::kPlain,
                                .temperature = policy.temperature,
                                .policy = policy.source};
    std::vector<records::GameRecord> sampled;
    if (policy.weight > 0)
      sampled = selfplay::play_games({players::in_memory(*game, twins[0].latest, sampler),
                                      Random(1), phase.selfplay.exploration},
                                     phase.sampled_games);
    const auto seconds_of = [&](size_t twin, size_t threads, int round) {
      const auto& [latest, trainer, window] = twins[twin];
      const io::Stopwatch watch;
      trainer->fit(window, phase.train, round, Random(round).child(threads), sampled,
                   cluster::Team(std::min(threads, trainer->team_size(phase.train))));
      return watch.seconds();
    };
    std::vector<double> alone;
    std::vector<double> together;
    std::vector<double> apart;
    for (int round = 0; round < rounds; ++round) {
      const double one = alone.emplace_back(seconds_of(0, 1, round));
      together.push_back(one / seconds_of(0, 2, round));
      auto other = std::async(std::launch::async, seconds_of, 1, 1, round);
      const double own = seconds_of(0, 1, round);
      apart.push_back(one / own + one / other.get());
    }
    fmt::print(
        "From generation {}: {:.3f} s on one thread, and {:.2f} times as fast on two ({:.2f} to "
        "{:.2f}); two separate fits, {:.2f} times\n",
        first, median(alone), median(together), std::ranges::min(together),
        std::ranges::max(together), median(apart));
  }
}

}  // namespace
}  // namespace flipstone::bench

int main(int count, char** words) try {
  using namespace flipstone;
  if (count < 3) throw Error("usage: flipstone-fit-threads JOB.yaml ROUNDS [KEY=VALUE...]");
  bench::compare(train::load_job(words[1], yaml::with_overrides({}, {words + 3, words + count})),
                 io::parse_number(words[2], 1, 1000));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
