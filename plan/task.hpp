#pragma once

#include <crossfft/task.hpp>
#include <functional>

namespace crossfft::plan {

/// Runs `work` on one of a few threads kept for that.
Task start_task(std::function<void()> work);

}  // namespace crossfft::plan
