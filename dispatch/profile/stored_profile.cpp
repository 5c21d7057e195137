#include "dispatch/profile/stored_profile.hpp"

#include <sys/stat.h>

#include <cstdlib>
#include <mutex>

#include "core/system/failure.hpp"
#include "core/system/fork.hpp"
#include "core/system/host.hpp"
#include "dispatch/backends.hpp"

namespace crossfft::dispatch {
namespace {

/// Changes when a file does; all zero if there is none.
using Stamp = std::array<Index, 4>;

Stamp stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  return {static_cast<Index>(status.st_ino), status.st_size, status.st_mtim.tv_sec,
          status.st_mtim.tv_nsec};
}

std::string other_hardware(std::string_view measured, std::string_view present) {
  return core::text("it is from other hardware (", measured, ", where this machine has ", present,
                    ")");
}

StoredProfile load(const std::string& path) {
  StoredProfile stored{path, nullptr, {}};
  try {
    Profile profile = read_profile(path);
    const int cores = core::usable_cores();
    if (const std::string cpu = core::cpu_name(); profile.cpu != cpu) {
      stored.why_ignored = other_hardware(profile.cpu, cpu);
    } else if (profile.cores < cores) {
      stored.why_ignored = other_hardware(
          core::text(profile.cores, profile.cores == 1 ? " core" : " cores"), core::text(cores));
    } else {
      for (core::CpuEngine* engine : backends().engines) {
        if (engine->adopt_wisdom(profile.wisdom)) continue;
        core::refuse("it is damaged: its wisdom is not well formed");
      }
      profile.wisdom = {};
      stored.model = std::make_shared<const CostModel>(std::move(profile));
    }
  } catch (const Error& error) {
    stored.why_ignored = core::cause(error.what());
  }
  return stored;
}

struct Cache {
  std::mutex mutex;
  Stamp stamp{};
  std::shared_ptr<const StoredProfile> stored;
};

}  // namespace

std::string profile_path() {
  const auto setting = [](const char* name) {
    const char* const value = secure_getenv(name);
    return std::string(value != nullptr ? value : "");
  };
  if (std::string path = setting("CROSSFFT_PROFILE"); !path.empty()) return path;
  if (const std::string cache = setting("XDG_CACHE_HOME"); !cache.empty()) {
    return cache + "/crossfft/profile.json";
  }
  const std::string home = setting("HOME");
  return home.empty() ? home : home + "/.cache/crossfft/profile.json";
}

std::shared_ptr<const StoredProfile> stored_profile() {
  const std::string path = profile_path();
  const Stamp stamp = stamp_of(path);
  auto& cache = core::of_this_process<Cache>();
  const std::lock_guard lock(cache.mutex);
  if (!cache.stored || cache.stored->path != path || cache.stamp != stamp) {
    cache.stored = std::make_shared<const StoredProfile>(
        stamp == Stamp{} ? StoredProfile{path, nullptr, {}} : load(path));
    cache.stamp = stamp;
  }
  return cache.stored;
}

std::string why_other_gpu(const CostModel& model, int device) {
  if (device >= platform().device_count()) return {};
  const std::string name = platform().info(device).name;
  const std::string& measured = model.profile().gpu;
  return name == measured ? "" : other_hardware(measured.empty() ? "no GPU" : measured, name);
}

}  // namespace crossfft::dispatch
