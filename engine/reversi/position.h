#pragma once

#include <span>
#include <vector>

#include "engine/reversi/bitboard.h"

namespace flipstone::reversi {

/// The rules of Reversi, as a GamePosition.
class Position {
 public:
  /// The standard start.
  Position() : Position({bit(28) | bit(35), bit(27) | bit(36)}, Color::kBlack) {}
  Position(Discs discs, Color to_move);

  Discs discs() const { return discs_; }
  Color to_move() const { return to_move_; }
  bool over() const { return moves_ == 0 && scalar_moves(discs_.after_pass()) == 0; }
  int margin() const { return discs_.margin(); }
  std::vector<Move> legal_moves() const;
  bool is_legal(Move move) const;
  void write_cells(std::span<Cell> cells) const;
  void write_legal(std::span<uint8_t> cells) const;
  void play(Move move);
  uint64_t perft(int depth) const;

 private:
  Discs discs_;
  Bits moves_;
  Color to_move_;
};

}  // namespace flipstone::reversi
