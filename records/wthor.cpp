// The WTHOR database: a header, then games of a fixed size whose moves are 10 * row + column.

#include <cstring>

#include "io/error.h"
#include "records/import.h"

namespace flipstone::records {
namespace {

constexpr size_t kHeaderBytes = 16;
constexpr size_t kCountAt = 4;
constexpr size_t kBoardSizeAt = 12;
constexpr size_t kKindAt = 13;
constexpr size_t kGameBytes = 68;
/// The tournament, the players and two scores come first.
constexpr size_t kMovesAt = 8;

LiveGame wthor_game(const Game& game, std::string_view moves) {
  LiveGame live(game);
  for (size_t i = 0; i < moves.size() && moves[i] != 0; ++i) {
    const auto code = static_cast<uint8_t>(moves[i]);
    const int row = code / 10 - 1;
    const int column = code % 10 - 1;
    at_place(fmt::format("move {}", i + 1), [&] {
      if (row < 0 || row > 7 || column < 0 || column > 7) throw Error("{} is no square", code);
      live.play_checked(static_cast<Move>(8 * row + column));
    });
  }
  return live;
}

}  // namespace

Imported read_wthor(const Game& game, std::string_view bytes, std::string_view name) {
  uint32_t count = 0;
  at_place(name, [&] {
    if (bytes.size() < kHeaderBytes) throw Error("is too short for a WTHOR header");
    expect_game(game, "reversi", bytes[kBoardSizeAt] == 0 ? 8 : bytes[kBoardSizeAt]);
    if (bytes[kKindAt] != 0) throw Error("holds puzzles, not games");
    std::memcpy(&count, &bytes[kCountAt], sizeof(count));
    if (bytes.size() != kHeaderBytes + count * kGameBytes) {
      throw Error("has {} bytes, which is not the {} games that its header counts", bytes.size(),
                  count);
    }
  });
  Imported imported;
  for (size_t i = 0; i < count; ++i) {
    imported.add(fmt::format("{}: game {}", name, i + 1), [&] {
      return wthor_game(game,
                        bytes.substr(kHeaderBytes + i * kGameBytes, kGameBytes).substr(kMovesAt));
    });
  }
  return imported;
}

}  // namespace flipstone::records
