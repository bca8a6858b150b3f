#include "engine/players/loader.h"
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include "base/io/bundle.h"
#include "base/io/bytes.h"
#include "base/io/files.h"
#include "base/io/run_paths.h"
#include "engine/games.h"
#include "engine/networks/architecture.h"
#include "engine/players/external/external.h"
#include "engine/records/game_file.h"
#include "engine/search/signature.h"

namespace flipstone::players {
namespace {

namespace fs = std::filesystem;

/// If there is no such file, it says what may be misspelt.
network::Model load_source(const Spec& spec) {
  if (std::error_code ignored; !fs::exists(io::find_model(spec.source), ignored)) {
    reject_unknown_key(spec);
    if (spec.source.find_first_of("/.") == std::string::npos)
      throw Error("is no built-in player, model file or run folder; {}",
                  io::suggestion(spec.source, built_in_names()));
  }
  return load_network(spec.source);
}

std::string settings_identity(const Spec& spec) {
  const Clock clock = spec.clock.value_or(Clock());
  return fmt::format("{} {} {} {} {} {} {} {}+{} {} ", spec.source,
                     spec.mode ? mode_names()[static_cast<size_t>(*spec.mode)] : "-",
                     spec.limits.depth, spec.limits.nodes, spec.limits.ms, spec.exact.value_or(-1),
                     spec.blend, clock.seconds, clock.increment, spec.timeout.value_or(0));
}

bool needs_large_tables(const Spec& spec) {
  return spec.hash || spec.clock || spec.limits.ms > 200 || spec.limits.nodes > 100'000 ||
         spec.limits.depth > 10 || spec.exact.value_or(0) > 18;
}

}  // namespace

uint64_t Factory::search_version() const { return is_tuned ? search::version_of(*game) : 0; }

void Factory::require_parameters() const {
  if (is_tuned) return;
  throw Error(
      "its search has no parameters; they steer search=full with a network, which must have a "
      "policy head in gomoku, and go at least five plies deep with no blend in reversi");
}

Factory Loader::load(const Game& game, const Spec& spec) {
  return for_player(spec, [&] { return make_factory(game, spec); });
}

namespace {

void check_keys(const Spec& spec, bool is_network, bool is_program) {
  if (spec.blend > 0 && !is_network && io::lower_case(spec.source) == "baseline")
    throw Error("blend needs a reversi network");
  if (spec.timeout && !is_program) throw Error("timeout is for other programs; use ms or tc");
  if (spec.variety && spec.book.empty()) throw Error("variety needs a book");
}

}  // namespace

Factory Loader::make_factory(const Game& game, const Spec& spec) {
  Network* network = network_of(spec);
  const bool is_program = network == nullptr && is_external(spec);
  Factory factory{.game = game.shared_from_this(),
                  .spec = spec,
                  .is_network = network != nullptr,
                  .is_heavy = is_program || needs_large_tables(spec)};
  check_keys(spec, network != nullptr, is_program);

  std::shared_ptr<const search::Evaluator> evaluator;
  std::shared_future<std::string> checksum;
  if (network != nullptr) {
    auto& known = network->evaluators[{game.variant().describe(), spec.blend}];
    if (!known && !network->model)
      throw Error("plays only {}, and with no blend", network->variant.describe());
    if (!known) known = network::make_evaluator(game, *network->model, spec.blend);
    evaluator = known;
    factory.model = network->model;
    checksum = network->checksum;
  } else if (io::lower_case(spec.source) == "baseline") {
    evaluator = game.baseline();
  }

  Spec whole = spec;
  MakePlayer make;
  if (evaluator) {
    const search::Options options = search_options(game, spec, factory.is_network);
    const bool follows_clock = factory.is_network && !spec.limits.any();
    if (factory.is_network) whole.mode = options.mode;
    if (!follows_clock || !spec.clock) whole.limits = options.limits;
    make = search_player(evaluator, options, follows_clock);
    factory.evaluator = evaluator;
    factory.searches = true;
    // Bad options fail here rather than in the middle of a job.
    factory.is_tuned = make()->engine()->is_tuned();
    if (!spec.parameters.empty()) factory.require_parameters();
  } else if (is_program) {
    make = external_player(game, spec);
  } else {
    make = rule_player(game, spec);
    whole = {.source = "", .clock = spec.clock, .book = spec.book, .variety = spec.variety};
  }
  factory.description = spec.source + keys_text(whole);

  std::string files = (is_program ? external_stamp(spec) : "") + engine_keys_text(spec);
  if (!spec.book.empty()) {
    records::Book book = records::load_book(game, spec.book);
    files += fmt::format(" {:08x}", io::checksum(records::encode_book(book)));
    make = with_book(make, std::move(book), spec);
  }
  factory.identity = [=] {
    return settings_identity(spec) + (checksum.valid() ? checksum.get() : "") + files;
  };

  if (spec.temperature > 0) {
    if (!evaluator) throw Error("has no policy to sample from");
    make = with_sampling(make, spec);
  }
  if (spec.clock) make = with_clock(make, *spec.clock);
  factory.make_player = stopped_ ? with_stop(make, stopped_) : make;
  return factory;
}

nlohmann::json describe(const Factory& player) {
  const Spec& spec = player.spec;
  const GameVariant& variant = player.game->variant();
  const std::string model = player.model ? network::encode_model(*player.model) : "";
  return {{"variant", {variant.game, variant.size, variant.rule}},
          {"source", spec.source},
          {"keys", keys_text(spec)},
          {"name", spec.name},
          {"temperature", spec.temperature},
          {"policy", spec.policy},
          {"identity", player.identity()},
          {"model", nlohmann::json::binary({model.begin(), model.end()})}};
}

Factory Loader::load(const nlohmann::json& description) {
  Spec spec = parse_spec("player" + description.at("keys").get<std::string>());
  spec.text = spec.source = description.at("source");
  spec.name = description.at("name");
  spec.temperature = description.at("temperature");
  spec.policy = description.at("policy");
  if (const auto& model = description.at("model").get_binary(); !model.empty())
    provide(spec.source,
            network::decode_model({reinterpret_cast<const char*>(model.data()), model.size()}));
  const nlohmann::json& variant = description.at("variant");
  Factory player = load(*make_game({variant[0], variant[1], variant[2]}), spec);
  if (player.identity() != description.at("identity").get<std::string>())
    throw Error("{} is not the player that rank 0 loaded", spec.source);
  return player;
}

void Loader::complete(GameVariant& variant, const Spec& spec) {
  if (const Network* network = for_player(spec, [&] { return network_of(spec); }))
    variant.complete(network->variant);
}

std::shared_ptr<const Game> Loader::choose_game(GameVariant named,
                                                const std::vector<Spec>& players) {
  for (const Spec& player : players) complete(named, player);
  if (named.game.empty()) throw Error("--game is needed: {}", fmt::join(game_names(), " or "));
  return make_game(named);
}

void Loader::keep(const std::string& source, std::shared_ptr<const network::Model> model) {
  const auto checksum = [model] {
    return fmt::format("{:08x}", io::checksum(network::encode_model(*model)));
  };
  const GameVariant variant = model->variant;
  networks_[source] = {variant, std::move(model), std::async(std::launch::deferred, checksum)};
}

void Loader::provide(const std::string& source, network::Model model) {
  keep(source, std::make_shared<const network::Model>(std::move(model)));
}

void Loader::provide(const std::string& source, const Factory& player) {
  keep(source, player.model);
  networks_[source].evaluators[{player.game->variant().describe(), player.spec.blend}] =
      player.evaluator;
}

void Loader::provide(const std::string& source, const GameVariant& variant,
                     std::shared_ptr<const search::Evaluator> evaluator) {
  networks_[source] = {variant};
  networks_[source].evaluators[{variant.describe(), 0}] = std::move(evaluator);
}

Loader::Network* Loader::network_of(const Spec& spec) {
  if (!networks_.contains(spec.source)) {
    if (is_built_in(spec) || is_external(spec)) return nullptr;
    provide(spec.source, load_source(spec));
  }
  return &networks_.at(spec.source);
}

Factory in_memory(const Game& game, network::Model model, const Spec& spec) {
  Loader loader;
  loader.provide(spec.source, std::move(model));
  return loader.load(game, spec);
}

Factory in_memory(const Game& game, std::shared_ptr<const search::Evaluator> evaluator,
                  const Spec& spec) {
  Loader loader;
  loader.provide(spec.source, game.variant(), std::move(evaluator));
  return loader.load(game, spec);
}

fs::path network_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) ? io::RunPaths{path}.best() : io::find_model(path);
}

network::Model load_network(const std::string& path) {
  const fs::path file = network_file(path);
  if (std::error_code absent; fs::is_directory(path, absent) && !fs::exists(file, absent))
    throw Error(
        "{}: is a folder with no best.safetensors, and so no run that has finished a generation",
        path);
  const std::string bytes = io::read_file(file, network::kMaxTensorFileBytes);
  return at_place(file.string(), [&] {
    if (records::is_game_file(bytes))
      throw Error("is a file of games, not a model; `flipstone fit` makes a model from it");
    network::Model model = network::decode_model(bytes);
    network::identify(model);
    network::make_evaluator(*make_game(model.variant), model);
    return model;
  });
}

}  // namespace flipstone::players
