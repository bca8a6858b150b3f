#include "arena/tuning.h"
#include <fmt/ranges.h>
#include <set>
#include "base/io/scope.h"
#include "engine/search/signature.h"

namespace flipstone::arena {
namespace {

constexpr std::string_view kTuningHeader = "flipstone-tune 1\n";

/// A pair of games between two settings of one player's parameters.
struct Trial {
  int64_t pair = 0;
  records::Opening opening;
  std::array<std::map<std::string, std::string>, 2> rivals;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, pair, opening, rivals)

/// Gives the games that a trial's first rival won, less those that it lost. `loader` has loaded
/// the player, and so prepares no network again.
cluster::Task<Trial, int8_t> trial_task(const players::Loader& loader,
                                        const players::Factory& player, Random seed) {
  cluster::Task<Trial, int8_t> task{{.threads = player.threads(), .is_heavy = player.is_heavy}};
  task.make_handler = [=] {
    return [=, own = loader](const Trial& trial) mutable {
      std::array<std::unique_ptr<players::Player>, 2> rivals;
      for (const size_t side : {0, 1}) {
        players::Spec spec = player.spec;
        spec.parameters = trial.rivals[side];
        rivals[side] = own.load(*player.game, spec).make_player();
      }
      const auto blacks_lead = [&](size_t half) {
        return std::clamp(play_game(*player.game, trial.opening, *rivals[0], *rivals[1],
                                    seed.child(trial.pair), half)
                              .record.margin,
                          -1, 1);
      };
      return static_cast<int8_t>(blacks_lead(0) - blacks_lead(1));
    };
  };
  task.describe = [=] {
    return cluster::Message{
        {"kind", "trial"}, {"player", describe(player)}, {"seed", seed.state()}};
  };
  task.encode = [](int8_t lead) { return std::string(1, static_cast<char>(lead)); };
  task.decode = [](std::string_view bytes) { return io::ByteReader(bytes).get<int8_t>(); };
  return task;
}

std::vector<size_t> tuned_parameters(const Game& game, size_t count, const std::string& names) {
  std::set<size_t> named;
  for (const std::string_view name : io::words(names, ", "))
    named.insert(at_place("--params", [&] { return players::parameter_index(game, name); }));
  std::vector<size_t> tuned(named.begin(), named.end());
  for (size_t i = 0; named.empty() && i < count; ++i) tuned.push_back(i);
  return tuned;
}

/// What a tuning moves, and the journal that keeps its games.
struct Course {
  std::vector<Parameter> parameters;
  Spsa::Options steps;
  std::string identity;
  std::filesystem::path journal;
};

/// Version 1 of Gomoku's list, from whose usual values a journal of that version counts its steps.
std::vector<Parameter> first_gomoku_parameters(std::span<const Parameter> present) {
  std::vector<Parameter> list;
  for (const int usual : {52, 11, 62, 51, 2, 88, 63, 56, 11, 14, 31, 47}) {
    Parameter& parameter = list.emplace_back(present[list.size()]);
    parameter.usual = usual;
    parameter.low = std::max(0, parameter.low);
  }
  return list;
}

Course course_of(const MatchPlan& plan, const TuningOptions& options) {
  const Game& game = plan.match.game();
  const auto under = [&](std::span<const Parameter> parameters, int version) {
    Spsa::Options steps = options.spsa;
    steps.tuned = tuned_parameters(game, parameters.size(), options.params);
    const std::string identity = fmt::format(
        "{}\n{} {} {}{}", plan.identity(search::version_of(version)), fmt::join(steps.tuned, ","),
        steps.round, steps.rate, version > 1 ? fmt::format(" {}", version) : "");
    return Course{{parameters.begin(), parameters.end()},
                  steps,
                  identity,
                  std::filesystem::path(options.run.out) / ("tune-" + io::kept_name(identity))};
  };
  if (game.variant().game == "gomoku") {
    Course first = under(first_gomoku_parameters(game.defaults().parameters), 1);
    if (std::filesystem::exists(first.journal)) return first;
  }
  return under(game.defaults().parameters, game.defaults().parameters_version);
}

/// Plays the pairs that the journal in --out lacks.
void run_spsa(Spsa& spsa, const MatchPlan& plan, const Course& course, const TuningOptions& options,
              const Environment& environment) {
  io::Journal journal(course.journal, fmt::format("{}{}\n", kTuningHeader, course.identity));
  const players::Factory& player = plan.match.opponent;
  const auto task = trial_task(environment.loader, player, plan.match.seed);
  // A list of openings starts again when it runs out, as each pair has other players.
  records::OpeningSource openings = plan.opening_source();
  const auto next_opening = [&] {
    std::optional<records::Opening> opening = openings();
    if (!opening) opening = (openings = plan.opening_source())();
    return opening.value_or(records::Opening());
  };
  while (spsa.pairs() < options.pairs) {
    const std::optional<std::string> kept = journal.read();
    if (!kept) break;
    next_opening();
    spsa.add(task.decode(*kept));
  }
  if (spsa.pairs() > 0)
    io::note(fmt::format("Resuming after {} pairs from {}", spsa.pairs(), course.journal.string()));

  const io::Progress progress;
  while (spsa.pairs() < options.pairs) {
    const auto next = [&, round = spsa, pair = spsa.pairs()]() mutable -> std::optional<Trial> {
      if (pair == std::min(options.pairs, round.pairs() + round.left_in_round()))
        return std::nullopt;
      const auto [first, second] = round.rivals(pair);
      return Trial{pair++,
                   next_opening(),
                   {with_parameters(*player.game, player.spec, first).parameters,
                    with_parameters(*player.game, player.spec, second).parameters}};
    };
    cluster::OrderedMap<Trial, int8_t>(environment.executor, task, next).run([&](int8_t lead) {
      journal.append(task.encode(lead));
      spsa.add(lead);
      progress.count("tuning: pair", spsa.pairs(), options.pairs);
    });
  }
}

/// Those of a file that the tuning has not used, if there are enough; else null, for generated
/// ones.
records::SharedOpenings unused_openings(const MatchPlan& tuning, int64_t used, int64_t wanted) {
  if (!tuning.openings) return nullptr;
  std::vector<records::Opening> rest;
  const records::OpeningSource openings = tuning.opening_source();
  while (const std::optional<records::Opening> opening = openings()) {
    if (--used < 0) rest.push_back(*opening);
  }
  if (std::ssize(rest) >= wanted)
    return std::make_shared<std::vector<records::Opening>>(std::move(rest));
  io::note(
      fmt::format("The test plays generated openings, as the tuning has left only {} of the file's",
                  rest.size()));
  return nullptr;
}

}  // namespace

void TuningOptions::declare(Schema& keys) {
  keys.text("player", player, "a player", "The player to start from.").required();
  keys.number("pairs", pairs, 1, 100'000'000, "Pairs of games to learn from; raise it to go on.")
      .required();
  keys.text("params", params, "a list of names",
            "The parameters to tune, separated by commas; all of `info --params` if left out.");
  keys.number("rate", spsa.rate, 1e-5, 1,
              "How far a game moves them, as a share of their perturbation.");
  keys.number("round", spsa.round, 1, 100'000,
              "Pairs that are played at once; raise it for more cores.");
  declare_sprt(keys, "sprt", sprt, "The final test against the start.");
  keys.number("test_pairs", test_pairs, 1, 10'000'000,
              "The most pairs of that test; --pairs if left out.");
  terms.declare(keys);
  run.declare(keys);
}

io::Json TuningResult::json() const {
  io::Json all;
  for (const Change& change : parameters) all["params"][change.name] = change.tuned;
  all.update({{"player", player}, {"pairs", pairs}, {"arena", match_json(test)}});
  return all;
}

TuningResult run_tuning(const TuningOptions& options, Environment environment) {
  if (options.run.out.empty()) throw Error("--out is required");
  const players::Spec start = players::parse_spec(options.player);
  const players::Factory player = environment.loader.load(options.terms.variant, start);
  const Game& game = *player.game;
  for_player(start, [&] {
    player.require_parameters();
    if (!start.book.empty())
      throw Error("a book hides the search that is to be tuned; give --openings");
  });
  MatchPlan plan{"", {player, player}, 0, at_place("--openings", [&] {
                   return records::load_openings(game, options.terms.openings);
                 })};

  // The test has the seed itself, and so other generated openings.
  plan.reseed(~options.terms.seed);
  const Course course = course_of(plan, options);
  const records::OutputGate gate = options.run.gate();
  const search::Overrides before = parameter_values(game, start);
  Spsa spsa(course.parameters, before, course.steps, Random(plan.seed).child(2));
  cluster::with_threads(options.run.threads,
                        [&] { run_spsa(spsa, plan, course, options, environment); });

  const search::Overrides after = spsa.estimate();
  const players::Spec tuned = with_parameters(game, start, after);
  const int64_t test_pairs = options.test_pairs > 0 ? options.test_pairs : options.pairs;
  MatchPlan test{tuned.name + " against " + start.name,
                 {environment.loader.load(game, tuned), player, test_pairs},
                 0,
                 unused_openings(plan, options.pairs, test_pairs)};
  test.match.test.sprt = options.sprt;
  test.reseed(options.terms.seed);
  const std::vector<SuiteEntry> entries =
      play_matches({&test, 1}, options.run, environment.executor);
  environment.write_report(options.run, entries);

  TuningResult result{{}, tuned.text, options.pairs, entries.front().result};
  for (const size_t index : course.steps.tuned) {
    const Parameter& parameter = game.defaults().parameters[index];
    result.parameters.push_back({parameter.name, before[index].value_or(parameter.usual),
                                 after[index].value_or(parameter.usual)});
  }
  return result;
}

cluster::AnyTask remote_trial_task(const cluster::Message& description) {
  players::Loader loader;
  const players::Factory player = loader.load(description.at("player"));
  return cluster::any_task(trial_task(loader, player, Random(description.at("seed"))));
}

}  // namespace flipstone::arena
