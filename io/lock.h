#pragma once

#include <filesystem>

#include "io/descriptor.h"

namespace flipstone::io {

/// Keeps other processes from a folder or a file, which need not exist yet, until it is destroyed
/// or the process ends. It is held on a hidden file, as NFS locks only what is open for writing.
class Lock {
 public:
  static constexpr const char* kFileName = ".flipstone-lock";

  /// Throws if another process holds the lock.
  explicit Lock(const std::filesystem::path& path);
  ~Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

  /// For a signal handler that is about to end the process.
  static void remove_files();

 private:
  std::filesystem::path name_;
  Descriptor folder_;
  Descriptor file_;
};

}  // namespace flipstone::io
