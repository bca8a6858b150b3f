#pragma once

#include "engine/search/tuning.h"

namespace flipstone::reversi {

/// Margins are in hundredths of the network's usual error at that stage of the game. docs/tuning.md
/// says where they come from.
inline constexpr std::array kParameters = {
    Parameter{"static_margin", 55, 0, 200, "An evaluation this far from the window ends a node"},
    Parameter{"static_margin_per_ply", 33, 0, 80, "What each ply of depth adds to that"},
    Parameter{"probcut_margin", 56, 20, 200, "A shallow search this far from the window does"},
    Parameter{"probcut_margin_per_ply", 0, 0, 30, "What each ply of depth beyond six adds to that"},
    Parameter{"probcut_depth", 70, 30, 90, "The percent of the depth that the shallow search has"},
    Parameter{"probcut_distance", 70, 0, 200,
              "An evaluation this near the window is not worth that search"},
    Parameter{"margin_per_lead", 23, 0, 200,
              "The percent that each logit of a side's lead adds to all those"},
    Parameter{"even_gain", 22, -60, 100, "What a search of an even depth adds to the evaluation"},
    Parameter{"odd_gain", 49, -60, 100,
              "The same at an odd depth, which gives the mover the last move"},
    Parameter{"selective_lead", 0, -6, 18,
              "The iterations by which the selective solver starts sooner"},
    Parameter{"selective_margin", 7, 1, 16, "The discs by which its first pass trusts the network"},
};

using Tuning = search::Tuning<kParameters>;

}  // namespace flipstone::reversi
