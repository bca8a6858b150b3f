#include "engine/core/portable_math.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <ranges>

namespace flipstone {
namespace {

constexpr auto kInverseFactorials = [] {
  std::array<double, 10> terms{1};
  for (size_t i = 1; i < terms.size(); ++i) terms[i] = terms[i - 1] / static_cast<double>(i);
  return terms;
}();

}  // namespace

double portable_exp(double x) {
  x = std::clamp(x, -700.0, 700.0);
  // e^x = 2^n * e^rest, with n the nearest whole number and so |rest| below 0.35.
  const auto n = static_cast<int64_t>(x * std::numbers::log2e + (x < 0 ? -0.5 : 0.5));
  const double rest = x - static_cast<double>(n) * std::numbers::ln2;
  double sum = 0;
  for (const double term : std::views::reverse(kInverseFactorials)) sum = sum * rest + term;
  return sum * std::bit_cast<double>(static_cast<uint64_t>(n + 1023) << 52);
}

double portable_tanh(double x) {
  const double decay = portable_exp(x < 0 ? 2 * x : -2 * x);
  return (x < 0 ? decay - 1 : 1 - decay) / (1 + decay);
}

double portable_atanh(double x) {
  if (x == 0) return 0;  // The series below would miss a draw by a rounding.
  x = std::clamp(x, -1 + 4e-9, 1 - 4e-9);
  // It is half the logarithm of (1 + x) / (1 - x), of which a power of two is taken out first.
  int exponent = 0;
  const double rest = std::frexp((1 + x) / (1 - x), &exponent);
  const double small = (rest - 1) / (rest + 1);
  double sum = 0;
  for (int odd = 25; odd > 0; odd -= 2) sum = sum * small * small + 1.0 / odd;
  return sum * small + exponent * std::numbers::ln2 / 2;
}

}  // namespace flipstone
