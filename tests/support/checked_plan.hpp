// One transform of any type, run between guard bytes.
#pragma once

#include "tests/support/reference.hpp"
#include "tests/support/targets.hpp"

namespace testing {

using cf::detail::Element;
using cf::detail::Parts;
using cf::detail::Scalar;

struct Case {
  Element in, out;
  cf::Transform transform;
  Target target;
  Index in_offset = 0;  ///< numbers past an aligned address
  Index out_offset = 0;
  bool may_overwrite_input = false;
  bool on_stream = false;
  Index device_memory_limit = 0;
  std::optional<cf::Policy> policy{};  ///< must then choose the target's route by itself
  bool asserts_route = true;
  cf::Effort effort = cf::Effort::quick;

  cf::core::Problem problem() const;
  cf::Options options() const;
  std::string text() const;
  double epsilon() const;
  /// What its reference needs.
  Digits digits() const { return out.scalar == Scalar::f32 ? Digits::of_double : Digits::all; }
};

template <class In, class Out = In>
Case case_of(const cf::Transform& transform, const Target& target) {
  return {cf::detail::element_of<In>, cf::detail::element_of<Out>, transform, target};
}

/// A case, planned.
class CheckedPlan : public cf::detail::PlanHandle {
 public:
  explicit CheckedPlan(const Case& c);
  /// Another kind of plan, with the case's types and layouts.
  CheckedPlan(Case c, PlanHandle made) : PlanHandle(std::move(made)), case_(std::move(c)) {}

  /// Runs it on a row-major input. Checks the route, and that only the output was written.
  Array compute(const Values& input) const;

  /// Checks seeded noise against the reference, and returns the error.
  double verify(std::uint64_t seed = 1) const;

  Values noise(std::uint64_t seed) const;

  /// Checks the result for `input` within the promised bound, or `tolerance` if that is more.
  void expect(const Values& input, const Values& expected, double tolerance = 0) const;

 private:
  Case case_;
};

/// Calls `test(real, complex, target)` in both precisions on every target.
void everywhere(const std::function<void(Element, Element, const Target&)>& test);

}  // namespace testing
