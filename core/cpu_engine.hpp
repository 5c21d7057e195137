#pragma once

#include <crossfft/options.hpp>
#include <memory>
#include <string>
#include <utility>

#include "core/problem/problem.hpp"

namespace crossfft::core {

struct Declined {
  std::string reason;
};

/// A backend's answer: a plan, or why there is none, in words a user can act on.
template <class T>
struct Planned {
  template <class Derived>
  Planned(std::unique_ptr<Derived> made) : plan(std::move(made)) {}
  Planned(Declined declined) : reason(std::move(declined.reason)) {}

  std::unique_ptr<T> plan;
  std::string reason;
};

class Interface {
 public:
  Interface() = default;
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  virtual ~Interface() = default;
};

/// An unscaled transform on the CPU. Threads may run one at the same time.
class CpuFft : public Interface {
 public:
  static constexpr Index alignment = 16;  ///< of both pointers

  virtual void run(std::byte* in, std::byte* out) const = 0;
};

/// A CPU library. It takes native elements only, and a real inverse destroys its input.
class CpuEngine : public Interface {
 public:
  virtual std::string description() const = 0;

  /// About what a plan holds, and needs while it runs.
  virtual Index memory_estimate(const Problem& problem) const = 0;

  /// Address space that must be free beyond that, if a failed allocation would end the process.
  virtual Index memory_margin(const Problem& problem, int threads) const = 0;

  virtual Planned<CpuFft> plan_fft(const Problem& problem, int threads, Effort effort) = 0;

  /// What measuring has found, as texts that a later process can adopt. Adopting ignores a text
  /// from another build of the library, and returns false for a damaged one.
  virtual std::vector<std::string> wisdom() = 0;
  virtual bool adopt_wisdom(const std::vector<std::string>& texts) = 0;
};

}  // namespace crossfft::core
