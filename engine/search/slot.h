#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

namespace flipstone::search {

/// A key and eight bytes of data that threads share without a lock. The key is stored mixed with
/// the data, so a slot that two threads wrote at once matches no key.
template <class Data>
class Slot {
 public:
  struct Contents {
    uint64_t key;
    Data data;
  };

  Contents load() const {
    const uint64_t bits = std::atomic_ref(bits_).load(std::memory_order_relaxed);
    return {std::atomic_ref(check_).load(std::memory_order_relaxed) ^ bits,
            std::bit_cast<Data>(bits)};
  }

  void store(uint64_t key, Data data) {
    const auto bits = std::bit_cast<uint64_t>(data);
    std::atomic_ref(check_).store(key ^ bits, std::memory_order_relaxed);
    std::atomic_ref(bits_).store(bits, std::memory_order_relaxed);
  }

 private:
  mutable uint64_t check_ = 0;
  mutable uint64_t bits_ = 0;
};

}  // namespace flipstone::search
