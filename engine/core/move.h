#pragma once

#include <cstdint>

namespace flipstone {

/// The cell that a move fills, counted a1, b1, ... row by row; or kPass.
using Move = int16_t;
inline constexpr Move kPass = -1;
inline constexpr Move kNoMove = -2;
/// Game records and the search keep a move in nine bits.
inline constexpr int kMaxBoardCells = 511;

enum class Color : uint8_t { kBlack, kWhite };

constexpr Color opposite(Color color) {
  return color == Color::kBlack ? Color::kWhite : Color::kBlack;
}

constexpr const char* name_of(Color color) { return color == Color::kBlack ? "black" : "white"; }

/// What a cell holds: +1 for the side to move, -1 for the other side, 0 for nothing.
using Cell = int8_t;

}  // namespace flipstone
