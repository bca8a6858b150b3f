#include "engine/gomoku/threats.h"

namespace flipstone::gomoku {
namespace {

/// The cells on one side of the centre that a side could use, and which of them it holds.
struct Half {
  int length = 0;
  unsigned own = 0;

  size_t number() const { return (size_t{1} << length) - 1 + own; }
  static Half of(size_t number) {
    const int length = std::bit_width(number + 1) - 1;
    return {length, static_cast<unsigned>(number + 1 - (size_t{1} << length))};
  }
};

/// Needs the shapes of all the lines with more stones, which have higher numbers.
Shape classify(const ThreatTables& tables, Half before, Half after, bool exactly_five) {
  const int run = std::countr_one(before.own) + 1 + std::countr_one(after.own);
  if (run == 5 || (run > 5 && !exactly_five)) return kFive;
  int fives = 0;
  Shape best = kNothing;
  for (Half* half : {&before, &after}) {
    for (int distance = 0; distance < std::min(half->length, 4); ++distance) {
      if ((half->own >> distance & 1) != 0) continue;
      half->own ^= 1U << distance;
      const Shape next = tables.shapes[before.number()][after.number()];
      half->own ^= 1U << distance;
      fives += next == kFive ? 1 : 0;
      best = std::max(best, next);
    }
  }
  if (fives > 0) return fives > 1 ? kOpenFour : kFour;
  return best >= kThree ? static_cast<Shape>(best - 2) : kNothing;
}

void fill_halves(ThreatTables& tables) {
  for (const bool after : {false, true}) {
    for (unsigned cells = 0; cells < 1024; ++cells) {
      for (unsigned color = 0; color < 2; ++color) {
        Half half;
        for (; half.length < Lines::kReach; ++half.length) {
          const unsigned cell = cell_of_half(cells, after, half.length + 1);
          if (cell != Lines::kEmpty && cell != color + 1) break;
          if (cell != Lines::kEmpty) half.own |= 1U << half.length;
        }
        tables.halves[after ? 1 : 0][cells][color] = static_cast<uint8_t>(half.number());
      }
    }
  }
}

void fill_codes(ThreatTables& tables) {
  constexpr std::array<int, 8> kPromise = {0, 1, 4, 4, 12, 10, 100, 1000};
  for (size_t code = 0; code < ThreatTables::kCodes; ++code) {
    std::array<int, 8> count{};
    int promise = 0;
    for (size_t direction = 0; direction < 4; ++direction) {
      ++count[code >> 3 * direction & 7];
      promise += kPromise[code >> 3 * direction & 7];
    }
    unsigned threats = count[kFive] > 0 ? kMakesFive : 0;
    if (count[kOpenFour] > 0 || count[kFour] > 1) threats |= kMakesOpenFour;
    if (count[kOpenFour] + count[kFour] > 0) threats |= kMakesFour;
    if (count[kFour] > 0 && count[kThree] + count[kOpenThree] > 0) threats |= kMakesFourAndMore;
    tables.threats[code] = static_cast<uint8_t>(threats);
    tables.promise[code] =
        static_cast<int16_t>(promise + (count[kFour] + count[kOpenThree] > 1 ? 40 : 0));
  }
}

ThreatTables make_tables(bool exactly_five) {
  ThreatTables tables;
  fill_halves(tables);
  for (size_t before = ThreatTables::kHalves; before-- > 0;) {
    for (size_t after = ThreatTables::kHalves; after-- > 0;) {
      tables.shapes[before][after] =
          classify(tables, Half::of(before), Half::of(after), exactly_five);
    }
  }
  fill_codes(tables);
  return tables;
}

/// One in the counter of each flag.
constexpr uint64_t one_of_each(unsigned threats) {
  return threats * uint64_t{0x0000200040008001} & 0x0001000100010001;
}

}  // namespace

const ThreatTables& ThreatTables::of(bool exactly_five) {
  static const std::array<ThreatTables, 2> tables = {make_tables(false), make_tables(true)};
  return tables[exactly_five ? 1 : 0];
}

ThreatBoard::ThreatBoard(Rules rules)
    : rules_(rules),
      tables_(ThreatTables::of(rules.needs_exactly_five(Color::kBlack))),
      white_tables_(ThreatTables::of(rules.needs_exactly_five(Color::kWhite))),
      cell_count_(rules.cell_count()),
      reach_(rules.needs_exactly_five(Color::kBlack) ? 5 : 4),
      lines_(rules.size),
      undos_(rules.cell_count()) {}

void ThreatBoard::clear() {
  lines_.clear();
  codes_ = {};
  threats_ = {};
  counts_ = {};
  stones_ = {};
  stone_count_ = 0;
}

void ThreatBoard::set_threats(int cell, uint32_t codes) {
  for (size_t side = 0; side < 2; ++side) {
    const uint8_t threats = tables_.threats[codes >> 16 * side & 0xFFFF];
    counts_[side] += one_of_each(threats) - one_of_each(threats_[side][cell]);
    threats_[side][cell] = threats;
  }
}

void ThreatBoard::place(Move cell, Color color) {
  lines_.toggle(cell, color);
  stones_[cell] = color == Color::kBlack ? 1 : -1;
  Undo& undo = undos_[stone_count_++];
  const ThreatTables& tables = tables_;
  const ThreatTables& white_tables = white_tables_;
  const uint64_t reach = (uint64_t{1} << (4 * reach_ + 2)) - 1;
  size_t size = 0;
  uint64_t threatening = 0;
#pragma GCC unroll 4
  for (size_t direction = 0; direction < 4; ++direction) {
    const Lines::Place at = lines_.place(cell, direction);
    const uint64_t word = lines_.word(at.line);
    const int step = lines_.step(direction);
    const int first_cell = cell - at.before * step;
    const uint64_t in_reach = reach << 2 * (at.before + Lines::kReach - reach_);
    const uint64_t empty = ~(word | word >> 1) & 0x5555555555555555 & in_reach;
    for (uint64_t rest = empty >> 2 * Lines::kReach; rest != 0; rest &= rest - 1) {
      const int shift = std::countr_zero(rest);
      const int other = first_cell + (shift >> 1) * step;
      const auto& before = tables.halves[0][before_centre(word >> shift)];
      const auto& after = tables.halves[1][after_centre(word >> shift)];
      const uint32_t shapes = uint32_t{tables.shapes[before[0]][after[0]]} |
                              uint32_t{white_tables.shapes[before[1]][after[1]]} << 16;
      const uint32_t old = codes_[other];
      codes_[other] = (old & ~(0x70007U << 3 * direction)) | shapes << 3 * direction;
      // Only a three or more counts towards a threat. With one added, those have a bit of 0xC.
      static_assert(kThree == 3);
      const uint32_t old_shapes = old >> 3 * direction & 0x70007;
      const bool matters = (((shapes + 0x10001) | (old_shapes + 0x10001)) & 0xC000C) != 0;
      threatening |= uint64_t{matters} << size;
      undo.entries[size++] = {old, other};
    }
  }
  undo.size = size;
  undo.threatening = threatening;
  set_threats(cell, 0);
  for (; threatening != 0; threatening &= threatening - 1) {
    const int other = undo.entries[std::countr_zero(threatening)].cell;
    set_threats(other, codes_[other]);
  }
}

void ThreatBoard::remove(Move cell, Color color) {
  lines_.toggle(cell, color);
  stones_[cell] = 0;
  const Undo& undo = undos_[--stone_count_];
  for (const auto [codes, other] : std::span(undo.entries).first(undo.size)) codes_[other] = codes;
  set_threats(cell, codes_[cell]);
  for (uint64_t rest = undo.threatening; rest != 0; rest &= rest - 1) {
    const auto [codes, other] = undo.entries[std::countr_zero(rest)];
    set_threats(other, codes);
  }
}

bool ThreatBoard::is_forbidden_to_black(Move cell) const {
  // The shapes rule out nearly every cell. They do not show an overline, which takes five stones.
  int threats = 0;
  for (size_t direction = 0; direction < 4; ++direction) {
    const Shape made = shape(Color::kBlack, cell, direction);
    const Lines::Place at = lines_.place(cell, direction);
    const uint64_t window = lines_.word(at.line) >> 2 * at.before;
    const bool is_crowded = std::popcount(window & ~(window >> 1) & 0x155555) >= 5;
    threats += is_crowded || made == kOpenFour ? 2 : (made >= kOpenThree ? 1 : 0);
  }
  return threats > 1 && gomoku::is_forbidden(rules_, stones_, cell);
}

bool ThreatBoard::black_can_open_four() const {
  Move cell = find(Color::kBlack, kMakesOpenFour);
  while (cell != kNoMove && is_forbidden_to_black(cell))
    cell = find(Color::kBlack, kMakesOpenFour, cell + 1);
  return cell != kNoMove;
}

Move ThreatBoard::first_allowed(Color color) const {
  for (int cell = 0; cell < cell_count_; ++cell) {
    if (stones_[cell] == 0 && !is_forbidden(color, static_cast<Move>(cell)))
      return static_cast<Move>(cell);
  }
  return kNoMove;
}

}  // namespace flipstone::gomoku
