#pragma once

namespace flipstone {

/// A number in a game's search that `param.NAME=` sets, and that `tune` may move within its range.
struct Parameter {
  const char* name;
  int usual;
  int low;
  int high;
  const char* help;
};

}  // namespace flipstone
