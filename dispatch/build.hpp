#pragma once

#include "dispatch/settings.hpp"

namespace crossfft::dispatch {

/// Exactly that route, or an Error.
std::unique_ptr<routes::Route> build(const Computation& work, const Settings& settings, Sites sites,
                                     const Choice& choice);

[[noreturn]] void fail_for_planning_memory();

}  // namespace crossfft::dispatch
