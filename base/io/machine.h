#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace flipstone::io {

/// What the control groups of this process allow it, in version 1 or 2 of those.
struct GroupLimits {
  std::optional<double> cores;
  std::optional<uint64_t> bytes;
};

/// `root` stands for that of the file system.
GroupLimits group_limits(const std::filesystem::path& root = "/");

/// The least of the machine's memory, the limit of its address space and that of its groups.
uint64_t memory_limit();

/// Open MPI's on this machine; 1 without it.
int local_ranks();

/// The cores that this process may run on, within its groups' quota. The local ranks share them
/// out, and the first call frees a rank that mpirun has bound to less than its share. So it must
/// come before any thread starts.
int usable_cores();

}  // namespace flipstone::io
