// How far Reversi players are from exact scores.
//
//   flipstone-errors POSITIONS EMPTY PLAYER...
//
// The positions have that many empty squares. Give each player the same small depth, such as
// `reversi-pattern,search=plain,depth=4` or `nboard:COMMAND,depth=4`.

#include <fmt/core.h>

#include "arena/solved_positions.h"
#include "engine/games.h"

int main(int count, char** words) try {
  using namespace flipstone;
  if (count < 4) throw Error("usage: flipstone-errors POSITIONS EMPTY PLAYER...");
  const auto game = make_game({"reversi", 0, ""});
  const arena::SolvedPositions solved(*game, io::parse_number(words[1], 1, 1'000'000),
                                      io::parse_number(words[2], 8, 24));
  fmt::print("Discs   Slope  Player\n");
  for (int i = 3; i < count; ++i) {
    const auto [discs, slope] =
        solved.error_of(players::Loader().load(*game, players::parse_spec(words[i])));
    fmt::print("{:<7.3f} {:<6.2f} {}\n", discs, slope, words[i]);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
