#include "arena/seeds.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace flipstone::arena {

namespace {

/// The share of Student's distribution within sqrt(n) tan(angle) of 0. For a whole n it is a finite
/// series (Abramowitz and Stegun, 26.7.3 and 26.7.4).
double student_share(double angle, int n) {
  const double cosine = std::cos(angle);
  double sum = 0;
  double term = n % 2 == 0 ? 1 : cosine;
  for (int power = n % 2; power <= n - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return n % 2 == 0 ? std::sin(angle) * sum
                    : (angle + std::sin(angle) * sum) * 2 / std::numbers::pi;
}

}  // namespace

double student_95(int degrees_of_freedom) {
  double angle = 0;
  for (int halvings = 2; halvings < 50; ++halvings) {
    const double step = std::ldexp(std::numbers::pi, -halvings);
    if (student_share(angle + step, degrees_of_freedom) < 0.95) angle += step;
  }
  return std::sqrt(degrees_of_freedom) * std::tan(angle);
}

Rating lead_in(const Pentanomial& pairs) { return rate(2, std::array{Pairing{0, 1, pairs}}, 1)[0]; }

Rating lead_over_seeds(std::span<const Pentanomial> matches) {
  const auto count = static_cast<double>(matches.size());
  std::vector<Rating> leads(matches.size());
  std::ranges::transform(matches, leads.begin(), lead_in);
  double mean = 0;
  for (const Rating& lead : leads) mean += lead.elo / count;
  double spread = 0;
  double games_alone = 0;
  for (const Rating& lead : leads) {
    spread += (lead.elo - mean) * (lead.elo - mean) / (count - 1);
    games_alone = std::hypot(games_alone, (lead.high - lead.elo) / count);
  }
  const double radius = std::max(
      student_95(static_cast<int>(matches.size()) - 1) * std::sqrt(spread / count), games_alone);
  return {mean, mean - radius, mean + radius};
}

}  // namespace flipstone::arena
