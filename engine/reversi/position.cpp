#include "engine/reversi/position.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/reversi/position.cpp"
#include <hwy/foreach_target.h>

#include "engine/reversi/moves-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flipstone::reversi::HWY_NAMESPACE {

/// The leaves one ply on. A pass and a finished game are both one leaf.
HWY_INLINE uint64_t count_last_ply(Discs discs) {
  const Bits moves = moves_of(discs);
  return std::popcount(moves) + (moves == 0 ? 1 : 0);
}

uint64_t count_leaves(Discs discs, int depth) {
  if (depth == 0) return 1;
  Bits moves = moves_of(discs);
  if (moves == 0) return count_leaves(discs.after_pass(), depth - 1);
  uint64_t leaves = 0;
  for (; moves != 0; moves &= moves - 1) {
    const Move square = first_square(moves);
    const Discs next = discs.after(square, flips_of(discs, square));
    leaves += depth == 2 ? count_last_ply(next) : count_leaves(next, depth - 1);
  }
  return leaves;
}

Bits find_moves(Discs discs) { return moves_of(discs); }
Bits find_flips(Discs discs, int square) { return flips_of(discs, square); }

}  // namespace flipstone::reversi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::reversi {
namespace {

HWY_EXPORT(count_leaves);
HWY_EXPORT(find_moves);
HWY_EXPORT(find_flips);

/// Eight bits as eight bytes of 0 or 1.
uint64_t bytes_of_bits(Bits row) {
  const uint64_t picked = (row & 255) * 0x0101010101010101 & 0x8040201008040201;
  return (picked + 0x7F7F7F7F7F7F7F7F) >> 7 & 0x0101010101010101;
}

}  // namespace

Position::Position(Discs discs, Color to_move)
    : discs_(discs), moves_(HWY_DYNAMIC_DISPATCH(find_moves)(discs)), to_move_(to_move) {}

std::vector<Move> Position::legal_moves() const {
  if (is_legal(kPass)) return {kPass};
  std::vector<Move> moves;
  moves.reserve(std::popcount(moves_));
  for (Bits rest = moves_; rest != 0; rest &= rest - 1) moves.push_back(first_square(rest));
  return moves;
}

bool Position::is_legal(Move move) const {
  if (move == kPass) return moves_ == 0 && !over();
  return move >= 0 && move < 64 && (moves_ & bit(move)) != 0;
}

void Position::write_cells(std::span<Cell> cells) const {
  for (size_t first = 0; first < 64; first += 8) {
    const uint64_t row =
        bytes_of_bits(discs_.own >> first) | bytes_of_bits(discs_.other >> first) * 255;
    std::memcpy(&cells[first], &row, sizeof(row));
  }
}

void Position::write_legal(std::span<uint8_t> cells) const {
  for (size_t first = 0; first < 64; first += 8) {
    const uint64_t row = bytes_of_bits(moves_ >> first);
    std::memcpy(&cells[first], &row, sizeof(row));
  }
}

void Position::play(Move move) {
  const Discs next = move == kPass
                         ? discs_.after_pass()
                         : discs_.after(move, HWY_DYNAMIC_DISPATCH(find_flips)(discs_, move));
  *this = Position(next, opposite(to_move_));
}

uint64_t Position::perft(int depth) const {
  return HWY_DYNAMIC_DISPATCH(count_leaves)(discs_, depth);
}

}  // namespace flipstone::reversi
#endif
