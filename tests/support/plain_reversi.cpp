#include "tests/support/plain_reversi.h"

#include <algorithm>
#include <array>
#include <climits>
#include <numeric>

namespace flipstone::test {

std::vector<int> PlainReversi::flips(int square) const {
  std::vector<int> all;
  if (cells[square] != 0) return all;
  for (int direction = 0; direction < 9; ++direction) {
    const int dx = direction % 3 - 1;
    const int dy = direction / 3 - 1;
    int x = square % 8 + dx;
    int y = square / 8 + dy;
    const auto holds = [&](Cell cell) {
      return x >= 0 && x < 8 && y >= 0 && y < 8 && cells[8 * y + x] == cell;
    };
    const size_t before = all.size();
    for (; holds(-1); x += dx, y += dy) all.push_back(8 * y + x);
    if (!holds(1)) all.resize(before);
  }
  return all;
}

std::vector<Move> PlainReversi::moves() const {
  std::vector<Move> legal;
  for (Move square = 0; square < 64; ++square) {
    if (!flips(square).empty()) legal.push_back(square);
  }
  return legal;
}

PlainReversi PlainReversi::after(Move move) const {
  PlainReversi next = *this;
  if (move != kPass) {
    for (const int square : flips(move)) next.cells[square] = 1;
    next.cells[move] = 1;
  }
  for (Cell& cell : next.cells) cell = static_cast<Cell>(-cell);
  return next;
}

int PlainReversi::disc_lead() const { return std::accumulate(cells.begin(), cells.end(), 0); }

int PlainReversi::baseline_score(int depth) const {
  constexpr std::array<std::array<int, 4>, 4> kQuarter = {
      {{100, -20, 10, 5}, {-20, -50, -2, -2}, {10, -2, 1, 1}, {5, -2, 1, 1}}};
  const std::vector<Move> own = moves();
  const std::vector<Move> other = after(kPass).moves();
  if (own.empty()) return other.empty() ? 1000 * disc_lead() : -after(kPass).baseline_score(depth);
  if (depth == 0) {
    int score = 5 * static_cast<int>(std::ssize(own) - std::ssize(other));
    for (int i = 0; i < 64; ++i)
      score += cells[i] * kQuarter[std::min(i / 8, 7 - i / 8)][std::min(i % 8, 7 - i % 8)];
    return score;
  }
  int best = INT_MIN;
  for (const Move move : own) best = std::max(best, -after(move).baseline_score(depth - 1));
  return best;
}

int PlainReversi::solve() const {
  int best = INT_MIN;
  for (const Move move : moves()) best = std::max(best, -after(move).solve());
  if (best != INT_MIN) return best;
  if (!after(kPass).moves().empty()) return -after(kPass).solve();
  const int empty = static_cast<int>(std::ranges::count(cells, 0));
  return disc_lead() + std::clamp(disc_lead(), -1, 1) * empty;
}

}  // namespace flipstone::test
