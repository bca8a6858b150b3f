#pragma once

#include <string>

namespace flipstone {

/// Which game, on which board, under which rule.
struct Variant {
  std::string game;
  int size = 0;
  std::string rule;

  bool operator==(const Variant&) const = default;

  std::string describe() const {
    const std::string side = std::to_string(size);
    return game + " (" + side + "x" + side + ", " + rule + ")";
  }
};

}  // namespace flipstone
