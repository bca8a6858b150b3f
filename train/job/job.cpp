#include "train/job/job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "base/io/bundle.h"
#include "base/io/journal.h"
#include "engine/games.h"
#include "train/job/keys.h"

namespace flipstone::train {
namespace {

constexpr size_t kMaxPhases = 32;

/// The game comes first, since the other keys' defaults and choices depend on it.
std::shared_ptr<const Game> find_game(const std::vector<Setting>& settings,
                                      const std::string& name) {
  GameVariant variant;
  Schema keys;
  declare_variant(keys, variant);
  for (const Setting& setting : settings) {
    if (keys.find(setting.key) != nullptr) keys.apply(setting);
  }
  if (variant.game.empty()) {
    // The key may be there, but misspelt.
    Job any = bare_job(*make_game({game_names().front(), 0, ""}));
    const Schema any_keys = declare_job(any);
    for (const Setting& setting : settings) {
      if (!setting.key.starts_with("phases")) any_keys.apply(setting);
    }
    throw Error("{}: the key \"game\" is missing; expected {}", name, keys.keys().front().range);
  }
  return at_place(place_of(settings, {"size", "rule"}, name), [&] { return make_game(variant); });
}

void check_phase(const Phase& phase, const std::string& at, const Game& game, const Job& job,
                 const std::vector<Setting>& settings, const std::string& name) {
  const auto require = [&](bool holds, const std::vector<std::string>& keys, const char* cause) {
    if (holds) return;
    std::vector<std::string> names = keys;
    for (const std::string& key : keys) names.push_back(at + key);
    throw Error("{}: {}: {}", place_of(settings, names, name),
                fmt::join(std::span(names).last(keys.size()), " and "), cause);
  };
  const SelfplayConfig& selfplay = phase.selfplay;
  const PolicyGradient& gradient = phase.train.policy_gradient;
  require(selfplay.depth > 0 || selfplay.nodes > 0, {"selfplay.depth", "selfplay.nodes"},
          "one of them must set a limit");
  require(selfplay.mode != search::Mode::kMcts || selfplay.nodes > 0,
          {"selfplay.search", "selfplay.nodes"}, "mcts needs a number of simulations");
  require(selfplay.exploration.min_opening_plies <= selfplay.exploration.max_opening_plies,
          {"selfplay.min_opening_plies", "selfplay.max_opening_plies"},
          "the first is above the second");
  require(selfplay.exact == 0 || game.defaults().exact > 0, {"selfplay.exact"},
          "this game has no endgame solver");
  require(selfplay.blend == 0 || game.defaults().blends, {"selfplay.blend"},
          "this game has no weight table to blend");
  require(phase.train.regression_weight > 0 || gradient.weight > 0,
          {"train.regression_weight", "policy_gradient.weight"}, "one of them must be above 0");
  require(phase.train.averaging == 0 || gradient.weight == 0,
          {"train.averaging", "policy_gradient.weight"},
          "policy gradient must change the very network that played, not its mean");
  require(!job.has_module || gradient.weight == 0, {"policy_gradient.weight"},
          "a PyTorch module learns by regression alone");
  require(!job.has_module || selfplay.blend == 0, {"selfplay.blend"},
          "a PyTorch module plays with no blend");
  require(gradient.source == search::PolicySource::kValues || may_have_head(job),
          {"policy_gradient.source"}, "this architecture has no policy head");
}

Job parse_job(std::vector<Setting> settings, const std::string& name) {
  // The configs in the run folders of release 57d7a6b have this key.
  std::erase_if(settings,
                [](const Setting& setting) { return setting.key.ends_with("train.shards"); });
  const auto game = find_game(settings, name);
  Job config = bare_job(*game);
  const Schema job_keys = declare_job(config);
  const yaml::Sections sections = yaml::split_sections(settings, "phases", kMaxPhases);
  for (const Setting& setting : sections.rest) job_keys.apply(setting);
  config.variant = game->variant();
  config.phases.assign(sections.items.size(), config.base);
  const Schema all_keys = declare_job(config);
  for (size_t i = 0; i < sections.items.size(); ++i) {
    for (Setting setting : sections.items[i]) {
      setting.key.insert(0, phase_prefix(i));
      all_keys.apply(setting);
    }
    if (i + 1 < sections.items.size() && place_of(sections.items[i], {"generations"}, "").empty())
      throw Error("{}: every phase but the last needs \"generations\"",
                  sections.items[i].front().place);
  }

  const std::string hidden_place = place_of(settings, {"network.hidden"}, "");
  const network::Architecture& kind =
      network::find_architecture(*game, config.network.architecture);
  if (hidden_place.empty()) config.network.hidden = kind.usual_widths;
  at_place(hidden_place + ": network.hidden", [&] { kind.check_widths(config.network.hidden); });

  config.names_shape = !place_of(settings, {"network.hidden", "network.architecture"}, "").empty();
  if (config.arena.solved_positions > 0 && game->defaults().exact == 0)
    throw Error("{}: arena.solved_positions: this game has no endgame solver",
                place_of(settings, {"arena.solved_positions"}, name));
  if (config.phases.empty()) check_phase(config.base, "", *game, config, settings, name);
  for (size_t i = 0; i < config.phases.size(); ++i)
    check_phase(config.phases[i], phase_prefix(i), *game, config, settings, name);
  return config;
}

/// Without the keys that would change what the user's own settings mean.
std::vector<Setting> recipe_for(const Game& game, const std::string& architecture,
                                const std::vector<Setting>& own) {
  const auto& recipes = network::find_architecture(game, architecture).recipes;
  if (!recipes.contains(game.variant().game)) return {};
  std::vector<Setting> recipe =
      yaml::parse_settings(recipes.at(game.variant().game), "the defaults of " + architecture);
  const auto sets = [&](const char* key, const char* unless = "") {
    return std::ranges::any_of(own, [&](const Setting& each) {
      return key_at_top(each.key) == key && each.values != std::vector<std::string>{unless};
    });
  };
  std::erase_if(recipe, [&](const Setting& each) {
    if (each.key == "selfplay.nodes") return sets("selfplay.depth", "0");
    return each.key == "train.averaging" && sets("policy_gradient.weight", "0");
  });
  return recipe;
}

Job parse_with_recipe(const std::vector<Setting>& settings, const std::string& name,
                      const std::string& architecture) {
  std::vector<Setting> all = recipe_for(*find_game(settings, name), architecture, settings);
  all.insert(all.end(), settings.begin(), settings.end());
  Job config = parse_job(all, name);
  config.settings = settings;
  return config;
}

/// The parent's, or else the one that the settings name.
std::string architecture_of(const std::vector<Setting>& settings, const std::string& name) {
  Job config = bare_job(*find_game(settings, name));
  const Schema keys = declare_job(config);
  for (const Setting& setting : settings) {
    if (setting.key.starts_with("network.")) keys.apply(setting);
  }
  if (config.from.empty() || config.has_module ||
      !std::filesystem::exists(io::find_model(config.from)))
    return config.network.architecture;
  const network::Model parent =
      at_place("network.from", [&] { return players::load_network(config.from); });
  return parent.variant.game == config.variant.game ? parent.architecture
                                                    : config.network.architecture;
}

std::vector<Setting> settings_with_bases(const std::filesystem::path& path, int depth) {
  constexpr int kMaxBases = 16;
  std::vector<Setting> own = yaml::load_settings(path);
  if (std::ranges::any_of(own,
                          [](const Setting& each) { return each.key.starts_with("variants"); }))
    throw Error(R"({}: "variants" is a key of a sweep, which `flipstone sweep` runs)",
                path.string());
  const auto base = std::ranges::find(own, "base", &Setting::key);
  if (base == own.end()) return own;
  if (base->is_list || base->values.empty())
    throw Error("{}: base: expected a job's file or name", base->place);
  if (depth == kMaxBases)
    throw Error("{}: base: more than {} jobs build on each other, or one on itself", base->place,
                kMaxBases);
  const std::filesystem::path file = find_base(path, base->values.front());
  if (!std::filesystem::exists(file))
    throw Error("{}: base: there is no job {}", base->place, io::quote(base->values.front()));
  std::vector<Setting> all = settings_with_bases(file, depth + 1);
  own.erase(base);
  // A list is replaced as a whole.
  const auto is_of_phases = [](const Setting& each) { return each.key.starts_with("phases"); };
  if (std::ranges::any_of(own, is_of_phases)) std::erase_if(all, is_of_phases);
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

std::string changes_between(const Job& stored, Job wanted) {
  if (!wanted.from.empty()) wanted.network = stored.network;
  return io::changes_between(fingerprint_of(stored), fingerprint_of(wanted));
}

}  // namespace

std::filesystem::path find_base(const std::filesystem::path& file, const std::string& base) {
  const std::filesystem::path beside = file.parent_path() / base;
  return !std::filesystem::exists(base) && std::filesystem::is_regular_file(beside)
             ? beside
             : io::find_config(base);
}

std::vector<Setting> job_settings(const std::filesystem::path& path) {
  return settings_with_bases(path, 0);
}

Job default_job(const Game& game, const std::string& architecture) {
  return parse_with_recipe(
      {{"game", {game.variant().game}}, {"network.architecture", {architecture}}}, "",
      architecture);
}

std::string ArenaConfig::search_keys(const search::Limits& of_match) const {
  const search::Limits own = mode == search::Mode::kMcts || of_match.nodes > 0
                                 ? search::Limits{.nodes = of_match.nodes}
                                 : search::Limits{.depth = of_match.depth};
  return players::keys_text({.source = "", .mode = mode, .limits = own}).substr(1);
}

std::pair<const Phase&, int> Job::phase_of(int generation) const {
  int elapsed = generation - 1;
  for (const Phase& phase : phases) {
    if (elapsed < phase.generations || &phase == &phases.back()) return {phase, elapsed};
    elapsed -= phase.generations;
  }
  return {base, elapsed};
}

int Job::end_of_phase(int generation) const {
  const auto [phase, elapsed] = phase_of(generation);
  if (&phase == &all_phases().back()) return generations;
  return std::min(generations, generation - 1 - elapsed + phase.generations);
}

Job bare_job(const Game& game) {
  const GameDefaults& defaults = game.defaults();
  Job config;
  config.variant = game.variant();
  config.network.architecture = network::architecture_names(game).front();
  config.network.hidden =
      network::find_architecture(game, config.network.architecture).usual_widths;
  config.base.selfplay.exact = defaults.exact;
  config.base.train.targets.margin_scale = defaults.margin_scale;
  config.arena.final_depth = defaults.baseline_depth;
  return config;
}

Job make_job(const std::vector<Setting>& settings, const std::string& name) {
  Job config = parse_with_recipe(settings, name, architecture_of(settings, name));
  at_place(place_of(settings, {"arena.opponents"}, name) + ": arena.opponents", [&] {
    for (const std::string& text : config.arena.opponents) {
      const players::Spec spec = players::parse_spec(text);
      if (spec.limits.ms > 0 || spec.clock)
        throw Error("a limit in ms or a clock would make the run unrepeatable");
      players::Loader().load(*make_game(config.variant), spec);
    }
  });
  return config;
}

Job load_job(const std::filesystem::path& path, const std::vector<Setting>& overrides, Use use) {
  std::vector<Setting> settings = job_settings(path);
  settings.insert(settings.end(), overrides.begin(), overrides.end());
  Job config = make_job(settings, path.string());
  warn_of_idle_keys(config, settings, use);
  return config;
}

Job stored_job(const io::RunPaths& paths) {
  return parse_job(yaml::load_settings(paths.config()), paths.config().string());
}

Settings sample_settings(const Game& game, const std::string& job,
                         const std::vector<std::string>& overrides) {
  Settings result = bare_job(game).base.train;
  Schema keys;
  declare_train(keys, "", result);
  if (!job.empty()) {
    const std::vector<Setting> own = job_settings(io::find_config(job));
    const bool names_game = !place_of(own, {"game"}).empty() &&
                            find_game(own, job)->variant().game == game.variant().game;
    std::vector<Setting> settings =
        names_game ? recipe_for(game, architecture_of(own, job), own) : std::vector<Setting>();
    settings.insert(settings.end(), own.begin(), own.end());
    for (const std::string& at : {std::string(), phase_prefix(0)}) {
      for (Setting setting : settings) {
        if (!setting.key.starts_with(at + "train.")) continue;
        setting.key.erase(0, at.size());
        keys.apply(setting);
      }
    }
  }
  for (const Setting& setting : yaml::with_overrides({}, overrides)) keys.apply(setting);
  return result;
}

std::string resolved_yaml(Job config) {
  const Schema keys = declare_job(config);
  // A phase lists only what it changes, so that an edit at the top reaches it.
  return yaml::write(keys, [&](const Schema::Key& key) {
    const std::string top = key_at_top(key.name);
    return top == key.name || top == "generations" || keys.find(top)->value() != key.value();
  });
}

io::Fingerprint fingerprint_of(Job config, Use use) {
  // Only the phases count, however their keys were shared out between them and the job.
  config.base = config.all_phases().front();
  io::Fingerprint fingerprint;
  const Schema keys = declare_job(config, use);
  for (const Schema::Key& key : keys.keys()) {
    if (!key.may_change && (use == Use::kTrain || key.why_idle() == nullptr))
      fingerprint[key.name] = key.value();
  }
  return fingerprint;
}

Job without_recipe(const Job& wanted, const network::Shape& usual) {
  std::vector<Setting> settings = {{"network.architecture", {usual.architecture}}};
  settings.insert(settings.end(), wanted.settings.begin(), wanted.settings.end());
  Job config = parse_job(settings, "job");
  if (config.network.architecture == usual.architecture &&
      place_of(settings, {"network.hidden"}, "").empty())
    config.network.hidden = usual.hidden;
  config.settings = wanted.settings;
  config.names_shape = wanted.names_shape;
  config.limits_total_time = wanted.limits_total_time;
  return config;
}

Job under_defaults_of(const Job& stored, const Job& wanted) {
  if (wanted.variant != stored.variant || changes_between(stored, wanted).empty()) return wanted;
  try {
    // A parent that is gone no longer says which recipe is meant.
    Job of_parent = parse_with_recipe(wanted.settings, "job", stored.network.architecture);
    if (changes_between(stored, of_parent).empty()) return of_parent;
    Job older = without_recipe(wanted, stored.network);
    return changes_between(stored, older).empty() ? older : wanted;
  } catch (const Error&) {
    return wanted;  // Its settings make no job under those defaults.
  }
}

void check_resumable(const Job& stored, Job wanted) {
  const std::string changes = changes_between(stored, wanted);
  if (changes.empty()) return;
  std::vector<std::string> may_change;
  const Schema keys = declare_job(wanted);
  for (const Schema::Key& key : keys.keys()) {
    if (key.may_change) may_change.push_back(key.name);
  }
  throw Error(
      "holds a run with another config:\n{}Only {} may change. Give another --out to start a new "
      "run.",
      changes, fmt::join(may_change, ", "));
}

std::string job_reference() {
  std::vector<Job> configs;
  for (const std::string& name : game_names()) configs.push_back(make_job({{"game", {name}}}, ""));
  std::vector<Schema> schemas(configs.size());
  std::ranges::transform(configs, schemas.begin(), [](Job& config) { return declare_job(config); });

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
  std::string table =
      "| Key | Meaning | Values | Default |\n|---|---|---|---|\n| `base` | A job whose keys this "
      "one starts from. | a file, or a bundled job's name | |\n";
  for (size_t i = 0; i < schemas[0].keys().size(); ++i) {
    const Schema::Key& key = schemas[0].keys()[i];
    const std::string fallback =
        cell(i, [](const Schema::Key& each) { return "`" + each.value() + "`"; });
    table += fmt::format("| `{}` | {} | {} | {} |\n", key.name, key.help,
                         cell(i, [](const Schema::Key& each) { return each.range; }),
                         key.name == "game" ? "" : fallback);
  }
  return table;
}

}  // namespace flipstone::train
