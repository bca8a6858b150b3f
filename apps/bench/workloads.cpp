#include "apps/bench/workloads.h"

#include "base/io/stopwatch.h"
#include "engine/games.h"
#include "engine/networks/architecture.h"
#include "engine/search/engine.h"

namespace flipstone::bench {
namespace {

/// Embeddings that start at zero would be read as those of no trained network are.
std::shared_ptr<const search::Evaluator> with_noisy(const Game& game, network::Model model,
                                                    const std::string& table) {
  Random random(1);
  for (float& weight : model.tensors.at(table).values)
    weight += static_cast<float>((random.unit() - 0.5) / 16);
  return network::make_evaluator(game, model);
}

}  // namespace

network::Model untrained_model(const Game& game, const std::string& architecture) {
  return network::initial_model(
      game, {architecture, network::find_architecture(game, architecture).usual_widths}, Random(1));
}

std::vector<std::unique_ptr<Board>> random_boards(const Game& game, size_t count, int min_plies,
                                                  int max_plies) {
  std::vector<std::unique_ptr<Board>> boards;
  Random random(1);
  while (boards.size() < count) {
    auto board = game.start();
    for (int plies = random.between(min_plies, max_plies); plies > 0 && !board->over(); --plies) {
      board->play(game.exploring_move(*board, random));
    }
    if (!board->over()) boards.push_back(std::move(board));
  }
  return boards;
}

Measurement search_each(const std::vector<std::unique_ptr<Board>>& boards,
                        const std::shared_ptr<const search::Evaluator>& evaluator,
                        const search::Options& options) {
  search::Engine engine(evaluator, options);
  Measurement measurement;
  const io::Stopwatch clock;
  for (const auto& board : boards) {
    engine.clear();
    measurement.nodes += engine.search(*board).nodes;
  }
  measurement.seconds = clock.seconds();
  return measurement;
}

std::vector<Workload> bench_workloads() {
  const auto reversi = make_game({"reversi", 0, ""});
  const auto flat = network::make_evaluator(*reversi, untrained_model(*reversi, "flat"));
  const auto patterns =
      with_noisy(*reversi, untrained_model(*reversi, "patterns"), "embedding.weight");
  const auto corners = with_noisy(*reversi, untrained_model(*reversi, "corners"), "corners.weight");
  const auto gomoku = make_game({"gomoku", 0, ""});
  const auto lines = network::make_evaluator(*gomoku, untrained_model(*gomoku, "lines"));
  const auto areas = network::make_evaluator(
      *gomoku, network::initial_model(*gomoku, {"areas", {32, 32}}, Random(1)));
  const auto perft = [reversi] {
    const io::Stopwatch clock;
    return Measurement{reversi->start()->perft(11), clock.seconds()};
  };
  return {
      {"reversi-perft", perft},
      {"reversi-baseline",
       [=] {
         return search_each(random_boards(*reversi, 300, 8, 44), reversi->baseline(),
                            {.limits = {.depth = 7}});
       }},
      {"reversi-network",
       [=] {
         return search_each(random_boards(*reversi, 300, 8, 44), flat, {.limits = {.depth = 7}});
       }},
      {"reversi-patterns",
       [=] {
         return search_each(random_boards(*reversi, 300, 8, 44), patterns,
                            {.limits = {.depth = 6}});
       }},
      {"reversi-pruning",
       [=] {
         return search_each(random_boards(*reversi, 40, 8, 36), patterns,
                            {.mode = search::Mode::kFull, .limits = {.depth = 8}});
       }},
      {"reversi-solver",
       [=] {
         return search_each(random_boards(*reversi, 40, 44, 44), reversi->baseline(),
                            {.limits = {.depth = 1}, .exact = 20});
       }},
      {"reversi-corners",
       [=] {
         return search_each(random_boards(*reversi, 40, 8, 36), corners,
                            {.mode = search::Mode::kFull, .limits = {.depth = 8}});
       }},
      {"reversi-selective",
       [=] {
         return search_each(random_boards(*reversi, 6, 42, 42), corners,
                            {.mode = search::Mode::kFull, .limits = {.nodes = 100'000'000}});
       }},
      {"gomoku-baseline",
       [=] {
         return search_each(random_boards(*gomoku, 40, 6, 16), gomoku->baseline(),
                            {.limits = {.depth = 4}});
       }},
      {"gomoku-network",
       [=] {
         return search_each(random_boards(*gomoku, 40, 6, 16), lines,
                            {.mode = search::Mode::kFull, .limits = {.nodes = 20'000}});
       }},
      {"gomoku-areas",
       [=] {
         return search_each(random_boards(*gomoku, 40, 6, 16), areas,
                            {.mode = search::Mode::kFull, .limits = {.depth = 6}});
       }},
  };
}

}  // namespace flipstone::bench
