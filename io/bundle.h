#pragma once

#include <filesystem>

namespace flipstone::io {

/// A file that comes with the program, such as "models/gomoku.safetensors". The build and an
/// installation both keep them in share/flipstone, beside bin.
inline std::filesystem::path bundled(const std::filesystem::path& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/flipstone" / name;
}

}  // namespace flipstone::io
