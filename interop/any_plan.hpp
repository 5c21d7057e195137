#pragma once

#include <crossfft/crossfft.hpp>

#include "core/problem/element.hpp"
#include "core/problem/records.hpp"

namespace crossfft::interop {

using core::bytes_of;
using core::Element;
using core::Index;
using core::Parts;
using core::refuse;
using core::Scalar;

/// A plan whose types are known only at run time.
class AnyPlan : public detail::PlanHandle {
 public:
  AnyPlan() = default;
  AnyPlan(Element in, Element out, const Transform& transform, const Options& options)
      : PlanHandle(in, out, detail::record(transform), detail::record(options)) {}
  explicit AnyPlan(PlanHandle handle) : PlanHandle(std::move(handle)) {}

  using PlanHandle::run;
  using PlanHandle::start;

  AnyPlan inverse() const { return AnyPlan(inverted()); }
};

/// `cf::decide` for such a plan.
inline Decision decide(Element in, Element out, const Transform& transform, const Options& options,
                       const detail::MachineRecord* machine = nullptr) {
  return *detail::decide(in, out, detail::record(transform), detail::record(options), machine);
}

}  // namespace crossfft::interop
