#pragma once

#include <fmt/core.h>

#include <filesystem>

namespace flipstone::pipeline {

/// Where the files of a run lie. docs/formats.md describes them.
struct RunPaths {
  using Path = std::filesystem::path;
  Path folder;

  Path state() const { return folder / "state.json"; }
  Path config() const { return folder / "config.yaml"; }
  Path metrics() const { return folder / "metrics.jsonl"; }
  Path latest() const { return folder / "latest.safetensors"; }
  Path best() const { return folder / "best.safetensors"; }
  Path report() const { return folder / "report.html"; }
  Path samples() const { return folder / "samples.games"; }
  Path events() const { return folder / "events.out.tfevents.flipstone"; }

  Path state(int generation) const { return folder / fmt::format("states/{:06}.json", generation); }
  Path games(int generation) const { return folder / fmt::format("games/{:06}.games", generation); }
  Path checkpoint(int generation) const {
    return folder / fmt::format("checkpoints/{:06}.safetensors", generation);
  }
  Path optimizer(int generation) const {
    return folder / fmt::format("optimizer/{:06}.safetensors", generation);
  }
};

}  // namespace flipstone::pipeline
