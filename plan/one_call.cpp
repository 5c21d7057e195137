#include <crossfft/one_call.hpp>

#include "core/system/failure.hpp"
#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "plan/plan_cache.hpp"

namespace crossfft {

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
  const auto describe = [&] {
    if (in.count == 0) core::refuse("the input is empty, but a transform needs at least 1 point");
    return core::validate(in_element, out_element,
                          {.shape = {length}, .direction = direction, .in_shape = {in.count}},
                          false);
  };
  const auto settings = [] {
    return dispatch::Settings{.policy = dispatch::resolve(nullptr),
                              .workspace = nullptr,
                              .engine = dispatch::wanted_engine(0)};
  };
  const auto plan = plan::cached_plan(
      {in_element.scalar, in_element.parts, out_element.parts, direction, length, in.count},
      settings, describe);
  plan->run({source}, {{out, static_cast<std::size_t>(plan->description().out.size)}}, nullptr);
}

void clear_plan_cache() { plan::PlanCache::instance().clear(); }

}  // namespace crossfft
