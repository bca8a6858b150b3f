#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/interruption.h"
#include "engine/core/notation.h"
#include "io/stopwatch.h"
#include "io/warnings.h"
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
  bool has_lines = false;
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

std::string score_text(const search::Score& score) {
  return fmt::format("{:+.5g}{}{}", score.shown, score.is_proven() ? " " : "", proof_text(score));
}

void show_depth(const Game& game, const search::Result& result, size_t lines, double seconds) {
  std::string start =
      fmt::format("depth {:<3} {:8.3f} s {:12} nodes",
                  result.solved ? "end" : std::to_string(result.depth), seconds, result.nodes);
  for (const search::ScoredMove& scored :
       std::span(result.moves).first(std::min(lines, result.moves.size()))) {
    fmt::print(stderr, "{}  {:10} {}\n", start, score_text(scored.score),
               fmt::join(move_names(game, scored.line), " "));
    start.assign(start.size(), ' ');
  }
}

Analysis analyze(players::Player& player, const records::LiveGame& live,
                 const Arguments& arguments) {
  const auto lines = arguments.number<size_t>("--lines", SIZE_MAX, 1, 1000);
  Analysis analysis;
  analysis.has_lines = arguments.has("--lines");
  player.new_game(Random(1));
  const io::Stopwatch clock;
  if (search::Engine* engine = player.engine()) {
    const auto show = [&](const search::Result& result) {
      show_depth(live.game(), result, analysis.has_lines ? lines : 1, clock.seconds());
    };
    defer_interruption();
    engine->stop_when(is_interrupted);
    analysis.result = engine->analyze(
        live.board(), arguments.has("--infinite") ? search::Limits() : player.limits(live, {}),
        show, {lines});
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

void print_as_json(const Game& game, const Board& board, const Analysis& analysis) {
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
  for (const auto& [move, score, visits, line] : result.moves) {
    json["moves"].push_back(with_score({{"move", move_name(game, move)}}, score));
    if (visits > 0) json["moves"].back()["visits"] = visits;
    if (analysis.has_lines) json["moves"].back()["pv"] = move_names(game, line);
  }
  if (game.has_forbidden_moves()) json["forbidden"] = move_names(game, game.forbidden_moves(board));
  print_json(json);
}

void print_as_text(const Game& game, const Board& board, const Analysis& analysis) {
  const search::Result& result = analysis.result;
  fmt::print("{}\n\n", draw_board(game, board));
  if (const std::vector<Move> forbidden = game.forbidden_moves(board); !forbidden.empty())
    fmt::print("forbidden: {}\n", fmt::join(move_names(game, forbidden), " "));
  if (result.best != kNoMove) fmt::print("best   {}\n", move_name(game, result.best));
  if (analysis.scored) fmt::print("score  {}\n", score_text(result.score));
  if (analysis.value) fmt::print("value  {:+.5g} without search\n", *analysis.value);
  if (result.moves.empty()) return;
  fmt::print("line   {}\nsearch depth {}, {} nodes, {:.3f} s\n\n",
             fmt::join(move_names(game, result.pv), " "), result.depth, result.nodes,
             analysis.seconds);
  for (const auto& [move, score, visits, line] : result.moves) {
    fmt::print("  {:5}{}{}\n", move_name(game, move), score_text(score),
               visits > 0 ? fmt::format(", {} visits", visits) : "");
  }
}

ExitCode run_analyze(const Arguments& arguments) {
  const auto [game, entrant] = chosen_player(arguments);
  const records::LiveGame live(*game, read_position(*game, arguments));
  if (arguments.has("--lines") || arguments.has("--infinite")) require_analyst(entrant);
  if (entrant.searches && !entrant.spec.book.empty())
    io::warn("analyze searches, so book has no effect");
  if (arguments.has("--infinite") && (entrant.spec.limits.any() || entrant.spec.clock))
    io::warn("--infinite takes the place of the player's limits");
  Analysis analysis = analyze(*entrant.make_player(), live, arguments);
  if (!entrant.model) analysis.value.reset();

  if (arguments.has("--json")) {
    print_as_json(*game, live.board(), analysis);
  } else {
    print_as_text(*game, live.board(), analysis);
  }
  return is_interrupted() ? kInterrupted : kDone;
}

}  // namespace

Command analyze_command() {
  return {"analyze", "Score every move of a position",
          "--player models/reversi.safetensors,depth=8 --moves f5d6c3",
          with_game_options({
              {"--player", "PLAYER", "Who searches", Option::Kind::kRequired},
              {"--moves", "TEXT", "The moves that lead to the position"},
              {"--board", "TEXT", "The cells from a1 as X, O or -, and the side to move"},
              {"--lines", "N",
               "Score only the best N moves, which goes deeper, and show each one's line"},
              {"--infinite", "", "Search until Ctrl-C, or until the result is known",
               Option::Kind::kFlag},
              json_option(),
          }),
          run_analyze};
}

}  // namespace flipstone::cli
