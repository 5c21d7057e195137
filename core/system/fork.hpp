// State that must stay usable in a forked child, where only the forking thread lives on.
#pragma once

#include <atomic>
#include <cstdint>

namespace crossfft::core {

/// Changes in the child at every fork. Never 0.
std::uint32_t fork_generation();

/// A lock that a child finds open whoever held it in the parent. It suits state that is published
/// in one step, which the vanished holder cannot have left half changed.
class ForkSafeMutex {
 public:
  void lock();
  void unlock();

 private:
  std::atomic<std::uint32_t> holder_{0};  // the holder's generation
};

/// The process's one T, which a child makes anew. None is ever destroyed, so plans in static
/// storage can outlive any other object.
template <class T>
T& of_this_process() {
  struct Entry {
    std::uint32_t generation = fork_generation();
    Entry* inherited = nullptr;
    T value;
  };
  static std::atomic<Entry*> current{nullptr};
  Entry* entry = current.load(std::memory_order_acquire);
  if (entry == nullptr || entry->generation != fork_generation()) {
    auto* made = new Entry;
    made->inherited = entry;
    if (current.compare_exchange_strong(entry, made)) return made->value;
    delete made;
  }
  return entry->value;
}

}  // namespace crossfft::core
