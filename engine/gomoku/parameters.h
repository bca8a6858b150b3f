#pragma once

#include "engine/search/tuning.h"

namespace flipstone::gomoku {

/// Depths are in sixty-fourths of a ply, and margins in hundredths of the value's logit. A move's
/// surprise is minus the logarithm of its probability under the policy.
inline constexpr std::array kParameters = {
    Parameter{"move_cost", 52, 8, 80, "The depth that any move takes"},
    Parameter{"doubt_cost", 11, 0, 64, "What each unit of the likeliest move's surprise adds"},
    Parameter{"policy_reduction", 62, 0, 128, "The depth that a move loses for each unit more"},
    Parameter{"late_reduction", 51, 0, 96, "What it loses for each doubling of its rank"},
    Parameter{"depth_growth", 2, 0, 64, "The percent that each doubling of the depth adds to both"},
    Parameter{"principal_share", 88, 20, 120, "The percent of that on the expected line"},
    Parameter{"root_share", 63, 10, 120, "The same at the root"},
    Parameter{"skip_beyond", 56, 0, 320,
              "A move that would lose this much more than is left is skipped"},
    Parameter{"margin_above", 11, 0, 60, "An evaluation this far above the window ends a node"},
    Parameter{"margin_above_per_ply", 14, 0, 50, "What each ply of depth adds to that"},
    Parameter{"margin_below", 31, 0, 120, "One this far below it leaves only the fours to try"},
    Parameter{"margin_below_per_ply", 47, 0, 80, "What each ply of depth adds to that"},
};

using Tuning = search::Tuning<kParameters>;

}  // namespace flipstone::gomoku
