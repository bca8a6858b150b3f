#pragma once

#include <cstdint>

namespace flipstone::search {

/// The version of the search: the nodes that `flipstone bench` counts. A test holds it to that, so
/// that a kept match cannot go on under a search that plays other moves.
inline constexpr uint64_t kSignature = 276520250;

}  // namespace flipstone::search
