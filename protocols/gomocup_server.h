#pragma once

#include <istream>
#include <ostream>

#include "engine/core/variant.h"
#include "players/spec.h"

namespace flipstone::protocols {

/// Plays as a Gomocup engine until END or the end of the input. The manager sets the size and may
/// change the rule of `variant`.
void serve_gomocup(const Variant& variant, const players::Spec& spec, std::istream& input,
                   std::ostream& output);

}  // namespace flipstone::protocols
