#include "dispatch/hardware.hpp"

#include "core/problem/records.hpp"
#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/build.hpp"
#include "dispatch/profile/families.hpp"

namespace crossfft::dispatch {
namespace {

constinit std::atomic<Index> nanoseconds_lost{0};

Index limited(Index value, Index limit) { return limit > 0 ? std::min(value, limit) : value; }

/// The policy may load the driver to name its GPU, so it is asked only once some GPU has started.
bool has_started(const detail::PolicyState& policy) {
  return platform().started() && platform().has_started(policy.device());
}

ModelPtr unmeasured_model(const Hardware& machine) {
  if (machine.profile->model) return machine.profile->model;
  return machine.is_here() ? built_in_model(machine.cores)
                           : std::make_shared<const CostModel>(Profile{.cores = machine.cores});
}

}  // namespace

void count_lost(Index nanoseconds) {
  nanoseconds_lost.fetch_add(nanoseconds, std::memory_order_relaxed);
}

Hardware Hardware::here(const detail::PolicyState& policy) try {
  Hardware machine{.cores = core::usable_cores(),
                   .gpu_started = has_started(policy),
                   .seconds_lost = static_cast<double>(nanoseconds_lost) * 1e-9,
                   .profile = stored_profile()};
  machine.model = unmeasured_model(machine);
  machine.gpu_seen = machine.gpu_started || machine.basis() == Basis::profile;
  return machine;
} catch (const std::bad_alloc&) {
  fail_for_planning_memory();
}

Hardware Hardware::described(const detail::MachineRecord& record,
                             const detail::PolicyState& policy) {
  const auto profile = std::make_shared<StoredProfile>();
  if (record.profile != nullptr) profile->path = record.profile;
  try {
    if (!profile->path.empty()) {
      profile->model = std::make_shared<const CostModel>(read_profile(profile->path));
    }
  } catch (const Error& failure) {
    core::fail(failure.code(), "the profile ", record.profile,
               " is of no use: ", core::cause(failure.what()));
  }
  const Index cores = std::min<Index>(core::not_negative(record.cores, "cores"), 1 << 16);
  const int usual_cores = profile->model ? profile->model->profile().cores : core::usable_cores();
  Hardware machine{.cores = cores > 0 ? static_cast<int>(cores) : usual_cores,
                   .gpus = core::not_negative(record.gpus, "gpus"),
                   .gpu_started = record.gpu_started != 0,
                   .profile = profile};
  machine.gpu_memory =
      limited(machine.gpu_memory, core::not_negative(record.gpu_memory, "gpu_memory"));
  machine.gpu_seen = machine.why_no_gpu(policy).empty();
  machine.model = unmeasured_model(machine);
  return machine;
}

Basis Hardware::basis() const {
  if (!model->profile().gpu.empty()) return Basis::profile;
  return is_here() || profile->model ? Basis::measurement : Basis::figures;
}

int Hardware::cores_for(const Settings& settings) const {
  return static_cast<int>(limited(cores, settings.threads));
}

Index Hardware::room_for(const Settings& settings) const {
  return limited(gpu_memory, settings.device_memory_limit);
}

void Hardware::measure(Part part, const Settings& settings) {
  const Probe telling = part == Part::gpu ? both_ways_probe() : core_probe(1);
  if (!is_here() || (profile->model && profile->model->profile().find(telling.key) != nullptr)) {
    return;
  }
  measure_if_due(part, cores, settings);
  gpu_started = has_started(*settings.policy);
}

bool Hardware::use_measurement() {
  if (!is_here()) return false;
  const ModelPtr before = std::exchange(model, with_measurement(unmeasured_model(*this)));
  return model != before;
}

std::string Hardware::why_no_gpu(const detail::PolicyState& policy) const {
  if (!gpus) return why_no_device(policy.device());
  return policy.device_among(*gpus) < *gpus ? "" : "the described machine has no such GPU";
}

bool Hardware::drop_foreign_profile(const detail::PolicyState& policy) {
  const std::string why =
      is_here() && profile->model ? why_other_gpu(*profile->model, policy.device()) : "";
  if (why.empty()) return false;
  profile = std::make_shared<StoredProfile>(StoredProfile{profile->path, nullptr, why});
  model = unmeasured_model(*this);
  return true;
}

void Hardware::look_at_gpu_memory(const Settings& settings) try {
  if (!is_here()) return;
  core::Device& device = platform().device(settings.policy->device());
  const core::DeviceScope scope(device);
  gpu_memory = std::max(device.free_memory(), settings.workspace ? settings.workspace->size() : 0);
} catch (const Error&) {  // building a route will say why
  gpu_memory = 0;
}

}  // namespace crossfft::dispatch
