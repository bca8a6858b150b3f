#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "engine/core/notation.h"
#include "io/stopwatch.h"
#include "players/entrant.h"

namespace flipstone::cli {
namespace {

using Json = nlohmann::ordered_json;

struct Analysis {
  search::Result result;
  /// False for a player that only names a move.
  bool scored = false;
  std::optional<double> value;
  double seconds = 0;
};

records::Opening read_position(const Game& game, const Arguments& arguments) {
  records::Opening position;
  auto board = game.start();
  if (arguments.has("--board")) {
    board = at_place("--board", [&] { return parse_board(game, arguments.text("--board")); });
    position.board = board_text(game, *board);
  }
  position.moves =
      at_place("--moves", [&] { return play_move_list(game, *board, arguments.text("--moves")); });
  return position;
}

Analysis analyze(players::Player& player, const records::LiveGame& live) {
  Analysis analysis;
  player.new_game(Random(1));
  const io::Stopwatch clock;
  if (search::Engine* engine = player.engine()) {
    analysis.result =
        engine->analyze(live.board(), player.limits(live, {}), [](const search::Result&) {});
    analysis.scored = true;
    analysis.value = engine->evaluate(live.board()).value;
  } else if (!live.board().over()) {
    analysis.result.best = player.choose(live, {}).move;
    analysis.result.pv = {analysis.result.best};
  }
  analysis.seconds = clock.seconds();
  return analysis;
}

Json with_score(Json json, const search::Score& score) {
  json["score"] = score.shown;
  if (score.margin) json["margin"] = *score.margin;
  if (score.bound) json["margin_bound"] = *score.bound;
  if (score.plies) json["plies"] = *score.plies;
  return json;
}

void print_as_json(const Game& game, const Analysis& analysis) {
  const search::Result& result = analysis.result;
  Json json = {{"best", result.best == kNoMove ? Json() : Json(move_name(game, result.best))},
               {"score", nullptr}};
  if (analysis.scored) json = with_score(json, result.score);
  if (analysis.value) json["value"] = *analysis.value;
  json.update({{"pv", move_names(game, result.pv)},
               {"depth", result.depth},
               {"nodes", result.nodes},
               {"seconds", analysis.seconds},
               {"moves", Json::array()}});
  for (const auto& [move, score, visits] : result.moves) {
    json["moves"].push_back(with_score({{"move", move_name(game, move)}}, score));
    if (visits > 0) json["moves"].back()["visits"] = visits;
  }
  print_json(json);
}

std::string score_text(const search::Score& score) {
  if (score.plies)
    return fmt::format("{:+.5g} ({} in {} plies)", score.shown, score.value > 0 ? "wins" : "loses",
                       *score.plies);
  if (score.bound)
    return fmt::format("{:+.5g} ({} by at least {})", score.shown,
                       *score.bound > 0 ? "wins" : "loses", std::abs(*score.bound));
  return fmt::format("{:+.5g}{}", score.shown,
                     score.margin ? fmt::format(" (final margin {:+})", *score.margin) : "");
}

void print_as_text(const Game& game, const Board& board, const Analysis& analysis) {
  const search::Result& result = analysis.result;
  fmt::print("{}\n\n", draw_board(game, board));
  if (result.best != kNoMove) fmt::print("best   {}\n", move_name(game, result.best));
  if (analysis.scored) fmt::print("score  {}\n", score_text(result.score));
  if (analysis.value) fmt::print("value  {:+.5g} without search\n", *analysis.value);
  if (result.moves.empty()) return;
  fmt::print("line   {}\nsearch depth {}, {} nodes, {:.3f} s\n\n",
             fmt::join(move_names(game, result.pv), " "), result.depth, result.nodes,
             analysis.seconds);
  for (const auto& [move, score, visits] : result.moves) {
    fmt::print("  {:5}{}{}\n", move_name(game, move), score_text(score),
               visits > 0 ? fmt::format(", {} visits", visits) : "");
  }
}

ExitCode run_analyze(const Arguments& arguments) {
  const auto [game, entrant] = chosen_player(arguments);
  const records::LiveGame live(*game, read_position(*game, arguments));
  Analysis analysis = analyze(*entrant.make_player(), live);
  if (!entrant.model) analysis.value.reset();

  if (arguments.has("--json")) {
    print_as_json(*game, analysis);
  } else {
    print_as_text(*game, live.board(), analysis);
  }
  return kDone;
}

}  // namespace

Command analyze_command() {
  return {"analyze", "Score every move of a position",
          "--player models/reversi.safetensors,depth=8 --moves f5d6c3",
          with_game_options({
              {"--player", "PLAYER", "Who searches", Option::Kind::kRequired},
              {"--moves", "TEXT", "The moves that lead to the position"},
              {"--board", "TEXT", "The cells from a1 as X, O or -, and the side to move"},
              json_option(),
          }),
          run_analyze};
}

}  // namespace flipstone::cli
