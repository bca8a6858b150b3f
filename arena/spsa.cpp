#include "arena/spsa.h"

#include <algorithm>
#include <cmath>

namespace flipstone::arena {
namespace {

/// A perturbation is this share of a parameter's range.
constexpr double kSpread = 1.0 / 6;
/// The steps have halved after three times this many pairs.
constexpr double kSettlingPairs = 1000;

}  // namespace

Spsa::Spsa(std::span<const Parameter> parameters, const search::Overrides& start, Options options,
           Random seed)
    : parameters_(parameters), start_(start), options_(std::move(options)), seed_(seed) {
  for (size_t i = 0; i < parameters.size(); ++i)
    centre_.push_back(start[i].value_or(parameters[i].usual));
  estimate_ = centre_;
}

double Spsa::perturbation(int64_t pair, size_t index) const {
  const double size = std::max(1.0, kSpread * (parameters_[index].high - parameters_[index].low));
  return seed_.child(pair).child(index).below(2) == 0 ? size : -size;
}

int Spsa::nearest_allowed(size_t index, double value) const {
  return std::clamp(static_cast<int>(std::lround(value)), parameters_[index].low,
                    parameters_[index].high);
}

std::array<search::Overrides, 2> Spsa::rivals(int64_t pair) const {
  std::array<search::Overrides, 2> both = {start_, start_};
  for (const size_t index : options_.tuned) {
    both[0][index] = nearest_allowed(index, centre_[index] + perturbation(pair, index));
    both[1][index] = nearest_allowed(index, centre_[index] - perturbation(pair, index));
  }
  return both;
}

void Spsa::add(int lead) {
  const double gain = options_.rate / std::sqrt(1 + static_cast<double>(pairs_) / kSettlingPairs);
  for (const size_t index : options_.tuned) {
    estimate_[index] =
        std::clamp<double>(estimate_[index] + gain * lead * perturbation(pairs_, index),
                           parameters_[index].low, parameters_[index].high);
  }
  if (++pairs_ % options_.round == 0) centre_ = estimate_;
}

search::Overrides Spsa::estimate() const {
  search::Overrides values = start_;
  for (const size_t index : options_.tuned)
    values[index] = nearest_allowed(index, estimate_[index]);
  return values;
}

}  // namespace flipstone::arena
