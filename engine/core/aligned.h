#pragma once

#include <sys/mman.h>

#include <new>
#include <vector>

namespace flipstone {

constexpr size_t round_up(size_t count, size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// Starts each allocation on a cache line, which also suits the widest vector. A large one gets
/// huge pages, as a table that is read at random would otherwise miss the TLB each time.
template <class T>
struct AlignedAllocator {
  using value_type = T;
  static constexpr size_t kHugePage = size_t{2} << 20;

  T* allocate(size_t count) {
    const size_t bytes = round_up(count * sizeof(T), alignment(count));
    void* memory = ::operator new(bytes, std::align_val_t{alignment(count)});
    if (alignment(count) == kHugePage) ::madvise(memory, bytes, MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t count) {
    ::operator delete(memory, std::align_val_t{alignment(count)});
  }
  bool operator==(const AlignedAllocator&) const = default;

 private:
  static size_t alignment(size_t count) { return count * sizeof(T) >= kHugePage ? kHugePage : 64; }
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

}  // namespace flipstone
