#pragma once

#include "dispatch/profile/short_measurement.hpp"
#include "dispatch/profile/stored_profile.hpp"

namespace crossfft::dispatch {

/// How far the cost model can be trusted on a machine.
enum class Basis {
  figures,      ///< the built-in ones alone, since nothing can be measured
  measurement,  ///< a short one, or a profile of the CPU alone
  profile
};

/// All that a decision knows of a machine: this one, or one that a caller describes.
struct Hardware {
  static Hardware here(const detail::PolicyState& policy);
  static Hardware described(const detail::MachineRecord& record, const detail::PolicyState& policy);

  bool is_here() const { return !gpus; }
  Basis basis() const;
  int cores_for(const Settings& settings) const;
  /// Bytes of GPU memory that a plan may have, as far as is known.
  Index room_for(const Settings& settings) const;
  /// Times that part of this machine, unless its profile has those times or they are recent.
  void measure(Part part, const Settings& settings);
  /// Adds what the process has measured to the model. True if that changes it.
  bool use_measurement();

  // These load the driver or start the GPU, so they are asked only when their answers matter.

  /// Empty if the policy's GPU is there.
  std::string why_no_gpu(const detail::PolicyState& policy) const;
  /// Drops the profile, and returns true, if it was measured on another GPU.
  bool drop_foreign_profile(const detail::PolicyState& policy);
  /// A GPU that does not start has none free.
  void look_at_gpu_memory(const Settings& settings);

  int cores = 1;
  std::optional<Index> gpus{};  ///< of a described machine
  Index gpu_memory = std::numeric_limits<Index>::max();
  bool gpu_started = false;  ///< the policy's
  bool gpu_seen = false;     ///< if not, there may be none
  double seconds_lost = 0;   ///< so far, by keeping sporadic work off the GPU
  std::shared_ptr<const StoredProfile> profile;
  ModelPtr model{};
};

/// Counts time that sporadic work has lost on the CPU towards starting the GPU.
void count_lost(Index nanoseconds);

}  // namespace crossfft::dispatch
