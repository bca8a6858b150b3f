#include "io/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "io/error.h"

namespace flipstone::io {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail(const fs::path& path, std::string_view action, int code = errno) {
  throw Error("{}: cannot {}: {}", path.string(), action, std::generic_category().message(code));
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : fs::path(".");
}

bool write_all(std::FILE* file, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
}

}  // namespace

std::string read_file(const fs::path& path, size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail(path, "read");
  std::error_code has_no_size;  // A pipe has none, and is measured as it is read.
  bool too_large = fs::file_size(path, has_no_size) > max_bytes && !has_no_size;
  std::string bytes;
  std::array<char, 65536> block{};
  while (!too_large && std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) fail(path, "read");
    too_large = bytes.size() > max_bytes;
  }
  if (too_large) {
    throw Error("{}: is larger than the limit of {} MiB", path.string(), max_bytes / kMebibyte);
  }
  return bytes;
}

std::string read_text_file(const fs::path& path, size_t max_bytes) {
  const std::string bytes = read_file(path, max_bytes);
  return at_place(path.string(), [&] { return decode_text(bytes); });
}

std::string decode_text(const std::string& bytes) {
  if (bytes.find('\0') != std::string::npos)
    throw Error("is binary or UTF-16; save it as UTF-8 text");
  std::string text;
  text.reserve(bytes.size());
  for (size_t i = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] == '\r' && bytes[i + 1] == '\n') continue;
    text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return text;
}

void write_file(const fs::path& path, std::string_view bytes) {
  // A rename would replace a device or a pipe rather than write to it.
  if (fs::is_other(path)) {
    const File device(std::fopen(path.c_str(), "wbe"));
    if (!device || !write_all(device.get(), bytes)) fail(path, "write");
    return;
  }
  const fs::path target = fs::is_symlink(path) ? fs::weakly_canonical(path) : path;
  const std::string partial = target.string() + std::string(kPartialSuffix);
  const File file(std::fopen(partial.c_str(), "wbe"));
  if (!file) fail(path, "write");
  if (!write_all(file.get(), bytes) || ::fsync(fileno(file.get())) != 0 ||
      std::rename(partial.c_str(), target.c_str()) != 0) {
    const int code = errno;
    (void)std::remove(partial.c_str());
    fail(path, "write", code);
  }
  // Syncing the folder keeps renames in order across a power cut.
  if (const File folder{std::fopen(folder_of(target).c_str(), "re")}) ::fsync(fileno(folder.get()));
}

void append_to_file(const fs::path& path, std::string_view bytes) {
  const File file(std::fopen(path.c_str(), "abe"));
  if (!file || !write_all(file.get(), bytes) || ::fsync(fileno(file.get())) != 0)
    fail(path, "write");
}

void check_writable(const fs::path& path) {
  if (fs::is_directory(path)) fail(path, "write", EISDIR);
  if (!fs::is_other(path) && ::access(folder_of(path).c_str(), W_OK) != 0) fail(path, "write");
}

fs::path make_folder(const fs::path& path) {
  std::error_code problem;
  fs::create_directories(path, problem);
  if (problem) fail(path, "make the folder", problem.value());
  return path;
}

Appender::Appender(fs::path path, size_t keep)
    : path_(std::move(path)),
      file_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (file_.get() < 0 ||
      (!fs::is_other(path_) && ::ftruncate(file_.get(), static_cast<off_t>(keep)) != 0))
    fail(path_, "write");
}

void Appender::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.get(), bytes.data(), bytes.size());
    if (count < 0) fail(path_, "write");
    bytes.remove_prefix(count);
  }
}

FolderLock::FolderLock(const fs::path& folder)
    : folder_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (folder_.get() < 0) fail(folder, "open");
  if (::flock(folder_.get(), LOCK_EX | LOCK_NB) == 0) return;
  if (errno == EWOULDBLOCK) throw Error("{}: another process is using it", folder.string());
  fail(folder, "lock");
}

}  // namespace flipstone::io
