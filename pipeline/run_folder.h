#pragma once

#include <filesystem>
#include <string>

#include "io/files.h"
#include "pipeline/config.h"
#include "pipeline/events.h"

namespace flipstone::pipeline {

/// The files of one run, locked for one process. A generation counts once commit() has replaced
/// state.json; whatever is newer than that file is done again.
class RunFolder {
 public:
  /// Makes the folder or reopens it. Throws, changing nothing, if it is in use or holds anything
  /// but a run that `config` may continue.
  RunFolder(const std::filesystem::path& path, const Config& config);

  const RunState& state() const { return state_; }

  std::filesystem::path checkpoint(int generation) const;
  std::filesystem::path games(int generation) const;
  std::filesystem::path optimizer(int generation) const;

  /// Brings the files that follow from state.json into line with it, and stores the config.
  void recover(const Config& config) const;
  /// The generation's checkpoint, games and optimizer must be written.
  void commit(const GenerationReport& report);
  void remove_games_before(int generation) const;
  /// Leaves at most `count` at even steps, besides those that the run needs; all if it is 0.
  void thin_checkpoints(int count) const;

 private:
  void write_state() const;
  void publish_models() const;

  std::filesystem::path path_;
  io::FolderLock lock_;
  RunState state_;
};

/// The generation and the file of each checkpoint of a run, which may be going on. Throws if there
/// is none.
std::vector<std::pair<int, std::filesystem::path>> stored_checkpoints(
    const std::filesystem::path& folder);

}  // namespace flipstone::pipeline
