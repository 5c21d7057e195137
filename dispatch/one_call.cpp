#include <bit>
#include <crossfft/one_call.hpp>

#include "core/failure.hpp"
#include "core/host.hpp"
#include "dispatch/plan_cache.hpp"

namespace crossfft {
namespace {

using detail::PlanState;
using dispatch::PlanCache;

/// A signal that has come `uses` times is expected that often again.
dispatch::Settings settings_for(core::Index uses) {
  return {.policy = dispatch::resolve(nullptr), .expected_runs = uses, .workspace = nullptr};
}

bool now_repays_gpu(const PlanCache::Found& found) {
  if (!std::has_single_bit(static_cast<std::uint64_t>(found.uses)) ||
      found.plan->prepared(Memory::host).nanoseconds_lost == 0) {
    return false;
  }
  const auto verdict = decide_here(found.plan->description().problem, settings_for(found.uses), {});
  return verdict.seconds_lost == 0;
}

}  // namespace

std::size_t detail::checked_length(std::int64_t length) {
  if (length < 1) core::refuse("n is ", length, ", but a transform needs at least 1 point");
  core::require_host_memory(core::checked_count({length}, "n") * core::bytes_of(Scalar::f32),
                            "a signal of that length");
  return length;
}

void detail::transform_once(Element in_element, Element out_element, Direction direction,
                            std::size_t length, const RawView& in, void* out) {
  if (in.memory == Memory::device) refuse_host_access();
  // The result is pageable, so pinned input gains too little for a route of its own.
  const RawView source{in.data, in.count, Memory::host};
  const PlanCache::Key key{in_element.scalar, in_element.parts, out_element.parts,
                           direction,         length,           in.count};
  PlanCache& cache = PlanCache::instance();
  PlanCache::Found found = cache.find(key);
  if (!found.plan || now_repays_gpu(found)) {
    if (in.count == 0) core::refuse("the input is empty, but a transform needs at least 1 point");
    const Transform transform{.shape = {length}, .direction = direction, .in_shape = {in.count}};
    found.plan = std::make_shared<const PlanState>(
        core::validate(in_element, out_element, transform, false), settings_for(found.uses));
    cache.keep(key, found, found.plan->prepared(Memory::host).route->held_bytes());
  }
  found.plan->run({source}, {{out, static_cast<std::size_t>(found.plan->description().out.size)}},
                  nullptr);
}

void clear_plan_cache() { PlanCache::instance().clear(); }

}  // namespace crossfft
