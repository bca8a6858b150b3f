#include "pipeline/config.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "engine/games.h"
#include "engine/network/head.h"
#include "pipeline/schema.h"
#include "train/initial_model.h"

namespace flipstone::pipeline {
namespace {

/// These leave every finished generation as it would have been.
constexpr std::array kMayChange = {"generations",      "time_limit",        "threads",
                                   "device",           "replay.keep_files", "arena.final_depth",
                                   "arena.final_pairs"};

void declare_variant(Schema& keys, Variant& variant) {
  keys.word("game", variant.game, game_names(), "The game. It must be given.");
  keys.number("size", variant.size, 0, 26, "The side of the board; 0 for the game's usual one.");
  keys.text("rule", variant.rule, "one of the game's rules", "The rule.");
}

void declare_selfplay(Schema& keys, SelfplayConfig& config) {
  keys.number("selfplay.games", config.games, 1, 1'000'000, "Games per generation.");
  keys.choice("selfplay.search", config.mode, players::mode_names(), "The kind of search.");
  keys.number("selfplay.depth", config.depth, 0, search::kMaxDepth,
              "The depth limit per move; 0 for none.");
  keys.number("selfplay.nodes", config.nodes, 0, 1'000'000'000,
              "The node limit per move; 0 for none.");
  keys.number("selfplay.exact", config.exact, 0, 24, "Solve exactly from this many empty cells.");
  keys.number("selfplay.min_opening_plies", config.exploration.min_opening_plies, 0, 50,
              "The fewest random moves that open a game.");
  keys.number("selfplay.max_opening_plies", config.exploration.max_opening_plies, 0, 50,
              "The most random moves that open a game.");
  keys.number("selfplay.opening_balance", config.exploration.opening_balance, 0, 1,
              "Draw an opening again if its value is further from 0.");
  keys.number("selfplay.random_moves", config.exploration.random_moves, 0, 1,
              "The chance that a later move is random.");
}

void declare_train(Schema& keys, train::Settings& config) {
  keys.number("train.steps", config.steps, 1, 10'000'000, "Optimizer steps per generation.");
  keys.number("train.batch", config.batch, 1, 65536, "Positions per step.");
  keys.number("train.learning_rate", config.learning_rate.first, 0, 1, "Adam's rate at the start.");
  keys.number("train.final_learning_rate", config.learning_rate.last, 0, 1,
              "The rate that it decays to, and then holds.");
  keys.number("train.decay_generations", config.learning_rate.generations, 1, 1'000'000,
              "The length of that cosine decay.");
  keys.number("train.weight_decay", config.weight_decay, 0, 1,
              "Decay per step, as a share of the learning rate.");
  keys.number("train.lambda", config.targets.lambda, 0, 1,
              "TD(lambda): 0 learns search scores, 1 outcomes.");
  keys.number("train.outcome_weight", config.targets.outcome_weight, 0, 1,
              "The outcome's share on top of that.");
  keys.number("train.margin_scale", config.targets.margin_scale, 0, 1000,
              "An outcome is tanh(margin / this); 0 takes its sign.");
  keys.number("train.policy_weight", config.policy_weight, 0, 100,
              "The weight of a policy head's loss.");
  keys.flag("train.symmetries", config.symmetries, "Turn or mirror each position at random.");
}

void declare_arena(Schema& keys, ArenaConfig& config, const std::shared_ptr<const Game>& game) {
  const auto check_player = [game](const std::string& text) {
    players::load_entrant(game, text);
    if (players::parse_spec(text).limits.ms > 0)
      throw Error("a limit in ms would make the run unrepeatable");
  };
  keys.texts("arena.opponents", config.opponents, "a list of players", check_player,
             "Each checkpoint meets these; the first picks the best.");
  keys.choice("arena.search", config.mode, players::mode_names(),
              "The checkpoint's kind of search.");
  keys.number("arena.depth", config.depth, 1, search::kMaxDepth,
              "Its depth, and that of an opponent with no limit.");
  keys.number("arena.pairs", config.pairs, 1, 100'000,
              "Pairs of games per checkpoint and opponent.");
  keys.number("arena.final_depth", config.final_depth, 1, search::kMaxDepth,
              "The depth of the final match.");
  keys.number("arena.final_pairs", config.final_pairs, 1, 100'000,
              "Its pairs, on openings of their own.");
}

Schema declare(Config& config) {
  const auto game = make_game(config.variant);
  Schema keys;
  declare_variant(keys, config.variant);
  keys.number("seed", config.seed, 0, UINT64_MAX, "Every random choice follows from it.");
  keys.number("threads", config.threads, 0, 4096,
              "Threads; 0 for every core. It changes no result.");
  keys.word("device", config.device, {"cpu", "auto"},
            "Where the network is fitted; auto is the CPU.");
  keys.number("generations", config.generations, 1, 1'000'000,
              "The length of the run. Raise it to go on.");
  keys.duration("time_limit", config.time_limit, "Pause after the generation that passes it.");
  keys.word("network.architecture", config.network.architecture, game->defaults().architectures,
            "The kind of network.");
  keys.numbers("network.hidden", config.network.hidden, 1, network::kMaxWidth,
               network::kMaxHiddenLayers, "The width of each hidden layer; flat has [128].");
  declare_selfplay(keys, config.selfplay);
  keys.number("replay.games", config.replay.games, 1, 10'000'000,
              "Train on this many of the newest games.");
  keys.number("replay.held_out", config.replay.held_out, 0, 0.5,
              "The share of games that only measures the loss.");
  keys.flag("replay.keep_files", config.replay.keep_files,
            "Keep the files of games that have left the window.");
  declare_train(keys, config.train);
  declare_arena(keys, config.arena, game);
  return keys;
}

Config default_config(const Game& game) {
  const GameDefaults& defaults = game.defaults();
  Config config;
  config.variant = game.variant();
  config.network = train::usual_shape(defaults.architectures.front());
  config.selfplay.exact = defaults.exact;
  config.train.targets.margin_scale = defaults.margin_scale;
  config.arena.final_depth = defaults.baseline_depth;
  return config;
}

/// The place of the last setting of any of the keys, which a conflict between them is laid to.
std::string place_of(const std::vector<Setting>& settings,
                     std::initializer_list<std::string_view> keys, std::string place) {
  for (const Setting& setting : settings) {
    if (std::ranges::count(keys, setting.key) > 0) place = setting.place;
  }
  return place;
}

/// The game comes first, since the other keys' defaults and choices depend on it.
std::shared_ptr<const Game> find_game(const std::vector<Setting>& settings,
                                      const std::string& name) {
  Variant variant;
  Schema keys;
  declare_variant(keys, variant);
  for (const Setting& setting : settings) {
    if (std::ranges::count(keys.keys(), setting.key, &Schema::Key::name) > 0) keys.apply(setting);
  }
  if (variant.game.empty()) {
    Config any = default_config(*make_game({game_names().front(), 0, ""}));
    for (const Setting& setting : settings) declare(any).apply(setting);  // It may be misspelt.
    throw Error("{}: the key \"game\" is missing; expected {}", name, keys.keys().front().range);
  }
  return at_place(place_of(settings, {"size", "rule"}, name), [&] { return make_game(variant); });
}

void check_together(const Config& config, const Game& game, const std::vector<Setting>& settings,
                    const std::string& name) {
  const auto require = [&](bool holds, std::initializer_list<std::string_view> keys,
                           const char* cause) {
    if (!holds)
      throw Error("{}: {}: {}", place_of(settings, keys, name), fmt::join(keys, " and "), cause);
  };
  const SelfplayConfig& selfplay = config.selfplay;
  require(selfplay.depth > 0 || selfplay.nodes > 0, {"selfplay.depth", "selfplay.nodes"},
          "one of them must set a limit");
  require(selfplay.exploration.min_opening_plies <= selfplay.exploration.max_opening_plies,
          {"selfplay.min_opening_plies", "selfplay.max_opening_plies"},
          "the first is above the second");
  require(selfplay.exact == 0 || game.defaults().exact > 0, {"selfplay.exact"},
          "this game has no endgame solver");
  at_place(place_of(settings, {"network.hidden"}, name) + ": network.hidden",
           [&] { train::check_shape(config.network); });
}

}  // namespace

Config make_config(const std::vector<Setting>& settings, const std::string& name) {
  const auto game = find_game(settings, name);
  Config config = default_config(*game);
  const Schema keys = declare(config);
  for (const Setting& setting : settings) keys.apply(setting);
  if (place_of(settings, {"network.hidden"}, "").empty())
    config.network = train::usual_shape(config.network.architecture);
  config.variant = game->variant();
  check_together(config, *game, settings, name);
  return config;
}

Config load_config(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  std::vector<Setting> settings = load_settings(path);
  for (const std::string& text : overrides)
    std::ranges::move(parse_override(text), std::back_inserter(settings));
  return make_config(settings, path.string());
}

std::string resolved_yaml(Config config) { return declare(config).yaml(); }

void check_resumable(Config stored, Config wanted) {
  std::map<std::string, std::array<std::string, 2>> values;
  for (const size_t side : {0, 1}) {
    const Schema keys = declare(side == 0 ? stored : wanted);
    for (const Schema::Key& key : keys.keys()) {
      values.try_emplace(key.name, std::array<std::string, 2>{"unset", "unset"})
          .first->second[side] = key.get();
    }
  }
  std::string changes;
  for (const auto& [key, both] : values) {
    if (both[0] == both[1] || std::ranges::count(kMayChange, key) > 0) continue;
    changes += fmt::format("  {} was {} and is now {}\n", key, both[0], both[1]);
  }
  if (changes.empty()) return;
  throw Error(
      "holds a run with another config:\n{}Only {} may change. Give another --out to start a new "
      "run.",
      changes, fmt::join(kMayChange, ", "));
}

std::string config_reference() {
  std::vector<Config> configs;
  for (const std::string& name : game_names())
    configs.push_back(default_config(*make_game({name, 0, ""})));
  std::vector<Schema> schemas(configs.size());
  std::ranges::transform(configs, schemas.begin(), declare);

  // One text where the games agree, else each game's.
  const auto cell = [&](size_t index, const auto& text_of) {
    std::vector<std::string> named;
    bool agree = true;
    for (size_t game = 0; game < schemas.size(); ++game) {
      const std::string text = text_of(schemas[game].keys()[index]);
      agree = agree && text == text_of(schemas[0].keys()[index]);
      named.push_back(fmt::format("{}: {}", game_names()[game], text));
    }
    return agree ? text_of(schemas[0].keys()[index]) : fmt::format("{}", fmt::join(named, "; "));
  };
  std::string table = "| Key | Meaning | Values | Default |\n|---|---|---|---|\n";
  for (size_t i = 0; i < schemas[0].keys().size(); ++i) {
    const Schema::Key& key = schemas[0].keys()[i];
    const std::string fallback =
        cell(i, [](const Schema::Key& each) { return "`" + each.get() + "`"; });
    table += fmt::format("| `{}` | {} | {} | {} |\n", key.name, key.help,
                         cell(i, [](const Schema::Key& each) { return each.range; }),
                         key.name == "game" ? "" : fallback);
  }
  return table;
}

}  // namespace flipstone::pipeline
