#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace flipstone {

/// The instruction sets that both this build and this CPU have, the fastest first.
std::vector<std::string> instruction_sets();

std::string instruction_set_in_use();

/// Makes engines that are created from now on use that set. Throws if it is not available.
void use_instruction_set(std::string_view name);

}  // namespace flipstone
