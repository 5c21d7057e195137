#include "dispatch/backends.hpp"

#include "backends/cuda/platform.hpp"
#include "backends/fftw/engine.hpp"
#include "backends/simd/engine.hpp"
#include "core/problem/records.hpp"

namespace crossfft::dispatch {

Backends& backends() {
  static auto* const registry = new Backends{{&fftw::engine(), &simd::engine()}, &cuda::platform()};
  return *registry;
}

core::CpuEngine& engine_named(std::string_view name) {
  for (core::CpuEngine* engine : backends().engines) {
    if (name.empty() || engine->name() == name) return *engine;
  }
  core::fail(Errc::unsupported, "this build has no CPU engine called ", name);
}

std::string why_no_device(core::Index index) {
  const int count = platform().device_count();
  if (count == 0) return platform().no_device_reason();
  return index < count ? ""
                       : core::text("there is no GPU ", index, "; the last is GPU ", count - 1);
}

core::Device& require_device(core::Index index, std::string_view wish) {
  const std::string reason = why_no_device(core::not_negative(index, "device"));
  if (!reason.empty()) core::fail(Errc::no_device, wish, ", but ", reason);
  return platform().device(static_cast<int>(index));
}

}  // namespace crossfft::dispatch
