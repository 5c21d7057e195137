#include "cli/commands/transform_spec.hpp"

#include <algorithm>

#include "cli/usage_error.hpp"
#include "cli/wording.hpp"
#include "core/problem/validate.hpp"

namespace cli {

void check_axes_exist(const cf::Extents& shape, const cf::Extents& axes, const std::string& name) {
  for (const std::int64_t axis : axes) {
    if (axis >= -std::ssize(shape) && axis < std::ssize(shape)) continue;
    throw UsageError(text("--axes names axis ", axis, ", but ", name, " has ", shape.size(),
                          shape.size() == 1 ? " axis" : " axes, counted from 0"));
  }
}

std::string fault_in(const cf::Extents& shape, const cf::Extents& axes, const std::string& name) {
  constexpr std::int64_t most_axes = cf::core::max_rank;
  constexpr double most_elements = cf::core::max_elements;
  const std::int64_t rank = std::ssize(shape);
  if (rank < 1 || rank > most_axes) {
    return text(name, " has ", rank, " axes, but must have 1 to ", most_axes);
  }
  double elements = 1;
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    const auto mentions = std::count_if(axes.begin(), axes.end(), [&](std::int64_t named) {
      return named == axis || named == axis - rank;
    });
    if (mentions > 1) return text("--axes names axis ", axis, " twice; list each once");
    if (shape[axis] == 0 && (mentions == 1 || axes.empty())) {
      return text(name, " has length 0 on axis ", axis, ", but a transform needs at least 1 point");
    }
    elements *= static_cast<double>(std::max<std::int64_t>(shape[axis], 1));
  }
  return elements > most_elements ? name + " has more than the limit of 2^48 elements" : "";
}

void check_usage(const TransformSpec& spec) {
  const cf::Transform& transform = spec.transform;
  const std::string name = "--shape " + joined(transform.shape, "x");
  check_axes_exist(transform.shape, transform.axes, name);
  const std::string fault = fault_in(transform.shape, transform.axes, name);
  if (!fault.empty()) throw UsageError(fault);
}

}  // namespace cli
