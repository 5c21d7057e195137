// The profile that this process decides by.
#pragma once

#include <memory>

#include "dispatch/cost/cost_model.hpp"

namespace crossfft::dispatch {

struct StoredProfile {
  std::string path;                        ///< empty if the environment names no place for one
  std::shared_ptr<const CostModel> model;  ///< null if it is not in use
  std::string why_ignored;                 ///< empty if it is in use, or if there is no file
};

std::string profile_path();

/// Read again, and its wisdom adopted, whenever the file changes. Its GPU is not yet compared with
/// this machine's, since that would load the driver.
std::shared_ptr<const StoredProfile> stored_profile();

/// Empty if that GPU is the one that was measured, or if there is no such GPU to be wrong about.
std::string why_other_gpu(const CostModel& model, int device);

}  // namespace crossfft::dispatch
