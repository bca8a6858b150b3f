#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace flipstone::search {

inline constexpr int kMaxDepth = 60;

/// Limits per move, where 0 means none. The first that is reached ends the search.
struct Limits {
  int depth = 0;
  uint64_t nodes = 0;
  int ms = 0;

  bool any() const { return depth > 0 || nodes > 0 || ms > 0; }
  bool operator==(const Limits&) const = default;
};

enum class Mode : uint8_t {
  kPlain,  ///< Exactly the minimax value at the depth limit.
  kFull,   ///< Everything that adds strength.
};

struct Options {
  Mode mode = Mode::kPlain;
  Limits limits{};
  /// Solve from this many empty cells. Unset: never under kPlain, else as the limits allow.
  std::optional<int> exact{};
  /// The most memory that the transposition table may take; 0 turns it off.
  size_t max_table_bytes = size_t{32} << 20;
};

}  // namespace flipstone::search
