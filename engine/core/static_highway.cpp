// Highway comes only as a shared library, so the static build of the players has these in its
// place: all that the headers need to choose an instruction set as the program runs.

#include <hwy/highway.h>

#include <cstdio>
#include <cstdlib>

namespace hwy {
namespace {

int64_t forced_targets = 0;

int64_t detected_targets() {
  int64_t targets = HWY_SCALAR | HWY_EMU128;
#if HWY_ARCH_X86
  if (!__builtin_cpu_supports("x86-64-v2") || !__builtin_cpu_supports("aes") ||
      !__builtin_cpu_supports("pclmul"))
    return targets;
  targets |= HWY_SSE4;
  if (__builtin_cpu_supports("x86-64-v3")) targets |= HWY_AVX2;
  if (__builtin_cpu_supports("x86-64-v4")) targets |= HWY_AVX3;
#else
  targets |= HWY_NEON;
#endif
  return targets;
}

}  // namespace

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

int64_t SupportedTargets() { return forced_targets != 0 ? forced_targets : detected_targets(); }

void SetSupportedTargetsForTest(int64_t targets) {
  forced_targets = targets;
  GetChosenTarget().DeInit();
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): Highway declares it so.
void Abort(const char* file, int line, const char* format, ...) {
  (void)std::fprintf(stderr, "%s:%d: %s\n", file, line, format);
  std::abort();
}

}  // namespace hwy
