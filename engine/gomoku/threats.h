#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "engine/gomoku/lines.h"

#include "engine/search/budget.h"

namespace flipstone::gomoku {

/// What a stone on a cell would make along one line. A four is one move from a five, and an open
/// four has two such moves; one more stone makes a three a four, and a two a three, of its kind.
enum Shape : uint8_t { kNothing, kTwo, kOpenTwo, kThree, kOpenThree, kFour, kOpenFour, kFive };

/// What a stone would make along all four lines, as flags.
enum Threat : uint8_t {
  kMakesFive = 1,
  /// An open four or two fours, which no one move can block.
  kMakesOpenFour = 2,
  /// Any four.
  kMakesFour = 4,
  /// A four, and a three on another line from which more fours can follow.
  kMakesFourAndMore = 8,
};

struct ThreatTables {
  /// A half window, up to the first cell that a side cannot use, is one of this many.
  static constexpr size_t kHalves = 63;
  /// Four shapes of three bits each.
  static constexpr size_t kCodes = 4096;

  static const ThreatTables& of(bool exactly_five);

  /// [before or after][half window][color].
  std::array<std::array<std::array<uint8_t, 2>, 1024>, 2> halves{};
  std::array<std::array<Shape, 64>, kHalves> shapes{};
  std::array<uint8_t, kCodes> threats{};
  /// How promising a move with these shapes looks.
  std::array<int16_t, kCodes> promise{};
};

/// A board that knows, for each empty cell and each side, what a stone there would make.
class ThreatBoard {
 public:
  explicit ThreatBoard(Rules rules);

  void clear();

  void place(Move cell, Color color);
  /// Takes back the last stone that was placed.
  void remove(Move cell, Color color);

  /// 0 on an occupied cell.
  unsigned threats(Color color, Move cell) const { return threats_[index(color)][cell]; }
  Shape shape(Color color, Move cell, size_t direction) const {
    return static_cast<Shape>(code(color, cell) >> 3 * direction & 7);
  }
  /// Whether a stone there would make an open three or more, which are the shapes with the top bit.
  bool is_threat(Color color, Move cell) const {
    static_assert(kOpenThree == 4);
    return (code(color, cell) & 0b100'100'100'100) != 0;
  }
  int promise(Color color, Move cell) const { return tables_.promise[code(color, cell)]; }

  /// The number of cells with that threat.
  int count(Color color, Threat threat) const {
    return static_cast<int>(counts_[index(color)] >> 16 * std::countr_zero(unsigned{threat}) &
                            0xFFFF);
  }

  /// The first cell from `start` on with that threat, or kNoMove.
  Move find(Color color, Threat threat, int start = 0) const {
    for (int first = start; first < cell_count_; first += 8) {
      uint64_t eight = 0;
      std::memcpy(&eight, &threats_[index(color)][first], sizeof(eight));
      eight &= uint64_t{0x0101010101010101} * threat;
      if (eight != 0) return static_cast<Move>(first + std::countr_zero(eight) / 8);
    }
    return kNoMove;
  }

  /// Whether the rule keeps that side from this empty cell.
  bool is_forbidden(Color color, Move cell) const {
    return rules_.renju && color == Color::kBlack && is_forbidden_to_black(cell);
  }
  /// Whether that side can make an open four or two fours, with a move that it may play.
  bool can_open_four(Color color) const {
    return count(color, kMakesOpenFour) > 0 &&
           (!rules_.renju || color == Color::kWhite || black_can_open_four());
  }
  /// The first empty cell that the side may play, or kNoMove.
  Move first_allowed(Color color) const;

  const Rules& rules() const { return rules_; }
  const Lines& lines() const { return lines_; }

 private:
  static size_t index(Color color) { return static_cast<size_t>(color); }
  unsigned code(Color color, int cell) const { return codes_[cell] >> 16 * index(color) & 0xFFFF; }
  /// Makes a cell's threats those of these codes.
  void set_threats(int cell, uint32_t codes);
  bool is_forbidden_to_black(Move cell) const;
  bool black_can_open_four() const;

  /// What a stone changed, to put it back.
  struct Undo {
    struct Entry {
      uint32_t codes;
      int cell;
    };
    size_t size;
    /// A bit for each entry whose threats may have changed too. Few have.
    uint64_t threatening;
    std::array<Entry, size_t{4} * 2 * Lines::kReach> entries;
  };

  Rules rules_;
  /// Black's and white's, which differ only in their shapes.
  const ThreatTables& tables_;
  const ThreatTables& white_tables_;
  int cell_count_;
  /// How far a stone affects a shape: exactly five also depends on the cell beyond the five.
  int reach_;
  Lines lines_;
  /// Black's shapes in the low half, and white's in the high one.
  std::array<uint32_t, kMaxCells> codes_{};
  std::array<std::array<uint8_t, kMaxCells + 8>, 2> threats_{};
  /// Sixteen bits for each kind of threat.
  std::array<uint64_t, 2> counts_{};
  std::vector<Undo> undos_;
  Stones stones_{};
  size_t stone_count_ = 0;
};

/// Looks for a win by continuous fours, each of which leaves the defender one move. It follows
/// only fours that build on the last one, so it may miss a win, but never claims a false one.
/// The attacker is to move, and neither side can make five yet.
/// Returns the plies up to and including the five, or 0. The board ends as it began.
int win_by_fours(ThreatBoard& board, Color attacker, search::Budget& budget);

}  // namespace flipstone::gomoku
