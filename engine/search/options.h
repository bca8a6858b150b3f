#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "engine/search/tuning.h"

namespace flipstone::search {

inline constexpr int kMaxDepth = 60;
inline constexpr int kMaxThreads = 256;

/// Limits per move, where 0 means none. The first that is reached ends the search.
struct Limits {
  int depth = 0;
  uint64_t nodes = 0;
  int ms = 0;
  /// On a clock, `ms` is what a move should take on average. One that is in doubt may take this
  /// much more.
  int spare_ms = 0;

  bool any() const { return depth > 0 || nodes > 0 || ms > 0; }
  /// The tighter of each.
  Limits and_also(const Limits& other) const {
    const auto tighter = [](auto a, auto b) { return a == 0 || b == 0 ? a + b : std::min(a, b); };
    const int usual_ms = tighter(ms, other.ms);
    return {tighter(depth, other.depth), tighter(nodes, other.nodes), usual_ms,
            tighter(ms + spare_ms, other.ms + other.spare_ms) - usual_ms};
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
  /// The most memory that the tables, or the tree of MCTS, may take together.
  size_t max_bytes = size_t{1} << 30;
  /// Whether the user named that size, so that a long search should take all of it.
  bool fills_memory = false;
  int threads = 1;
  /// Whether the solver only tells a win from a draw and a loss.
  bool only_sign = false;
  Overrides parameters{};
};

}  // namespace flipstone::search
