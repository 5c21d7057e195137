#pragma once

#include <crossfft/crossfft.hpp>
#include <string>

#include "core/problem/element.hpp"

namespace cf = crossfft;

namespace cli {

/// A packed transform, as the command line names one.
struct TransformSpec {
  std::string type = "c2c";
  std::string precision = "f32";
  cf::Transform transform{};

  cf::core::Element in() const { return element(type == "r2c"); }
  cf::core::Element out() const { return element(type == "c2r"); }

  cf::core::Element element(bool is_real) const {
    return {precision == "f32" ? cf::core::Scalar::f32 : cf::core::Scalar::f64,
            is_real ? cf::core::Parts::real : cf::core::Parts::interleaved};
  }
};

// The library checks all this too, but names its own fields. These checks name the flags, and call
// the array `name`.

/// Throws UsageError if --axes names one that `shape` lacks.
void check_axes_exist(const cf::Extents& shape, const cf::Extents& axes, const std::string& name);

/// Why no machine could transform the array along `axes`, which must exist; empty if one could.
std::string fault_in(const cf::Extents& shape, const cf::Extents& axes, const std::string& name);

/// Throws UsageError for a --shape and --axes that no machine could transform.
void check_usage(const TransformSpec& spec);

}  // namespace cli
