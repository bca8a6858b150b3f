#include "train/run/pipeline.h"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <tbb/parallel_invoke.h>
#include "arena/summary.h"
#include "base/io/machine.h"
#include "base/io/process.h"
#include "base/io/scope.h"
#include "engine/games.h"
#include "engine/records/game_file.h"
#include "train/run/checkpoint_matches.h"
#include "train/run/cpu_meter.h"
#include "train/run/learner.h"
#include "train/run/provenance.h"
#include "train/run/run_folder.h"

namespace flipstone::train {
namespace {

using records::GameRecord;

void store(const std::filesystem::path& path, const auto& write_to) {
  io::Replacement file(path);
  write_to([&](std::string_view piece) { file.write(piece); });
  file.commit();
}

/// Generation g fits the games that checkpoint g - 2 played. That lag lets the games of the next
/// generation be played during the fit, and keeps the result free of timing.
class Pipeline {
 public:
  Pipeline(Job config, const std::filesystem::path& out, std::vector<Listener*> listeners,
           cluster::Executor& executor)
      : config_(std::move(config)),
        listeners_(std::move(listeners)),
        executor_(executor_of(config_, executor)),
        paths_{out} {
    listeners_.insert(listeners_.begin(), &provenance_);
  }

  RunResult run() {
    const auto announce_stop = [this] {
      if (std::exchange(is_running_, false)) announce(&Listener::on_stop, state());
    };
    const io::OnStop on_signal(announce_stop);
    try {
      {
        const io::DeferredStop whole;
        is_running_ = true;
        announce(&Listener::on_start, state());
      }
      const int first = state().generation;
      while (state().generation < config_.generations && !is_out_of_time(first))
        run_generation(state().generation + 1);
      announce(&Listener::on_final_match);
      return conclude();
    } catch (...) {
      const io::DeferredStop whole;
      try {
        announce_stop();
      } catch (const Error& second_fault) {
        io::note(second_fault.what());
      }
      throw;
    }
  }

 private:
  using PendingGames = std::optional<cluster::OrderedMap<size_t, GameRecord>>;

  const RunState& state() const { return folder_.state(); }

  template <class Event, class... Args>
  void announce(Event event, const Args&... args) const {
    for (Listener* listener : listeners_) (listener->*event)(args...);
  }

  /// A sitting that began after the generation `first` makes one at least.
  bool is_out_of_time(int first) const {
    if (config_.time_limit == 0) return false;
    if (config_.limits_total_time) return state().seconds >= config_.time_limit;
    return clock_.seconds() >= config_.time_limit && state().generation > first;
  }

  RunResult conclude() {
    // The newest is rated on a copy, so that the ladder stays that of a run that never stopped.
    RunState rated = state();
    if (rated.ladder.rated.back().generation != rated.generation)
      matches_.rate(matches_.factory(learner_->latest, config_.arena.limits()), rated);
    Ending ending{rated.generation, rated.best, rated.ladder.rated.back()};
    RunResult result{state().generation < config_.generations, {}};
    network::Model best = checkpoint(ending.best.generation);
    if (!config_.from.empty()) {
      const network::Model parent = checkpoint(0);
      result.parent = matches_.against_parent(best, parent);
      if (arena::estimate_score(result.parent->pentanomial).score < 0.5) {
        io::note(fmt::format(
            "Generation {} scores {} against its parent, which therefore stays the best",
            ending.best.generation, arena::score_text(result.parent->pentanomial)));
        best = parent;
        ending.best = {};
        result.parent = matches_.against_parent(best, parent);
      }
    }
    Evaluation evaluation = matches_.final_evaluation(best);
    result.matches = std::move(evaluation.matches);
    result.samples = std::move(evaluation.samples);
    ending.strength = evaluation.summary;
    const std::string keys = config_.arena.search_keys(config_.arena.final_limits());
    for (const arena::MatchResult& match : result.matches)
      ending.matches.push_back({match.opponent, keys, match.pentanomial, match.forfeits});
    if (result.parent)
      ending.matches.push_back(
          {FinalMatch::kParent, keys, result.parent->pentanomial, result.parent->forfeits});

    const io::DeferredStop whole;
    folder_.conclude(std::move(ending));
    result.state = state();
    result.state.seconds = total_seconds();
    is_running_ = false;
    announce(&Listener::on_end, result);
    return result;
  }

