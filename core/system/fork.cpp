#include "core/system/fork.hpp"

#include <pthread.h>

namespace crossfft::core {
namespace {

std::atomic<std::uint32_t> generation{1};

// Ahead of the static constructors of a program that links the objects directly.
[[gnu::constructor(101)]] void count_forks() {
  pthread_atfork(nullptr, nullptr, [] { generation.fetch_add(1, std::memory_order_relaxed); });
}

}  // namespace

std::uint32_t fork_generation() { return generation.load(std::memory_order_relaxed); }

void ForkSafeMutex::lock() {
  const std::uint32_t own = fork_generation();
  while (holder_.exchange(own, std::memory_order_acquire) == own) holder_.wait(own);
}

void ForkSafeMutex::unlock() {
  holder_.store(0, std::memory_order_release);
  holder_.notify_all();
}

}  // namespace crossfft::core
