#include "pipeline/pipeline.h"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "engine/games.h"
#include "io/error.h"
#include "io/stopwatch.h"
#include "pipeline/run_folder.h"
#include "records/game_file.h"
#include "records/openings.h"
#include "train/initial_model.h"

namespace flipstone::pipeline {
namespace {

using records::GameRecord;

/// The independent streams of a run's seed. Their numbers decide every stored model.
enum class Stream : uint8_t { kWeights, kSelfplay, kFit, kOpenings, kArena, kSampling, kGate };

/// Generation g fits the games that checkpoint g - 2 played. That lag lets the games of the next
/// generation be played during the fit, and keeps the result free of timing.
class Pipeline {
 public:
  Pipeline(const Config& config, const std::filesystem::path& out, Listener& listener)
      : config_(config),
        game_(make_game(config.variant)),
        listener_(listener),
        folder_(out, config),
        window_(config.replay.games, config.replay.held_out),
        latest_(current_model()),
        trainer_(*game_, latest_) {
    restore();
    records::OpeningGenerator generator(*game_, seed(Stream::kOpenings));
    choosing_openings_ = generator.take(config.arena.pairs);
    final_openings_ = generator.take(config.arena.final_pairs);
    if (final_openings_.empty()) throw Error("arena.pairs: the game has too few balanced openings");
  }

  RunResult run() {
    listener_.on_start(folder_.state());
    bool paused = false;
    while (folder_.state().generation < config_.generations && !paused) {
      run_generation(folder_.state().generation + 1);
      paused = config_.time_limit > 0 && clock_.seconds() >= config_.time_limit;
    }
    listener_.on_final_match();
    const network::Model best = checkpoint(folder_.state().best_generation);
    RunResult result{folder_.state().generation < config_.generations, folder_.state(),
                     meet_opponents(best, config_.arena.final_depth, final_openings_)};
    result.state.seconds = total_seconds();
    return result;
  }

 private:
  void run_generation(int generation) {
    const RunState before = folder_.state();
    if (!next_games_) next_games_ = play(generation, before.playing_generation);
    GenerationReport report;
    report.games = std::ssize(*next_games_);
    window_.add(std::move(*next_games_));
    next_games_.reset();

    tbb::task_group ahead;
    if (generation < config_.generations) {
      ahead.run([&] { next_games_ = play(generation + 1, before.accepted_generation); });
    }
    try {
      // Isolated, so that this thread never leaves the fit waiting while it plays games.
      tbb::this_task_arena::isolate([&] {
        fit(generation, report);
        report.matches = meet_opponents(latest_, config_.arena.depth, choosing_openings_);
        if (config_.arena.gate)
          report.gate = meet_forerunner(generation, before.accepted_generation);
 commit(generation, report);
 });
    } catch (...) {
      ahead.cancel();
      ahead.wait();
      throw;
    }
    ahead.wait();
  }

  /// The games by search of one generation, played by the checkpoint of another.
  std::vector<GameRecord> play(int generation, int player) {
    const Phase& phase = config_.phase_of(generation).first;
    const SelfplayConfig& config = phase.selfplay;
    const players::Spec spec{.source = "selfplay",
                             .mode = config.mode,
                             .limits = {config.mode == search::Mode::kMcts ? 0 : config.depth,
                                        static_cast<uint64_t>(config.nodes)},
                             .exact = config.exact,
                             .blend = config.blend};
    std::vector<GameRecord> games;
    if (phase.train.regression_weight > 0) {
      games = selfplay::play_games(
          *game_, players::network_entrant(*game_, checkpoint(player), spec), config.games,
          config.exploration, seed(Stream::kSelfplay).child(generation),
          [this] { listener_.on_game(); });
    }
    if (!tbb::is_current_task_group_canceling()) {
      io::write_file(folder_.games(generation), records::encode_games(*game_, games));
    }
    return games;
  }

  /// Policy gradient needs games of the very network that it changes, so these have no lag.
  std::vector<GameRecord> sample(int generation, const Phase& phase) {
    const train::PolicyGradient& config = phase.train.policy_gradient;
    if (config.weight == 0) return {};
    const players::Entrant network = players::network_entrant(
        *game_, latest_, {.source = "sampler", .mode = search::Mode::kPlain});
    return selfplay::play_games(
        *game_, selfplay::sampling_entrant(network, config.source, config.temperature),
        phase.sampled_games, phase.selfplay.exploration, seed(Stream::kSampling).child(generation),
        [this] { listener_.on_game(); });
  }

  void fit(int generation, GenerationReport& report) {
    const auto [phase, elapsed] = config_.phase_of(generation);
    const std::vector<GameRecord> sampled = sample(generation, phase);
    report.games += std::ssize(sampled);
    report.losses =
        trainer_.fit(window_, phase.train, elapsed, seed(Stream::kFit).child(generation), sampled);
    latest_ = trainer_.model();
    store_checkpoint(generation);
    io::write_file(folder_.optimizer(generation), trainer_.save_optimizer());
  }

  void store_checkpoint(int generation) {
    latest_.origin = {{"generation", std::to_string(generation)},
                      {"seed", std::to_string(config_.seed)}};
    io::write_file(folder_.checkpoint(generation), network::encode_model(latest_));
  }

