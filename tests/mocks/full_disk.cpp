// Under LD_PRELOAD, the disk fills up in the middle of write number FAILING_WRITE.

#include <dlfcn.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" __attribute__((visibility("default"))) size_t fwrite(const void* data, size_t size,
                                                                size_t count, FILE* file) {
  static const auto real = reinterpret_cast<decltype(&fwrite)>(dlsym(RTLD_NEXT, "fwrite"));
  static const char* failing = std::getenv("FAILING_WRITE");
  static std::atomic<long> writes;
  if (failing == nullptr || file == stdout || file == stderr || count == 0 ||
      ++writes < std::strtol(failing, nullptr, 10))
    return real(data, size, count, file);
  const size_t written = real(data, size, count / 2, file);
  errno = ENOSPC;
  return written;
}
