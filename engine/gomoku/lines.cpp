#include "engine/gomoku/lines.h"

#include <bit>

namespace flipstone::gomoku {

Lines::Lines(int size) : places_(static_cast<size_t>(size) * size) {
  const Rules rules{size};
  empty_words_.fill(~uint64_t{0});
  for (size_t direction = 0; direction < kDirections.size(); ++direction) {
    const Direction way = kDirections[direction];
    steps_[direction] = way.dy * size + way.dx;
    for (int cell = 0; cell < rules.cell_count(); ++cell) {
      const int x = cell % size;
      const int y = cell / size;
      const auto room = [&](int sign) {
        uint8_t count = 0;
        while (rules.on_board(x + sign * (count + 1) * way.dx, y + sign * (count + 1) * way.dy))
          ++count;
        return count;
      };
      const std::array<int, 4> index = {y, x, x - y + size - 1, x + y};
      const Place at{static_cast<uint8_t>(direction * 2 * kMaxSize + index[direction]), room(-1),
                     room(1)};
      places_[cell][direction] = at;
      empty_words_[at.line] &= ~(uint64_t{kWall} << 2 * (at.before + kReach));
    }
  }
  clear();
}

int Neighbourhood::list(Move* cells) const {
  int count = 0;
  for (int y = 0; y < rules_.size; ++y) {
    for (uint32_t near = near_in_row(y); near != 0; near &= near - 1)
      cells[count++] = static_cast<Move>(y * rules_.size + std::countr_zero(near));
  }
  if (count == 0) cells[count++] = rules_.centre();
  return count;
}

}  // namespace flipstone::gomoku
