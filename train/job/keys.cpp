#include "train/job/keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/io/scope.h"
#include "engine/games.h"
#include "engine/networks/dense.h"

namespace flipstone::train {
namespace {

constexpr const char* kNoRegression = "train.regression_weight is 0";

void declare_selfplay(Schema& keys, const std::string& at, Phase& phase) {
  SelfplayConfig& config = phase.selfplay;
  const auto has_no_games = [&phase] { return phase.train.regression_weight == 0; };
  keys.idle_if(has_no_games, kNoRegression, [&] {
    keys.number(at + "selfplay.games", config.games, 1, 1'000'000,
                "How many self-play games each generation plays for regression.");
    keys.choice(at + "selfplay.search", config.mode, players::mode_names(),
                "The kind of search that chooses the moves of self-play.");
    keys.number(at + "selfplay.depth", config.depth, 0, search::kMaxDepth,
                "How many plies self-play searches for each move; 0 for no limit.")
        .idle_if([&config] { return config.mode == search::Mode::kMcts && config.depth > 0; },
                 "mcts stops at selfplay.nodes alone");
    keys.number(at + "selfplay.nodes", config.nodes, 0, 1'000'000'000,
                "The most nodes, or MCTS simulations, for a move of self-play; 0 for no limit.");
    keys.number(at + "selfplay.exact", config.exact, 0, 24,
                "Self-play solves the endgame exactly from this many empty squares.");
    keys.number(at + "selfplay.blend", config.blend, 0, 1,
                "The share of the baseline's table in self-play's evaluation; reversi only.");
  });
  keys.number(at + "selfplay.min_opening_plies", config.exploration.min_opening_plies, 0, 50,
              "The fewest random moves that open a game.");
  keys.number(at + "selfplay.max_opening_plies", config.exploration.max_opening_plies, 0, 50,
              "The most random moves that open a game.");
  keys.number(at + "selfplay.opening_balance", config.exploration.opening_balance, 0, 1,
              "A random opening is drawn again if its value is further from 0 than this.");
  keys.number(at + "selfplay.random_moves", config.exploration.random_moves, 0, 1,
              "The chance that a move after the opening is random.")
      .idle_if(has_no_games, kNoRegression);
  keys.number(at + "selfplay.detours", config.exploration.detours, 0, 1,
              "The chance that a side's next move is random too, as along a line of a search.")
      .idle_if(has_no_games, kNoRegression);
  keys.number(at + "selfplay.scattered_openings", config.exploration.scattered, 0, 1,
              "The share of the openings whose stones may lie anywhere, far apart or at an edge.");
  keys.idle_if(
      [&config, has_no_games] { return config.mode != search::Mode::kMcts || has_no_games(); },
      "self-play does not search by mcts",
      [&] { config.exploration.declare_mcts(keys, at + "selfplay."); });
}

void declare_labels(Schema& keys, const std::string& at, Phase& phase) {
  LabelConfig& config = phase.labels;
  keys.number(at + "labels.share", config.labelling.share, 0, 1,
              "The share of each game's positions that a deeper search scores afterwards.")
      .idle_if([&phase] { return phase.train.regression_weight == 0; }, kNoRegression);
  keys.idle_if(
      [&config] { return config.labelling.share == 0; }, "labels.share is 0",
      [&] {
        keys.number(at + "labels.nodes", config.nodes, 1, 1'000'000'000,
                    "The nodes of that search at the start of the run or the phase.");
        keys.number(at + "labels.growth", config.growth, 0, 1'000'000,
                    "The nodes that each generation adds to that.");
        keys.number(
            at + "labels.softness", config.labelling.softness, 0, 1,
            "The policy is shared among the moves within about this of the best, in logits.");
      });
}

void declare_policy_gradient(Schema& keys, const std::string& at, Phase& phase) {
  PolicyGradient& config = phase.train.policy_gradient;
  keys.number(at + "policy_gradient.weight", config.weight, 0, 1000,
              "The weight of the policy gradient loss; 0 turns it off.");
  keys.idle_if(
      [&config] { return config.weight == 0; }, "policy_gradient.weight is 0",
      [&] {
        keys.number(at + "policy_gradient.games", phase.sampled_games, 1, 100'000,
                    "How many games each generation samples from the policy.");
        keys.choice(at + "policy_gradient.source", config.source, {"values", "head"},
                    "What the policy is made from: the value after each move, or the policy head.");
        keys.number(
            at + "policy_gradient.temperature", config.temperature, 0.001, 100,
            "The policy's logits are divided by this, so a higher one plays more at random.");
        keys.number(at + "policy_gradient.batch", config.batch, 1, 16384,
                    "Sampled moves in each step of policy gradient.");
        keys.number(at + "policy_gradient.clip", config.clip, 0.001, 1,
                    "As in PPO: how far from 1 a move's probability ratio may go and still earn a "
                    "gradient.");
        keys.number(at + "policy_gradient.entropy", config.entropy, 0, 10,
                    "The weight of the entropy bonus.");
        keys.number(at + "policy_gradient.critic_learning_rate", config.critic_learning_rate, 0, 1,
                    "The learning rate of the critic, a second network that is used only without "
                    "regression.")
            .idle_if([&phase] { return phase.train.regression_weight > 0; },
                     "with regression there is no critic");
        keys.number(at + "policy_gradient.lambda", config.lambda, 0, 1,
                    "Lambda of the advantage estimate: 1 credits a move with the outcome, and 0 "
                    "with the next value.");
      });
}

void declare_arena(Schema& keys, ArenaConfig& config) {
  keys.texts("arena.opponents", config.opponents, "a list of players",
             "The players that each checkpoint plays a match against.");
  keys.choice("arena.search", config.mode, players::mode_names(),
              "The kind of search that a checkpoint uses in its matches.");
  keys.number("arena.depth", config.depth, 1, search::kMaxDepth,
              "The depth of a checkpoint in its matches, and of an opponent that names no limit.");
  keys.number(
      "arena.nodes", config.nodes, 0, 1'000'000'000,
      "A checkpoint's nodes in its matches, in place of that depth. Under MCTS, 0 means 800.");
  keys.number("arena.pairs", config.pairs, 1, 100'000,
              "Pairs of games per checkpoint and opponent.");
  keys.number(
          "arena.rating_pairs", config.rating_pairs, 1, 100'000,
          "Pairs of games in each match between checkpoints. More narrow the ratings' intervals.")
      .changeable();
  keys.number(
          "arena.rating_every", config.rating_every, 1, 1'000'000,
          "Rate the first generation, each multiple of this, and the last; only those can be best.")
      .changeable();
  keys.flag(
      "arena.gate", config.gate,
      "Gating: self-play takes up a checkpoint only if it passes an SPRT against the one in use.");
  keys.idle_if(
      [&config] { return !config.gate; }, "arena.gate is false",
      [&] {
        arena::declare_sprt(keys, "arena.gate_sprt", config.gate_sprt,
                            "The Elo bounds of the gate's SPRT.");
        keys.number(
            "arena.gate_pairs", config.gate_pairs, 1, 100'000,
            "The most pairs of games that the gate's SPRT may play. An undecided test is no pass.");
      });
  keys.number(
          "arena.solved_positions", config.solved_positions, 0, 100'000,
          "Measure each checkpoint's error in discs on this many solved positions; reversi only.")
      .changeable();
  keys.number("arena.final_depth", config.final_depth, 1, search::kMaxDepth,
              "The depth of the match that the best network plays at the end of the run.")
      .changeable();
  keys.number("arena.final_nodes", config.final_nodes, 0, 1'000'000'000,
              "The same in place of the final match's depth.")
      .changeable();
  keys.number("arena.final_pairs", config.final_pairs, 1, 100'000,
              "Pairs of games in the final match, which has openings of its own.")
      .changeable();
}

/// A setting at the top of a job with phases has its effect through those that do not replace it.
void warn_if_idle_in_phases(const Schema& keys, size_t phases, const Setting& setting) {
  std::vector<std::string> shadows;
  const char* reason = nullptr;
  bool is_used = false;
  for (size_t i = 0; i < phases; ++i) {
    const Schema::Key& own = *keys.find(phase_prefix(i) + setting.key);
    if (own.value() != keys.find(setting.key)->value()) {
      shadows.push_back(own.name);
    } else if (own.why_idle() != nullptr) {
      reason = own.why_idle();
    } else {
      is_used = true;
    }
  }
  if (!shadows.empty() && (setting.is_typed() || !is_used)) {
    io::warn(fmt::format("{}: {} has no effect {}, as the job also sets {}", setting.place,
                         setting.key, is_used ? "in some phases" : "in any phase",
                         fmt::join(shadows, " and ")));
  } else if (!is_used && reason != nullptr) {
    io::warn(fmt::format("{}: {} has no effect: {}", setting.place, setting.key, reason));
  }
}

}  // namespace

std::string phase_prefix(size_t index) { return fmt::format("phases.{}.", index); }

std::string key_at_top(const std::string& key) {
  return key.starts_with("phases.") ? key.substr(key.find('.', key.find('.') + 1) + 1) : key;
}

void declare_train(Schema& keys, const std::string& at, Settings& config, bool has_head) {
  const auto has_no_regression = [&config] { return config.regression_weight == 0; };
  keys.number(at + "train.steps", config.steps, 1, 10'000'000, "Optimizer steps per generation.");
  keys.number(at + "train.batch", config.batch, 1, 65536, "Positions in each optimizer step.")
      .idle_if(has_no_regression, kNoRegression);
  keys.number(at + "train.learning_rate", config.learning_rate.first, 0, 1,
              "Adam's learning rate at the start of the run or the phase.");
  keys.number(at + "train.final_learning_rate", config.learning_rate.last, 0, 1,
              "The learning rate at the end of its decay, which then holds.");
  keys.number(at + "train.decay_generations", config.learning_rate.generations, 1, 1'000'000,
              "The generations that a cosine decay takes. Under inverse_root, the rate halves in "
              "three times as many.");
  keys.choice(at + "train.schedule", config.learning_rate.kind, {"cosine", "inverse_root"},
              "How the learning rate decays. inverse_root suits a run of unknown length.");
  keys.number(at + "train.averaging", config.averaging, 0, 1,
              "Checkpoints average the weights over this newest share of the steps; 0 for none.");

  keys.number(at + "train.weight_decay", config.weight_decay, 0, 1,
              "Each step shrinks the weights by this times the learning rate.");
  keys.number(at + "train.max_gradient_norm", config.max_gradient_norm, 0, 1000,
              "Gradient clipping: a longer gradient is scaled down to this; 0 for no limit.");
  keys.number(at + "train.regression_weight", config.regression_weight, 0, 1000,
              "The weight of the regression loss; 0 turns it and its games off.");
  keys.idle_if(has_no_regression, kNoRegression, [&] {
    keys.number(
        at + "train.lambda", config.targets.lambda, 0, 1,
        "TD(lambda) for the value to learn: 0 takes the search's score, and 1 the game's outcome.");
    keys.number(at + "train.outcome_weight", config.targets.outcome_weight, 0, 1,
                "The share of the game's outcome that is mixed into the TD(lambda) value.");
    keys.number(at + "train.policy_weight", config.policy_weight, 0, 100,
                "The weight of a policy head's loss.")
        .idle_if([has_head] { return !has_head; }, "this architecture has no policy head");
    keys.number(
        at + "train.unlabelled", config.unlabelled, 0.01, 1,
        "How often a position without a label is drawn, as a share of one that has a label.");
    keys.flag(at + "train.symmetries", config.symmetries,
              "Turn or mirror each position at random.");
  });
  keys.number(at + "train.margin_scale", config.targets.margin_scale, 0, 1000,
              "A game's outcome counts as tanh(final margin / this); 0 counts only who won.");
}

bool may_have_head(const Job& config) {
  return !config.from.empty() || config.has_module ||
         network::find_architecture(*make_game(config.variant), config.network.architecture)
             .has_policy;
}

Schema declare_job(Job& config, Use use) {
  const auto game = make_game(config.variant);
  Schema keys;
  const auto is_fit = [use] { return use == Use::kFit; };
  const auto has_module = [&config, use] { return config.has_module && use == Use::kTrain; };
  const auto of_games = [&](const std::function<void()>& declare) {
    keys.idle_if(is_fit, "fit plays no games", declare);
  };
  const auto of_run = [&](const std::function<void()>& declare) {
    keys.idle_if(is_fit, "fit keeps no run folder, and uses all its games", declare);
  };
  const auto declare_phase = [&](const std::string& at, Phase& phase) {
    of_games([&] {
      declare_selfplay(keys, at, phase);
      declare_labels(keys, at, phase);
    });
    declare_train(keys, at, phase.train, may_have_head(config));
    of_games([&] { declare_policy_gradient(keys, at, phase); });
  };

  declare_variant(keys, config.variant);
  keys.number("seed", config.seed, 0, UINT64_MAX,
              "Seeds every random choice, so the same seed gives the same run.");
  declare_threads(keys, config.threads);
  keys.word("device", config.device, {"cpu", "cuda", "auto"},
            "Where the network is fitted; auto takes a GPU if there is one.")
      .idle_if(has_module, "a PyTorch module stays on its own device")
      .changeable();
  keys.number("generations", config.generations, 1, 1'000'000,
              "How many generations to train. Raise it to extend a finished run.")
      .changeable();
  of_run([&] {
    keys.duration("time_limit", config.time_limit,
                  "Pause the run after the first generation that ends past this time.")
        .changeable();
    keys.number("keep_checkpoints", config.keep_checkpoints, 0, 1'000'000,
                "The most old checkpoints to keep, evenly spaced; 0 keeps all.")
        .changeable();
  });
  keys.word("network.architecture", config.network.architecture, network::architecture_names(*game),
            "The kind of network.");
  keys.numbers("network.hidden", config.network.hidden, 1, network::kMaxWidth,
               network::kMaxHiddenLayers,
               "The width of each hidden layer; each architecture has its usual ones.")
      .idle_if(has_module, "a PyTorch module has its own shape");
  keys.flag("network.module", config.has_module,
            "Set by Python's `model=`: a PyTorch module is trained, and the architecture only "
            "gives the recipe.")
      .idle_if(is_fit, "fit trains flipstone's own architectures");
  keys.text("network.from", config.from, "a model file or run folder",
            "A network to fine-tune: the run starts from its weights and shape.");
  of_games([&] {
    keys.text("selfplay.openings", config.openings, "a file",
              "A file of openings. Each game starts from one, before its random moves.");
  });
  declare_phase("", config.base);

  const auto has_no_window = [&config] {
    return std::ranges::all_of(
        config.all_phases(), [](const Phase& phase) { return phase.train.regression_weight == 0; });
  };
  of_run([&] {
    keys.number("replay.games", config.replay.games, 1, 10'000'000,
                "The replay window: training draws on this many of the newest games.")
        .idle_if(has_no_window, kNoRegression);
    keys.number("replay.share", config.replay.share, 0.01, 1,
                "The replay window spans at most this newest share of the generations so far.")
        .idle_if(has_no_window, kNoRegression);
    keys.flag("replay.keep_files", config.replay.keep_files,
              "Keep the files of games that have left the replay window.")
        .changeable();
  });
  keys.number("replay.held_out", config.replay.held_out, 0, 0.5,
              "The share of games that is never trained on, and gives the held-out loss.")
      .idle_if(has_no_window, kNoRegression);
  of_games([&] { declare_arena(keys, config.arena); });

  for (size_t i = 0; i < config.phases.size(); ++i) {
    keys.number(phase_prefix(i) + "generations", config.phases[i].generations, 1, 1'000'000,
                "The phase's length.")
        .idle_if([is_last = i + 1 == config.phases.size()] { return is_last; },
                 "the last phase goes on until the job's own generations");
    declare_phase(phase_prefix(i), config.phases[i]);
  }
  return keys;
}

void warn_of_idle_keys(Job job, const std::vector<Setting>& settings, Use use) {
  const Schema keys = declare_job(job, use);
  Job bare = bare_job(*make_game(job.variant));
  Job usual = default_job(*make_game(job.variant), job.network.architecture);
  const Schema bare_keys = declare_job(bare);
  const Schema usual_keys = declare_job(usual);
  for (const Setting& setting : settings) {
    const Schema::Key* key = keys.find(setting.key);
    if (key == nullptr) continue;
    const std::string top = key_at_top(setting.key);
    const std::string unchanged = top == setting.key
                                      ? usual_keys.find(top)->value()
                                      : (top == "generations" ? "1" : keys.find(top)->value());
    // A job's file serves `fit` too, which is known to take only a part of it.
    if (!setting.is_typed() &&
        (use == Use::kFit || key->value() == unchanged ||
         (top == setting.key && key->value() == bare_keys.find(top)->value())))
      continue;
    if (setting.key != "generations" && keys.find(phase_prefix(0) + setting.key) != nullptr) {
      warn_if_idle_in_phases(keys, job.phases.size(), setting);
    } else if (const char* reason = key->why_idle()) {
      io::warn(fmt::format("{}: {} has no effect: {}", setting.place, setting.key, reason));
    }
  }
}

}  // namespace flipstone::train