  /// Reads back all that the run needs, and only then writes to the folder.
  std::unique_ptr<Learner> restore() {
    std::unique_ptr<Learner> learner;
    const auto load = [&](const RunState& state) {
      learner =
          std::make_unique<Learner>(*game_, config_, paths_, state, folder_.oldest_generation());
      if (!config_.module) config_.network = shape_of(*game_, learner->latest);
    };
    for (const std::string& damage : folder_.recover(load))
      io::note(fmt::format("{}; going on from generation {}", damage, folder_.state().generation));
    check_footprint(config_, learner->latest, io::memory_limit());
    if (folder_.state().generation == 0) {
      const double scale = config_.from.empty()
                               ? config_.all_phases().front().train.targets.margin_scale
                               : network::margin_scale_of(*game_, learner->latest);
      learner->latest.origin = origin_of(0);
      network::set_margin_scale(*game_, learner->latest, scale);
      io::write_file(paths_.checkpoint(0), network::encode_model(learner->latest));
    }
    return learner;
  }

  void run_generation(int generation) {
    announce(&Listener::on_stage, Stage::kPrepare);
    const RunState before = folder_.state();
    if (!next_games_)
      next_games_ = collect(generation, order_games(generation, before.playing_generation));
    GenerationReport report;
    report.state = before;
    report.state.generation = generation;
    report.state.games += std::ssize(*next_games_);
    learner_->window.add(std::move(*next_games_));
    learner_->window.keep_generations(
        static_cast<int>(std::ceil(config_.replay.share * generation)));
    next_games_.reset();

    const Phase& phase = config_.phase_of(generation).first;
    const std::vector<GameRecord> sampled = sample(generation, phase);
    report.state.games += std::ssize(sampled);
    const PendingGames pending = generation < config_.generations
                                     ? order_games(generation + 1, before.accepted_generation)
                                     : std::nullopt;

    // Idle threads take the oldest task, so the fit has its threads before the games have any.
    const cluster::Team team(learner_->trainer->team_size(phase.train), executor_.team_watcher());
    tbb::task_group ahead;
    if (generation < config_.generations)
      ahead.run([&] { next_games_ = collect(generation + 1, pending); });
    try {
      // Isolated, so that this thread never leaves the fit waiting while it plays games.
      tbb::this_task_arena::isolate([&] { learn(generation, team, sampled, report); });
    } catch (...) {
      team.dismiss();
      ahead.cancel();
      ahead.wait();
      throw;
    }
    announce(&Listener::on_stage, Stage::kGames);
    ahead.wait();
  }

  /// The games by search of one generation, played by the checkpoint of another.
  PendingGames order_games(int generation, int player) const {
    const auto [phase, elapsed] = config_.phase_of(generation);
    const SelfplayConfig& config = phase.selfplay;
    if (phase.train.regression_weight == 0) return std::nullopt;
    const search::Limits limits{config.mode == search::Mode::kMcts ? 0 : config.depth,
                                static_cast<uint64_t>(config.nodes)};
    const players::Spec spec{.source = "network",
                             .mode = config.mode,
                             .limits = limits,
                             .exact = config.exact > 0 || game_->defaults().exact > 0
                                          ? std::optional(config.exact)
                                          : std::nullopt,
                             .blend = config.blend};
    players::Loader loader;
    // Quantising a large network again would keep every other core waiting.
    if (player == state().generation && newest_.model) {
      loader.provide(spec.source, newest_);
    } else {
      provide(loader, config_, spec.source, checkpoint(player));
    }
    selfplay::Plan plan{loader.load(*game_, spec),
                        seed_of(config_, Stream::kSelfplay).child(generation), config.exploration,
                        openings_};
    if (const LabelConfig& labels = phase.labels; labels.labelling.share > 0)
      plan.teacher = {loader.load(*game_, {.source = spec.source,
                                           .mode = search::Mode::kFull,
                                           .limits = {.nodes = labels.nodes_after(elapsed)}}),
                      labels.labelling};
    return order(plan, config.games);
  }

