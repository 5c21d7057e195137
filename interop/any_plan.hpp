#pragma once

#include <crossfft/crossfft.hpp>

#include "interop/errors.hpp"

namespace crossfft::interop {

using Index = std::int64_t;
using detail::Element;
using detail::Parts;
using detail::Scalar;

/// Of one element of an array; a split type has two such arrays.
constexpr std::size_t bytes_of(Element element) {
  const std::size_t number =
      element.scalar == Scalar::f64 ? 8 : (element.scalar == Scalar::f32 ? 4 : 2);
  return element.parts == Parts::interleaved ? 2 * number : number;
}

/// A plan whose types are known only at run time.
class AnyPlan : public detail::PlanHandle {
 public:
  AnyPlan() = default;
  AnyPlan(Element in, Element out, const Transform& transform, const Options& options)
      : PlanHandle(in, out, detail::record(transform), detail::record(options)) {}

  using PlanHandle::run;
  using PlanHandle::start;

  AnyPlan inverse() const { return AnyPlan(inverted()); }

 private:
  explicit AnyPlan(PlanHandle handle) : PlanHandle(std::move(handle)) {}
};

/// `cf::decide` for such a plan.
inline Decision decide(Element in, Element out, const Transform& transform, const Options& options,
                       const detail::MachineRecord* machine = nullptr) {
  return *detail::decide(in, out, detail::record(transform), detail::record(options), machine);
}

}  // namespace crossfft::interop
