#pragma once

#include "arena/ratings.h"

namespace flipstone::arena {

/// The first side's lead in one match. Unlike elo_of(), it stays finite after a clean sweep.
Rating lead_in(const Pentanomial& pairs);

/// The mean lead of one way of training over another, from two or more matches, each between the
/// networks of one seed. The 95 % interval is Student's over the matches, so it holds the luck of
/// the training as well as that of the games. It is never narrower than the games alone make it.
Rating lead_over_seeds(std::span<const Pentanomial> matches);

/// The t that 95 % of Student's distribution lies within.
double student_95(int degrees_of_freedom);

}  // namespace flipstone::arena
