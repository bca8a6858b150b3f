#pragma once

#include "base/io/json.h"
#include "base/options/schema.h"
#include "engine/core/game.h"

namespace flipstone::train {

/// What `flipstone convert` takes. declare() says what each field means.
struct ConvertOptions {
  GameVariant variant;
  std::vector<std::string> files;
  std::string out;
  std::string config;
  std::vector<std::string> overrides;

  void declare(Schema& keys);
};

/// Writes the games of files in another format, or as samples. Returns `games`, `skipped` and
/// `out`.
io::Json convert_games(const ConvertOptions& options);

}  // namespace flipstone::train
