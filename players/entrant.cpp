#include "players/entrant.h"
#include "io/bytes.h"
#include "players/clock.h"
#include "players/external.h"

#include <algorithm>
#include <filesystem>

#include "engine/games.h"
#include "io/bundle.h"
#include "io/text.h"

namespace flipstone::players {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kUsualSimulations = 800;

class RandomPlayer final : public Player {
 public:
  void new_game(Random random) override { random_ = random; }

  records::Ply choose(const records::LiveGame& live, const search::Limits& /*imposed*/) override {
    return {random_.pick(live.board().legal_moves()), records::Choice::kUnscored};
  }

 private:
  Random random_{0};
};

class RulePlayer final : public Player {
 public:
  explicit RulePlayer(Game::SimplePlayer rule) : rule_(std::move(rule)) {}
  void new_game(Random /*random*/) override {}

  records::Ply choose(const records::LiveGame& live, const search::Limits& /*imposed*/) override {
    return {rule_(live.board()), records::Choice::kUnscored};
  }

 private:
  Game::SimplePlayer rule_;
};

class SearchPlayer final : public Player {
 public:
  /// If `clock_replaces_limits`, the limits of `options` only stand in for a missing clock.
  SearchPlayer(std::shared_ptr<const search::Evaluator> evaluator, const search::Options& options,
               bool clock_replaces_limits)
      : searcher_(std::move(evaluator), options),
        limits_(options.limits),
        clock_replaces_limits_(clock_replaces_limits) {}

  void new_game(Random /*random*/) override { searcher_.clear(); }

  records::Ply choose(const records::LiveGame& live, const search::Limits& imposed) override {
    const search::Result result = searcher_.search(live.board(), limits(imposed));
    visits_ = records::visit_shares(result);
    return records::Ply::searched(result.best, result.score);
  }

  search::Limits limits(const search::Limits& imposed) const override {
    return imposed.any() && clock_replaces_limits_ ? imposed : limits_.and_also(imposed);
  }

  std::span<const records::Visit> visits() const override { return visits_; }

  search::Searcher* searcher() override { return &searcher_; }

 private:
  search::Searcher searcher_;
  search::Limits limits_;
  bool clock_replaces_limits_;
  std::vector<records::Visit> visits_;
};

Entrant search_entrant(const Game& game, const std::shared_ptr<const search::Evaluator>& evaluator,
                       const Spec& spec, bool is_network) {
  const search::Limits usual = spec.mode == search::Mode::kMcts
                                   ? search::Limits{.nodes = kUsualSimulations}
                                   : search::Limits{.depth = game.defaults().baseline_depth};
  const search::Options options{
      .mode = spec.mode.value_or(is_network ? search::Mode::kFull : search::Mode::kPlain),
      .limits = spec.limits.any() ? spec.limits : usual,
      .exact = spec.exact,
      .blend = spec.blend,
      .max_bytes = spec.max_bytes};
  const bool follows_clock = is_network && !spec.limits.any();
  Entrant entrant{spec.name, true, [=] {
                    return std::make_unique<SearchPlayer>(evaluator, options, follows_clock);
                  }};
  entrant.make_player();  // Bad options fail here rather than in the middle of a job.
  return entrant;
}

const std::vector<std::string>& built_in_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all = {"random", "baseline"};
    for (const std::string& game : game_names()) {
      for (const auto& player : make_game({game, 0, ""})->simple_players())
        all.push_back(player.first);
    }
    return all;
  }();
  return names;
}

network::Model load_source(const Spec& spec) {
  std::error_code ignored;
  if (!fs::exists(io::find_model(spec.source), ignored)) {
    reject_unknown_key(spec);
    if (spec.source.find_first_of("/.") == std::string::npos) {
      throw Error("is no built-in player, model file or run folder; did you mean \"{}\"?",
                  io::nearest(spec.source, built_in_names()));
    }
  }
  return load_network(spec.source);
}

Entrant own_entrant(const Game& game, const Spec& spec, const network::Model* given) {
  if (spec.timeout) throw Error("timeout is for other programs; use ms or tc");
  if (!is_built_in(spec)) {
    const network::Model model = given != nullptr ? *given : load_source(spec);
    Entrant entrant = network_entrant(game, model, spec);
    entrant.identity = fmt::format("{:08x}", io::checksum(network::encode_model(model)));
    return entrant;
  }
  const std::string source = io::lower_case(spec.source);
  if (source == "baseline") return search_entrant(game, game.baseline(), spec, false);
  if (source == "random")
    return {spec.name, false, [] { return std::make_unique<RandomPlayer>(); }};
  const Game::SimplePlayer rule = game.simple_players()[source];
  if (!rule) throw Error("does not play {}", game.variant().game);
  return {spec.name, false, [rule] { return std::make_unique<RulePlayer>(rule); }};
}

template <class Action>
auto for_player(std::string_view text, const Action& action) {
  return at_place("player " + io::quote(text), action);
}

}  // namespace

bool is_built_in(const Spec& spec) {
  return std::ranges::count(built_in_names(), io::lower_case(spec.source)) > 0;
}

Entrant load_entrant(const std::shared_ptr<const Game>& game, std::string_view text,
                     const network::Model* model) {
  Entrant entrant = for_player(text, [&] { return load_entrant(game, parse_spec(text), model); });
  entrant.text = text;
  return entrant;
}

Entrant load_entrant(const std::shared_ptr<const Game>& game, const Spec& spec,
                     const network::Model* model) {
  Entrant entrant =
      is_external(spec) ? external_entrant(game, spec) : own_entrant(*game, spec, model);
  const Clock clock = spec.clock.value_or(Clock());
  entrant.identity = fmt::format("{} {} {} {} {} {} {} {}+{} {} {}", spec.source,
                                 spec.mode ? mode_names()[static_cast<size_t>(*spec.mode)] : "-",
                                 spec.limits.depth, spec.limits.nodes, spec.limits.ms,
                                 spec.exact.value_or(-1), spec.blend, clock.seconds,
                                 clock.increment, spec.timeout.value_or(0), entrant.identity);
  if (spec.clock)
    entrant.make_player = [make = entrant.make_player, clock] { return with_clock(make(), clock); };
  return entrant;
}

Entrant network_entrant(const Game& game, const network::Model& model, const Spec& spec) {
  if (model.variant.game != game.variant().game) {
    throw Error("is a network for {}, not for {}", model.variant.describe(),
                game.variant().describe());
  }
  return search_entrant(game, game.evaluator(model), spec, true);
}

fs::path network_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) ? fs::path(path) / "best.safetensors"
                                         : io::find_model(path);
}

network::Model load_network(const std::string& path) {
  const fs::path file = network_file(path);
  network::Model model = network::load_model(file);
  at_place(file.string(), [&] {
    if (model.variant.game.empty()) model.variant = game_of_size(model.variant.size)->variant();
    make_game(model.variant)->evaluator(model);
  });
  return model;
}

std::optional<Variant> variant_of(std::string_view text) {
  return for_player(text, [&]() -> std::optional<Variant> {
    const Spec spec = parse_spec(text);
    if (is_built_in(spec) || is_external(spec)) return std::nullopt;
    return load_source(spec).variant;
  });
}

void complete_variant(Variant& variant, std::string_view text) {
  const std::optional<Variant> trained = variant_of(text);
  if (!trained || (!variant.game.empty() && variant.game != trained->game)) return;
  variant = {trained->game, variant.size > 0 ? variant.size : trained->size,
             variant.rule.empty() ? trained->rule : variant.rule};
}

}  // namespace flipstone::players
