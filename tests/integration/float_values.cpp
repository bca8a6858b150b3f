// Prints 1,000 positions of random games as JSON, with LibTorch's value of each under a model.

#include <iostream>
#include <nlohmann/json.hpp>

#include "engine/games.h"
#include "tests/support/helpers.h"
#include "train/trainer.h"

int main(int argc, char** argv) try {
  using namespace flipstone;
  if (argc != 2) throw std::invalid_argument("usage: float_values MODEL");
  const network::Model model = network::load_model(argv[1]);
  const auto game = make_game(model.variant);
  auto positions = test::random_positions(*game, 60, 1);
  Random(2).shuffle(positions);
  std::vector<Cell> boards;
  for (size_t i = 0; i < 1000; ++i) {
    const std::vector<Cell> cells = test::cells_of(*game, *positions.at(i));
    boards.insert(boards.end(), cells.begin(), cells.end());
  }
  std::cout << nlohmann::json{{"boards", boards},
                              {"values", train::make_trainer(*game, model)->values(boards)}};
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
