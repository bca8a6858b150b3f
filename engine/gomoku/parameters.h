#pragma once

#include "engine/search/tuning.h"

namespace flipstone::gomoku {

/// Depths are in sixty-fourths of a ply, and margins in hundredths of the value's logit. A move's
/// surprise is minus the logarithm of its probability under the policy.
inline constexpr std::array kParameters = {
    Parameter{"move_cost", 52, 8, 80, "The depth that any move takes"},
    Parameter{"doubt_cost", 20, 0, 64, "What each unit of the likeliest move's surprise adds"},
    Parameter{"policy_reduction", 82, 0, 128, "The depth that a move loses for each unit more"},
    Parameter{"late_reduction", 64, 0, 96, "What it loses for each doubling of its rank"},
    Parameter{"depth_growth", -6, -14, 64,
              "The percent that each doubling of the depth adds to both"},
    Parameter{"principal_share", 82, 20, 120, "The percent of that on the expected line"},
    Parameter{"root_share", 72, 10, 120, "The same at the root"},
    Parameter{"skip_beyond", 85, 0, 320,
              "A move that would lose this much more than is left is skipped"},
    Parameter{"margin_above", 4, 0, 60, "An evaluation this far above the window ends a node"},
    Parameter{"margin_above_per_ply", 10, 0, 50, "What each ply of depth adds to that"},
    Parameter{"margin_below", 55, 0, 120, "One this far below it leaves only the fours to try"},
    Parameter{"margin_below_per_ply", 35, 0, 80, "What each ply of depth adds to that"},
    Parameter{"threat_relief", 72, 0, 192,
              "A three, a four or a defence loses this much less depth"},
    Parameter{"lead_reduction", 110, 0, 320,
              "The depth that a node loses for each logit above the window"},
    Parameter{"surprise_slack", 16, 0, 60,
              "A reduced move gets its full depth if it is this many thousandths of a logit short "
              "for each unit of surprise"},
};

using Tuning = search::Tuning<kParameters>;

}  // namespace flipstone::gomoku
