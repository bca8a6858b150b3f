#include "io/lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <atomic>

#include "io/error.h"

namespace flipstone::io {
namespace {

/// More than any command holds.
std::array<std::atomic<const char*>, 8> held_names;

void replace_held_name(const char* from, const char* to) {
  for (std::atomic<const char*>& name : held_names) {
    if (const char* expected = from; name.compare_exchange_strong(expected, to)) return;
  }
}

}  // namespace

Lock::Lock(const std::filesystem::path& path)
    : folder_(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  const auto refuse_if_held = [&](const Descriptor& descriptor) {
    const bool locked = ::flock(descriptor.get(), LOCK_EX | LOCK_NB) == 0;
    if (!locked && errno == EWOULDBLOCK)
      throw Error("{}: another process is using it", path.string());
    return locked;
  };
  const std::filesystem::path target =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  if (folder_.get() >= 0) {
    refuse_if_held(folder_);  // Version 0.1 locks the folder itself.
    name_ = target / kFileName;
  } else {
    name_ = target.parent_path() / ("." + target.filename().string().substr(0, 200) + kFileName);
  }
  // Its last holder may remove the file between our opening and our locking it.
  for (struct stat status{}; status.st_nlink == 0;) {
    Descriptor file(::open(name_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (file.get() < 0 || !refuse_if_held(file) || ::fstat(file.get(), &status) != 0)
      throw Error("{}: cannot lock: {}", path.string(), std::generic_category().message(errno));
    file_ = std::move(file);
  }
  replace_held_name(nullptr, name_.c_str());
}

Lock::~Lock() {
  replace_held_name(name_.c_str(), nullptr);
  ::unlink(name_.c_str());
}

void Lock::remove_files() {
  for (const std::atomic<const char*>& held : held_names) {
    if (const char* name = held) ::unlink(name);
  }
}

}  // namespace flipstone::io
