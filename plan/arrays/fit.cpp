// The transform for a caller's own arrays.
#include <crossfft/plan.hpp>

#include "core/problem/records.hpp"
#include "core/problem/validate.hpp"
#include "plan/arrays/given.hpp"
#include "plan/plan_state.hpp"
#include "plan/weighted/describe.hpp"

namespace crossfft::detail {
namespace {

/// The array's strides for a side of that shape. A flat range is packed.
Extents fitted_strides(const plan::GivenArray& array, const Extents& shape, const char* name) {
  if (array.is_flat) return {};
  if (array.is_reversed()) {
    core::refuse(name, " has strides ", array.strides, ", but they must be 0 or more; pass a copy");
  }
  const auto strides = array.strides_as(shape);
  if (!strides) {
    core::refuse(name, " has shape ", array.shape, ", but this transform needs shape ", shape,
                 " there; resize it, or check the transform's axes");
  }
  return *strides;
}

/// `signal` is the real side of a real transform, and otherwise the input.
Extents signal_shape(const plan::GivenArray& signal, const plan::GivenArray& other, bool halves) {
  if (!signal.is_flat) return signal.shape;
  if (!halves && !other.is_flat) return other.shape;
  if (other.shape.size() == 1 && signal.data != nullptr) return signal.shape;
  core::refuse("bins of shape ", other.shape,
               " do not tell the real side's length; set the transform's shape, or pass a real "
               "array that has one");
}

}  // namespace

std::shared_ptr<const Transform> fit_transform(const ArrayRecord& in, const ArrayRecord& out,
                                               const TransformRecord& transform) {
  const plan::GivenArray from(in, "input"), to(out, "output");
  Transform t = core::read_transform(transform);
  if (!t.in_strides.empty() || !t.out_strides.empty() || !t.in_shape.empty()) {
    core::refuse("the arrays give in_strides, out_strides and in_shape; leave them out");
  }
  const bool halves = from.element.parts != to.element.parts;
  const bool to_real = halves && to.element.parts == Parts::real;
  if (t.shape.empty()) {
    t.shape = to_real ? signal_shape(to, from, halves) : signal_shape(from, to, halves);
  } else if (!from.is_flat && from.shape.size() == t.shape.size()) {
    t.in_shape = from.shape;
  }

  Extents bins = t.shape;
  if (halves && !bins.empty()) {
    bins = core::halved_shape({t.shape, core::resolve_axes(t.axes, t.shape.size())});
  }
  const Extents& needed = to_real ? bins : t.shape;
  if (t.in_shape == needed) t.in_shape.clear();
  t.in_strides = fitted_strides(from, t.in_shape.empty() ? needed : t.in_shape, "input");
  t.out_strides = fitted_strides(to, to_real ? t.shape : bins, "output");
  t.in_place = t.in_place || (from.data != nullptr && from.data == to.data);
  return std::make_shared<const Transform>(std::move(t));
}

PlanHandle plan_for_arrays(Element in, Element out, const ArrayRecord& from, const ArrayRecord& to,
                           const TransformRecord& transform, const OptionsRecord& options) {
  check_element(from, in, "input");
  check_element(to, out, "output");
  dispatch::Settings settings = dispatch::read_settings(options);
  core::Description d = plan::describe_plan(in, out, *fit_transform(from, to, transform),
                                            settings.may_overwrite_input);
  d.is_for_arrays = true;
  return PlanHandle(std::make_shared<const PlanState>(std::move(d), std::move(settings)));
}

}  // namespace crossfft::detail
