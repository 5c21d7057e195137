#pragma once

#include <crossfft/detail/element.hpp>
#include <crossfft/detail/export.hpp>
#include <crossfft/options.hpp>
#include <crossfft/transform.hpp>
#include <memory>
#include <string>
#include <vector>

namespace crossfft {

/// A route that was weighed. It will never gain a field, since programs hold lists of these.
struct Candidate {
  Backend backend = Backend::cpu;
  std::string route{};
  int threads = 1;
  std::int64_t chunk_bytes = 0;
  double gpu_share = 0;
  double seconds = 0;  ///< time of one run: predicted, or measured by `Policy::measure()`
};

/// Where a transform runs, how its data travels, and why.
struct Decision {
  Backend backend = Backend::cpu;
  std::string route{};                  ///< how the data travels, such as "staged"
  std::string reason{};                 ///< why, in words for people
  int threads = 1;                      ///< CPU threads that transform or copy
  std::int64_t chunk_bytes = 0;         ///< bytes that cross PCIe at a time; 0: all at once
  double gpu_share = 0;                 ///< the GPU's part of the batch, on the route "shared"
  std::vector<Candidate> candidates{};  ///< fastest first; may be empty without a profile
  std::string engine{};                 ///< "simd" or "fftw"; empty if the CPU transforms nothing
  double gpu_start_seconds = 0;  ///< about what starting CUDA takes; 0 if it had started before
  double gpu_plan_seconds = 0;   ///< about what making a plan on the GPU takes then
};

/// A machine to decide for, which need not be this one.
struct Machine {
  Count cores = 0;  ///< 0: the profile's, or else as many as this process may use
  Count gpus = 1;
  Count gpu_memory = 0;      ///< free bytes on each; 0: plenty
  bool gpu_started = false;  ///< whether the process has already paid for starting CUDA
  std::string profile{};     ///< a file that `tune` wrote there; empty: none
};

namespace detail {

CROSSFFT_API std::shared_ptr<const Decision> decide(Element in, Element out,
                                                    const TransformRecord& transform,
                                                    const OptionsRecord& options,
                                                    const MachineRecord* machine);

}  // namespace detail

/// The decision that such a plan would take on this machine, without making it.
template <class In, detail::ResultOf<In> Out = In>
Decision decide(const Transform& transform, const Options& options = {}) {
  return *detail::decide(detail::element_of<In>, detail::element_of<Out>, detail::record(transform),
                         detail::record(options), nullptr);
}

/// The same for a described machine.
template <class In, detail::ResultOf<In> Out = In>
Decision decide(const Transform& transform, const Options& options, const Machine& machine) {
  const detail::MachineRecord described{sizeof(described),
                                        machine.cores,
                                        machine.gpus,
                                        machine.gpu_memory,
                                        detail::code(machine.gpu_started),
                                        machine.profile.c_str()};
  return *detail::decide(detail::element_of<In>, detail::element_of<Out>, detail::record(transform),
                         detail::record(options), &described);
}

}  // namespace crossfft
