#include "dispatch/build.hpp"

#include "core/system/failure.hpp"
#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/cost/parameters.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::dispatch {
namespace {

class EmptyBatch final : public routes::Route {
 public:
  void run(core::Data /*in*/, core::Data /*out*/) const override {}
  void enqueue(core::Data /*in*/, core::Data /*out*/, core::QueueId /*queue*/) const override {}
  Index alignment() const override { return 1; }
  Index held_bytes() const override { return 0; }
};

}  // namespace

std::unique_ptr<routes::Route> build(const Computation& work, const Settings& settings, Sites sites,
                                     const Choice& choice) try {
  if (work.transforms.batch() == 0) return std::make_unique<EmptyBatch>();
  if (choice.threads > 1) core::claim_cores();
  const routes::Cpu cpu{engine_named(choice.engine), general_engine(), platform(), choice.threads,
                        settings.effort};
  if (choice.kind == RouteKind::cpu && !sites.any(Memory::device)) {
    return make_cpu_route(cpu, work, sites);
  }

  core::Device& device = require_device(settings.policy->device(), "this route needs a GPU");
  const core::DeviceScope scope(device);
  const routes::Gpu gpu{
      device, settings.workspace ? settings.workspace : std::make_shared<routes::Arena>(),
      settings.device_memory_limit,
      choice.chunk_bytes > 0 ? choice.chunk_bytes : usual_chunk_bytes(work, RouteKind::staged),
      choice.threads};
  switch (choice.kind) {
    case RouteKind::cpu: return make_cpu_from_device_route(gpu, cpu, work, sites);
    case RouteKind::resident:
    case RouteKind::mapped:
      if (!sites.any(Memory::host)) return make_direct_route(gpu, work, sites);
      break;
    case RouteKind::staged_whole:
      if (routes::can_stage_whole(work)) return make_staged_whole_route(gpu, work, sites);
      break;
    case RouteKind::pipelined:
    case RouteKind::staged: return make_chunked_route(gpu, work, sites);
    case RouteKind::shared:
      if (!sites.any(Memory::device) && routes::can_share(work)) {
        return make_shared_route(gpu, cpu, work, sites, choice.gpu_share);
      }
      break;
    case RouteKind::out_of_core:
      if (!sites.any(Memory::device)) return make_out_of_core_route(gpu, cpu, work, sites);
      break;
  }
  core::fail(Errc::unsupported, "route ", name_of(choice.kind), " does not suit this data");
} catch (const std::bad_alloc&) {
  fail_for_planning_memory();
}

void fail_for_planning_memory() {
  core::fail(Errc::out_of_memory, "no host memory is left for planning this transform");
}

}  // namespace crossfft::dispatch
