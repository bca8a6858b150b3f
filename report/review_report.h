#pragma once

#include "study/review.h"

namespace flipstone::report {

/// A page with the value through the game, the board to step through, and each move's loss.
std::string review_report(const Game& game, const records::GameRecord& record,
                          std::span<const study::Judgement> moves, const std::string& reviewer);

}  // namespace flipstone::report