  PendingGames order(const selfplay::Plan& plan, size_t count) const {
    return PendingGames(std::in_place, executor_, selfplay::game_task(plan), 0, count);
  }

  std::vector<GameRecord> play(const PendingGames& pending) const {
    std::vector<GameRecord> games;
    if (!pending) return games;
    pending->run([&](GameRecord game) {
      games.push_back(std::move(game));
      announce(&Listener::on_game);
    });
    return games;
  }

  std::vector<GameRecord> collect(int generation, const PendingGames& pending) const {
    std::vector<GameRecord> games = play(pending);
    if (!tbb::is_current_task_group_canceling())
      io::write_file(paths_.games(generation), records::encode_games(*game_, games));
    return games;
  }

  /// Policy gradient needs games of the very network that it changes, so these have no lag.
  std::vector<GameRecord> sample(int generation, const Phase& phase) const {
    const PolicyGradient& config = phase.train.policy_gradient;
    if (config.weight == 0) return {};
    const players::Spec spec{.source = "network",
                             .mode = search::Mode::kPlain,
                             .temperature = config.temperature,
                             .policy = config.source};
    return play(order({players::in_memory(*game_, learner_->latest, spec),
                       seed_of(config_, Stream::kSampling).child(generation),
                       phase.selfplay.exploration, openings_},
                      phase.sampled_games));
  }

  void learn(int generation, const cluster::Team& team, std::span<const GameRecord> sampled,
             GenerationReport& report) {
    const auto [phase, elapsed] = config_.phase_of(generation);
    announce(&Listener::on_stage, Stage::kFit);
    const io::Stopwatch serial;
    auto& [latest, trainer, window] = *learner_;
    const Losses losses =
        trainer->fit(window, phase.train, elapsed, seed_of(config_, Stream::kFit).child(generation),
                     sampled, team);
    team.dismiss();
    announce(&Listener::on_stage, Stage::kRateAndStore);
    latest = trainer->model();
    latest.origin = origin_of(generation);
    network::set_margin_scale(*game_, latest, phase.train.targets.margin_scale);
    rate_and_store(generation, report);
    report.metrics.serial_seconds = serial.seconds();
    advance_state(report);
    measure(report, losses);

    const io::DeferredStop whole;
    folder_.commit(report.state, report.json());
    announce(&Listener::on_generation, report);
  }

  void rate_and_store(int generation, GenerationReport& report) try {
    tbb::parallel_invoke([&] { play_matches(report); },
                         [&] {
                           store(paths_.checkpoint(generation), [&](const auto& write) {
                             network::write_model(learner_->latest, write);
                           });
                         },
                         [&] {
                           store(paths_.optimizer(generation), [&](const auto& write) {
                             learner_->trainer->save_optimizer(write);
                           });
                         });
  } catch (...) {
    // Only the matches find a network that has diverged, and its file would not load.
    std::error_code ignored;
    std::filesystem::remove(paths_.checkpoint(generation), ignored);
    throw;
  }

  void play_matches(GenerationReport& report) {
    const network::Model& latest = learner_->latest;
    const auto make = [&] { return matches_.factory(latest, config_.arena.limits()); };
    const players::Factory& candidate = newest_ = config_.module ? make() : unless_diverged(make);
    Evaluation evaluation = matches_.evaluate(candidate);
    report.metrics.exact_error = matches_.exact_error(candidate);
    report.matches = std::move(evaluation.matches);
    report.samples = std::move(evaluation.samples);
    RunState& next = report.state;
    if (next.ladder.count == 0 || next.generation % config_.arena.rating_every == 0) {
      report.metrics.rating = matches_.rate(candidate, next).rating();
      next.ending.reset();
    }
    if (config_.arena.gate)
      report.gate = matches_.gate(latest, checkpoint(next.accepted_generation), next.generation);
  }

