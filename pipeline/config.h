#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "pipeline/settings.h"
#include "selfplay/selfplay.h"
#include "train/settings.h"

namespace flipstone::pipeline {

struct SelfplayConfig {
  int games = 5000;
  search::Mode mode = search::Mode::kFull;
  int depth = 2;
  int nodes = 0;
  int exact = 0;
  selfplay::Exploration exploration;
};

struct ReplayConfig {
  int games = 50'000;
  double held_out = 0.02;
  bool keep_files = false;
};

struct ArenaConfig {
  std::vector<std::string> opponents = {"baseline"};
  search::Mode mode = search::Mode::kPlain;
  int depth = 2;
  int pairs = 200;
  int final_depth = 0;
  int final_pairs = 500;
};

/// A training job. config.cpp declares what each field means.
struct Config {
  Variant variant;
  uint64_t seed = 1;
  int threads = 0;
  std::string device = "cpu";
  int generations = 40;
  double time_limit = 0;
  train::NetworkShape network;
  SelfplayConfig selfplay;
  ReplayConfig replay;
  train::Settings train;
  ArenaConfig arena;
};

/// Later settings override earlier ones. Throws at the first that is wrong. `name` is for messages.
Config make_config(const std::vector<Setting>& settings, const std::string& name);
Config load_config(const std::filesystem::path& path,
                   const std::vector<std::string>& overrides = {});

/// Every key with its value, as a file that gives the same config.
std::string resolved_yaml(Config config);

/// Throws, naming the keys, unless a run that started with `stored` may go on with `wanted`.
void check_resumable(Config stored, Config wanted);

/// The table of keys in docs/config.md.
std::string config_reference();

}  // namespace flipstone::pipeline
