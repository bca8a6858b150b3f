#pragma once

#include <cassert>
#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "engine/core/move.h"

namespace flipstone {

/// A game in progress, for code that works move by move and knows no game in particular.
class Board {
 public:
  virtual ~Board() = default;
  virtual std::unique_ptr<Board> clone() const = 0;

  virtual Color to_move() const = 0;
  virtual bool over() const = 0;
  /// Once the game is over: by how much the side to move won (above 0) or lost (below 0).
  virtual int margin() const = 0;
  /// In board order. A side that must pass has kPass alone, and a finished game has none.
  virtual std::vector<Move> legal_moves() const = 0;
  virtual bool is_legal(Move move) const = 0;
  /// Writes every cell as the side to move sees it.
  virtual void write_cells(std::span<Cell> cells) const = 0;
  /// Writes 1 for each cell that the side to move may play, else 0.
  virtual void write_legal(std::span<uint8_t> cells) const = 0;
  /// The move must be legal.
  virtual void play(Move move) = 0;
  /// The move sequences of that length. A finished game counts once at every later depth.
  virtual uint64_t perft(int depth) const = 0;

  int margin_for(Color color) const { return color == to_move() ? margin() : -margin(); }
};

/// The rules of a game, as a value. Board describes each member.
template <class P>
concept GamePosition =
    std::copyable<P> && requires(P position, const P fixed, Move move, std::span<Cell> cells,
                                 std::span<uint8_t> flags) {
      { fixed.to_move() } -> std::same_as<Color>;
      { fixed.over() } -> std::same_as<bool>;
      { fixed.margin() } -> std::same_as<int>;
      { fixed.legal_moves() } -> std::same_as<std::vector<Move>>;
      { fixed.is_legal(move) } -> std::same_as<bool>;
      { fixed.perft(1) } -> std::same_as<uint64_t>;
      fixed.write_cells(cells);
      fixed.write_legal(flags);
      position.play(move);
    };

template <GamePosition P>
class BoardOf final : public Board {
 public:
  explicit BoardOf(P position) : position_(std::move(position)) {}
  const P& position() const { return position_; }

  std::unique_ptr<Board> clone() const override { return std::make_unique<BoardOf>(position_); }
  Color to_move() const override { return position_.to_move(); }
  bool over() const override { return position_.over(); }
  int margin() const override { return position_.margin(); }
  std::vector<Move> legal_moves() const override { return position_.legal_moves(); }
  bool is_legal(Move move) const override { return position_.is_legal(move); }
  void write_cells(std::span<Cell> cells) const override { position_.write_cells(cells); }
  void write_legal(std::span<uint8_t> cells) const override { position_.write_legal(cells); }
  void play(Move move) override {
    assert(is_legal(move));
    position_.play(move);
  }
  uint64_t perft(int depth) const override { return position_.perft(depth); }

 private:
  P position_;
};

/// The position inside a board that the game of P made.
template <GamePosition P>
const P& position_of(const Board& board) {
  return dynamic_cast<const BoardOf<P>&>(board).position();
}

}  // namespace flipstone
