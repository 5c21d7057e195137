#include "dispatch/backends.hpp"

#include "backends/cuda/platform.hpp"
#include "backends/fftw/engine.hpp"
#include "backends/simd/engine.hpp"
#include "core/problem/records.hpp"
#include "dispatch/environment.hpp"

namespace crossfft::dispatch {

Backends& backends() {
  static auto* const registry = [] {
    auto* const all = new Backends{{&simd::engine(), fftw::engine()}, &cuda::platform()};
    std::erase(all->engines, nullptr);
    return all;
  }();
  return *registry;
}

core::CpuEngine& engine_named(std::string_view name) {
  for (core::CpuEngine* engine : backends().engines) {
    if (name.empty() || engine->name() == name) return *engine;
  }
  core::fail(Errc::unsupported, "this build has no CPU engine called ", name);
}

std::vector<core::CpuEngine*> engines_for(const core::Problem& problem, std::string_view name) {
  std::vector<core::CpuEngine*> engines = backends().engines;
  std::erase_if(engines, [&](const core::CpuEngine* engine) {
    return (!name.empty() && engine->name() != name) || !engine->cost(problem);
  });
  if (engines.empty()) engines.push_back(&general_engine());
  return engines;
}

std::string_view wanted_engine(std::int64_t code) {
  Engine engine = core::enumerator(code, Engine::fftw, "engine");
  if (engine == Engine::automatic) {
    engine = engine_of_environment([](const std::string& why) -> Engine { core::refuse(why); });
  }
  if (engine == Engine::automatic) return {};
  return engine_named(engine == Engine::simd ? "simd" : "fftw").name();
}

constexpr std::string_view engine_of_first_profiles = "fftw";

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
