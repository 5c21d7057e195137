// The steps of an operation, on either backend.
#pragma once

#include "core/operation.hpp"
#include "routes/cpu/cpu.hpp"

namespace crossfft::routes {

/// What the two factories share: tiles of several shapes have one plan for a transform.
class CachingFactory : public core::StepFactory {
 public:
  core::StepPtr transform(const Problem& problem, core::Aligned aligned) final;

  /// In tables and plans.
  Index held_bytes() const { return held_bytes_; }

 protected:
  virtual core::StepPtr plan(const Problem& problem, core::Aligned aligned) = 0;
  void hold(Index bytes) { held_bytes_ += bytes; }

 private:
  std::vector<std::tuple<Problem, core::Aligned, core::StepPtr>> transforms_;
  Index held_bytes_ = 0;
};

/// Its steps have run by the time that `enqueue` returns, and any number of threads may use one.
std::unique_ptr<CachingFactory> make_cpu_factory(const Cpu& cpu);

/// Made and used within a DeviceScope.
std::unique_ptr<CachingFactory> make_device_factory(core::Device& device);

/// Whether `half_length_step` takes a problem between aligned arrays, and gains by it.
bool suits_half_length(const Cpu& cpu, const Problem& problem);

/// Real rows on the CPU as complex ones of half the length, one at a time.
core::StepPtr half_length_step(const Cpu& cpu, const Problem& problem);

}  // namespace crossfft::routes
