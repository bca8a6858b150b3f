#include "pipeline/workloads.h"

#include "engine/games.h"
#include "engine/search/searcher.h"
#include "io/stopwatch.h"
#include "train/initial_model.h"

namespace flipstone::pipeline {
namespace {

/// An untrained pattern network ignores its patterns, and would read the table as no real one does.
network::Model noisy_patterns(const Game& game) {
  Random random(1);
  network::Model model = train::initial_model(game, train::usual_shape("patterns"), random);
  for (float& weight : model.tensors["embedding.weight"].values)
    weight += static_cast<float>((random.unit() - 0.5) / 16);
  return model;
}

}  // namespace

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
  search::Searcher searcher(evaluator, options);
  Measurement measurement;
  const io::Stopwatch clock;
  for (const auto& board : boards) {
    searcher.clear();
    measurement.nodes += searcher.search(*board).nodes;
  }
  measurement.seconds = clock.seconds();
  return measurement;
}

std::vector<Workload> bench_workloads() {
  const auto reversi = make_game({"reversi", 0, ""});
  const auto flat = reversi->evaluator(train::initial_model(*reversi, {"flat", {128}}, Random(1)));
  const auto patterns = reversi->evaluator(noisy_patterns(*reversi));
  const auto gomoku = make_game({"gomoku", 0, ""});
  const auto lines =
      gomoku->evaluator(train::initial_model(*gomoku, train::usual_shape("lines"), Random(1)));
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
  };
}

}  // namespace flipstone::pipeline