  void advance_state(GenerationReport& report) const {
    RunState& next = report.state;
    next.seconds = total_seconds();
    next.cpu_seconds = earlier_cpu_seconds_ + cpu_.seconds();
    next.window_generations = learner_->window.generations();
    next.playing_generation = next.accepted_generation;
    if (!report.gate || report.gate->verdict() == arena::Verdict::kPass)
      next.accepted_generation = next.generation;
  }

  void measure(GenerationReport& report, const Losses& losses) const {
    const RunState& next = report.state;
    Metrics& metrics = report.metrics;
    metrics.generation = next.generation;
    metrics.games = next.games;
    metrics.seconds = next.seconds;
    metrics.cpu_seconds = next.cpu_seconds;
    metrics.games_per_second =
        static_cast<double>(next.games - state().games) / (next.seconds - state().seconds);
    metrics.learning_rate = losses.learning_rate;
    metrics.loss = losses.value;
    metrics.held_out_loss = losses.held_out;
    metrics.policy_loss = losses.policy;
    if (const auto& policy = losses.policy_gradient) {
      metrics.entropy = policy->entropy;
      metrics.clipped_share = policy->clipped;
      metrics.kl = policy->kl;
    }
    metrics.best_generation = next.chosen().generation;
    if (report.gate) metrics.accepted_generation = next.accepted_generation;
    if (const auto traffic = executor_.take_traffic()) {
      metrics.sent_bytes = traffic->sent;
      metrics.received_bytes = traffic->received;
    }
    const arena::MatchResult& match = report.matches.front();
    metrics.score = arena::estimate_score(match.pentanomial);
    if (const int64_t decided = match.wins + match.losses; decided > 0)
      metrics.black_win_share =
          static_cast<double>(match.black_wins) / static_cast<double>(decided);
  }

  std::map<std::string, std::string> origin_of(int generation) const {
    return {{"generation", std::to_string(generation)}, {"seed", std::to_string(config_.seed)}};
  }

  network::Model checkpoint(int generation) const {
    return network::load_model(paths_.checkpoint(generation));
  }

  double total_seconds() const { return earlier_seconds_ + clock_.seconds(); }

  io::Stopwatch clock_;
  Job config_;
  /// A module runs on Python's threads.
  CpuMeter cpu_{config_.has_module ? CpuMeter::kProcess : CpuMeter::kArena};
  std::vector<Listener*> listeners_;
  cluster::Executor& executor_;
  io::RunPaths paths_;
  std::shared_ptr<const Game> game_ = make_game(config_.variant);
  CheckpointMatches matches_{game_, config_, paths_, executor_.at_home()};
  records::SharedOpenings openings_ = records::load_openings(*game_, config_.openings);
  RunFolder folder_{paths_.folder, config_};
  std::unique_ptr<Learner> learner_ = restore();
  double earlier_seconds_ = folder_.state().seconds;
  double earlier_cpu_seconds_ = folder_.state().cpu_seconds;
  Provenance provenance_{paths_,
                         config_.module ? config_.module->torch_version() : libtorch_version()};
  /// From on_start() until on_end() or on_stop().
  bool is_running_ = false;
  std::optional<std::vector<GameRecord>> next_games_;
  /// The player of the last generation, once this sitting has made one.
  players::Factory newest_;
};

}  // namespace

RunResult run_training(const Job& config, const std::filesystem::path& out,
                       const std::vector<Listener*>& listeners, cluster::Executor& executor) {
  // A job that cannot run is refused before a folder is made for it.
  check_trainable(config);
  if (!std::filesystem::exists(out))
    check_footprint(config, starting_model(config), io::memory_limit());
  return Pipeline(config, out, listeners, executor).run();
}

}  // namespace flipstone::train
