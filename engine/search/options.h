#pragma once

#include <algorithm>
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
  /// The tighter of each.
  Limits and_also(const Limits& other) const {
    const auto tighter = [](auto a, auto b) { return a == 0 || b == 0 ? a + b : std::min(a, b); };
    return {tighter(depth, other.depth), tighter(nodes, other.nodes), tighter(ms, other.ms)};
  }
  bool operator==(const Limits&) const = default;
};

enum class Mode : uint8_t {
  kPlain,  ///< Exactly the minimax value at the depth limit.
  kFull,   ///< Everything that adds strength.
  kMcts,   ///< PUCT with the value and the policy.
};

struct Options {
  Mode mode = Mode::kPlain;
  Limits limits{};
  /// Solve from this many empty cells. Unset: as the limits allow under kFull, else never.
  std::optional<int> exact{};
  /// The most memory that the transposition table or the tree of MCTS may take.
  size_t max_bytes = size_t{1} << 30;
};

}  // namespace flipstone::search