  network::Model checkpoint(int generation) const {
    return network::load_model(folder_.checkpoint(generation));
  }

  /// Under MCTS, the depth of a match is the opponents' alone.
  players::Entrant arena_entrant(const network::Model& model, int depth) const {
    const search::Mode mode = config_.arena.mode;
    const std::string name =
        fmt::format("generation {},search={}{}", model.origin.at("generation"),
                    players::mode_names()[static_cast<size_t>(mode)],
                    mode == search::Mode::kMcts ? "" : fmt::format(",depth={}", depth));
    return players::network_entrant(*game_, model, players::parse_spec(name));
  }

  /// Each time on new openings, so that no network can pass by suiting the old ones.
  arena::MatchResult meet_forerunner(int generation, int forerunner) const {
    const Random random = seed(Stream::kGate).child(generation);
    const int depth = config_.arena.depth;
    return arena::play_match({game_,
                              arena_entrant(latest_, depth),
                              arena_entrant(checkpoint(forerunner), depth),
                              config_.arena.gate_pairs,
                              random,
                              {config_.arena.gate_sprt}},
                             records::generated_openings(*game_, random));
  }

  std::vector<arena::MatchResult> meet_opponents(
      const network::Model& model, int depth, const std::vector<records::Opening>& openings) const {
    const players::Entrant candidate = arena_entrant(model, depth);
    std::vector<arena::MatchResult> matches;
    for (const std::string& text : config_.arena.opponents) {
      players::Entrant opponent = players::load_entrant(game_, text);
      if (opponent.searches && !players::parse_spec(text).limits.any()) {
        opponent = players::load_entrant(game_, fmt::format("{},depth={}", text, depth));
      }
      matches.push_back(arena::play_match(
          {game_, candidate, opponent, std::ssize(openings), seed(Stream::kArena)},
          records::listed_openings(openings)));
    }
    return matches;
  }

  void commit(int generation, GenerationReport& report) {
    RunState& state = report.state = folder_.state();
    report.seconds = total_seconds() - state.seconds;
    state.generation = generation;
    state.games += report.games;
    state.seconds += report.seconds;
    state.window_generations = window_.generations();
    state.playing_generation = state.accepted_generation;
    if (!report.gate || report.gate->verdict() == arena::Verdict::kPass)
      state.accepted_generation = generation;
    // The top score of many noisy ones is partly luck, so the newest checkpoint counts as the
    // best unless it is clearly below that.
    const arena::Estimate estimate = arena::estimate_score(report.matches.front().pentanomial);
    if (estimate.high >= state.top_score) state.best_generation = generation;
    state.top_score = std::max(state.top_score, estimate.score);

    folder_.commit(report);
    if (!config_.replay.keep_files)
      folder_.remove_games_before(generation - window_.generations() + 1);
    folder_.thin_checkpoints(config_.keep_checkpoints);
 listener_.on_generation(report);
  }

  network::Model current_model() const {
    const int generation = folder_.state().generation;
    return generation > 0 ? checkpoint(generation) : starting_model(config_);
  }

  /// Reads back the optimizer and the window, and only then writes to the folder.
  void restore() {
    const int generation = folder_.state().generation;
    if (generation > 0) {
      const std::filesystem::path path = folder_.optimizer(generation);
      const std::string bytes = io::read_file(path, 2 * network::kMaxTensorFileBytes);
      at_place(path.string(), [&] { trainer_.load_optimizer(bytes); });
    }
    for (int old = generation - folder_.state().window_generations + 1; old <= generation; ++old) {
      window_.add(records::load_games(*game_, folder_.games(old)));
    }
    folder_.recover(config_);
    if (generation == 0) store_checkpoint(0);
  }

  Random seed(Stream stream) const {
    return Random(config_.seed).child(static_cast<uint64_t>(stream));
  }
  double total_seconds() const { return earlier_seconds_ + clock_.seconds(); }

  io::Stopwatch clock_;
  const Config& config_;
  std::shared_ptr<const Game> game_;
  Listener& listener_;
  RunFolder folder_;
  double earlier_seconds_ = folder_.state().seconds;
  train::ReplayWindow window_;
  network::Model latest_;
  train::Trainer trainer_;
  std::optional<std::vector<GameRecord>> next_games_;
  std::vector<records::Opening> choosing_openings_;
  std::vector<records::Opening> final_openings_;
};

}  // namespace

network::Model starting_model(const Config& config) {
  const auto game = make_game(config.variant);
  if (config.from.empty()) {
    return train::initial_model(*game, config.network,
                                Random(config.seed).child(static_cast<uint64_t>(Stream::kWeights)));
  }
  return at_place("network.from", [&] {
    network::Model model = players::load_network(config.from);
    const auto player = players::network_entrant(*game, model, {config.from}).make_player();
    for (const Phase& phase : config.phases.empty() ? std::vector{config.base} : config.phases) {
      player->searcher()->preferences(*game->start(),
                                      phase.train.policy_gradient.source);  // It may need a head.
    }
    model.variant = config.variant;
    return model;
  });
}

RunResult run_training(const Config& config, const std::filesystem::path& out, Listener& listener) {
  // A bad model is refused before a folder is made for it.
  if (!std::filesystem::exists(out)) starting_model(config);
  return Pipeline(config, out, listener).run();
}

}  // namespace flipstone::pipeline
