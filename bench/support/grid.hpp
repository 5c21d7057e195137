#pragma once

#include "bench/support/job.hpp"

namespace bench {

/// The problems on which dispatch is judged, in pageable and pinned memory. None is a size that
/// tuning measures.
std::vector<Job> fixed_grid();

/// Problems drawn at random from the same kinds, up to 2^24 elements.
std::vector<Job> random_grid(std::uint64_t seed, int count);

/// The problems on which the CPU alone is judged.
std::vector<Job> cpu_jobs();

/// The job whose `name()` that is.
Job job_named(const std::string& name);

}  // namespace bench
