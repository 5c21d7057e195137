// Profiles of machines that are described, and not measured.
#pragma once

#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/profile/families.hpp"
#include "tests/support/files.hpp"

namespace testing {

/// What the short measurement would find there.
struct Described {
  int cores = 16;
  double core_slowness = 1;  ///< against the engine's stated cost
  double link_bytes_per_second = 50e9;

  crossfft::dispatch::Profile profile() const {
    using namespace crossfft::dispatch;
    Profile found{.cpu = crossfft::core::cpu_name(), .cores = cores};
    const auto add = [&](const Probe& probe, double seconds) {
      found.series.push_back({probe.key, {probe.bytes()}, {seconds}});
    };
    const Probe core = core_probe(1);
    const double row = general_engine()
                           .cost(problem_of({1, core.length}, crossfft::core::Type::c2c,
                                            crossfft::core::Scalar::f32))
                           .value_or(0);
    add(core, core_slowness * row * static_cast<double>(core.rows));
    const double crossing = static_cast<double>(one_way_probe().bytes()) / link_bytes_per_second;
    add(one_way_probe(), 2 * crossing);
    add(both_ways_probe(), 1.4 * crossing);
    return found;
  }
};

/// While it lives, this machine's profile makes the GPU the faster for all but the smallest work.
class WithSlowCpu {
 public:
  WithSlowCpu() {
    auto profile =
        Described{.cores = crossfft::core::usable_cores(), .core_slowness = 50}.profile();
    profile.gpu = crossfft::dispatch::platform().info(0).name;
    write_profile(profile, folder_ / "profile.json");
  }

 private:
  Folder folder_;
  Environment place_{"CROSSFFT_PROFILE", folder_ / "profile.json"};
};

}  // namespace testing
