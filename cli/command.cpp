#include "cli/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <nlohmann/json.hpp>

#include "engine/games.h"

namespace flipstone::cli {

std::vector<players::Spec> Arguments::players(const std::vector<std::string>& names) const {
  std::vector<players::Spec> specs;
  for (const std::string& name : names)
    std::ranges::transform(all(name), std::back_inserter(specs), players::parse_spec);
  return specs;
}

std::vector<Command> all_commands() {
  return {train_command(),  arena_command(),    tournament_command(), play_command(),
          serve_command(),  report_command(),   analyze_command(),    solve_command(),
          engine_command(), selfplay_command(), fit_command(),        export_command(),
          info_command(),   perft_command(),    bench_command(),      completion_command()};
}

Option json_option() { return {"--json", "", "Print one JSON object", Option::Kind::kFlag}; }

Option threads_option() { return {"--threads", "N", "Threads to use (default: every core)"}; }

std::vector<Option> with_game_options(const std::vector<Option>& options) {
  std::vector<Option> all = {
      {"--game", "G",
       fmt::format("{}; not needed where a model names it", fmt::join(game_names(), " or "))},
      {"--size", "N", "The side of the board, for a game that has several"},
      {"--rule", "RULE", "The rule, for a game that has several"},
  };
  all.insert(all.end(), options.begin(), options.end());
  return all;
}

std::shared_ptr<const Game> chosen_game(const Arguments& arguments, protocols::Roster& roster,
                                        const std::vector<players::Spec>& players) {
  Variant variant{io::lower_case(arguments.text("--game")), arguments.number("--size", 0, 1, 99),
                  arguments.text("--rule")};
  for (const players::Spec& player : players) roster.complete(variant, player);
  if (variant.game.empty()) throw Error("--game is needed: {}", fmt::join(game_names(), " or "));
  at_place("--game", [&] { io::parse_choice(variant.game, game_names()); });
  return make_game(variant);
}

Seat chosen_player(const Arguments& arguments) {
  const std::vector<players::Spec> specs = arguments.players({"--player"});
  protocols::Roster roster;
  const auto game = chosen_game(arguments, roster, specs);
  return {game, roster.load(game, specs.front())};
}

void with_threads(const Arguments& arguments, int fallback, const std::function<void()>& work) {
  int threads = arguments.number("--threads", fallback, 0, 4096);
  if (threads == 0) threads = tbb::this_task_arena::max_concurrency();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

void print_json(const nlohmann::ordered_json& json) {
  fmt::print("{}\n", json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

}  // namespace flipstone::cli
