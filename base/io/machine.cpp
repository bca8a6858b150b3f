#include "base/io/machine.h"
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>

namespace flipstone::io {

namespace {

constexpr const char* kLocalRanks = "OMPI_COMM_WORLD_LOCAL_SIZE";

/// No limit is "max" in version 2, which is no number, and -1 or a huge number in version 1.
void tighten(GroupLimits& limits, const std::filesystem::path& group) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (uint64_t bytes = 0; std::ifstream(group / name) >> bytes)
      limits.bytes = std::min(limits.bytes.value_or(bytes), bytes);
  }
  double quota = 0;
  double period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  if (quota > 0 && period > 0)
    limits.cores = std::min(limits.cores.value_or(quota / period), quota / period);
}

int cores_of(pid_t process, cpu_set_t& mask) {
  return ::sched_getaffinity(process, sizeof(mask), &mask) == 0
             ? CPU_COUNT(&mask)
             : static_cast<int>(::sysconf(_SC_NPROCESSORS_ONLN));
}

/// The first process above this one that mpirun did not start. A script may stand between them.
pid_t launcher() {
  const auto find_value = [](pid_t process, const char* file, char end, const std::string& start) {
    std::ifstream entries(std::filesystem::path("/proc") / std::to_string(process) / file);
    for (std::string entry; std::getline(entries, entry, end);) {
      if (entry.starts_with(start)) return std::strtol(&entry[start.size()], nullptr, 10);
    }
    return 0L;
  };
  pid_t process = ::getppid();
  while (find_value(process, "environ", '\0', std::string(kLocalRanks) + '=') > 0)
    process = static_cast<pid_t>(find_value(process, "status", '\n', "PPid:"));
  return process;
}

int find_cores() {
  cpu_set_t mask{};
  const int own = cores_of(0, mask);
  const int quota = static_cast<int>(std::ceil(group_limits().cores.value_or(CPU_SETSIZE)));
  if (std::getenv(kLocalRanks) == nullptr) return std::min(own, quota);
  // The launcher keeps the cores that the user gave it.
  const int share = std::max(1, std::min(cores_of(launcher(), mask), quota) / local_ranks());
  return own >= share || ::sched_setaffinity(0, sizeof(mask), &mask) == 0 ? share : own;
}

}  // namespace

GroupLimits group_limits(const std::filesystem::path& root) {
  GroupLimits limits;
  std::ifstream lines(root / "proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers.
  for (std::string line; std::getline(lines, line);) {
    const size_t first = line.find(':') + 1;
    const size_t second = line.find(':', first);
    std::filesystem::path group = root / "sys/fs/cgroup" / line.substr(first, second - first);
    // A container sees its own group at the top, whatever the path says.
    tighten(limits, group);
    for (const auto& part : std::filesystem::path(line.substr(second + 1)).relative_path())
      tighten(limits, group /= part);
  }
  return limits;
}

uint64_t memory_limit() {
  uint64_t limit = static_cast<uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  if (rlimit own{}; ::getrlimit(RLIMIT_AS, &own) == 0)
    limit = std::min<uint64_t>(limit, own.rlim_cur);
  return std::min(limit, group_limits().bytes.value_or(limit));
}

int local_ranks() {
  const char* ranks = std::getenv(kLocalRanks);
  return ranks == nullptr ? 1 : std::max(1, static_cast<int>(std::strtol(ranks, nullptr, 10)));
}

int usable_cores() {
  static const int cores = find_cores();
  return cores;
}

}  // namespace flipstone::io
