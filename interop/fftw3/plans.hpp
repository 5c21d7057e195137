// Programs get FFTW's own plans, which every function of FFTW and of its MPI and Fortran layers
// therefore understands. This table ties those that are worth intercepting to their work.
#pragma once

#include <array>

#include "interop/fftw3/work.hpp"

namespace crossfft::fftw3 {

/// Nodes are reused but never freed, so that executing takes no lock.
struct Intercepted {
  std::atomic<const void*> plan{nullptr};
  Intercepted* next = nullptr;
  std::shared_ptr<Work> work;
  Arrays arrays;  ///< those it was planned with
  mutable FirstRuns first_runs;
};

constexpr int bucket_bits = 12;
inline constinit std::array<std::atomic<Intercepted*>, 1 << bucket_bits> buckets{};

inline std::atomic<Intercepted*>& bucket_of(const void* plan) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return buckets[reinterpret_cast<std::uintptr_t>(plan) * golden_ratio >> (64 - bucket_bits)];
}

inline Intercepted* find_intercepted(const void* plan) {
  Intercepted* node = bucket_of(plan).load(std::memory_order_acquire);
  while (node != nullptr && node->plan.load(std::memory_order_acquire) != plan) node = node->next;
  return node;
}

/// Intercepts a new plan, if that is worth while.
void intercept(const void* plan, Request request, const Arrays& arrays);
void forget(const void* plan) noexcept;

/// A copy of a plan is the plan itself, as in FFTW 3.3.11. Copies are counted here and not by FFTW,
/// which may be older, and does not say which destruction was the last.
void add_copy(const void* plan) noexcept;
/// False if there is none left, so that the plan itself is to be destroyed.
bool drop_copy(const void* plan) noexcept;

/// Frees the library's plans that have outlived the program's.
void release_idle_plans() noexcept;

}  // namespace crossfft::fftw3
