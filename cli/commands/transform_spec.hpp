#pragma once

#include <crossfft/crossfft.hpp>
#include <string>

#include "cli/usage_error.hpp"
#include "core/problem/element.hpp"
#include "interop/any_plan.hpp"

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

/// The numbers in an element.
constexpr std::size_t width_of(cf::core::Element element) {
  return element.parts == cf::core::Parts::real ? 1 : 2;
}

/// Throws UsageError for a shape or axes that no machine could transform.
inline void check_usage(const TransformSpec& spec) try {
  cf::interop::decide(spec.in(), spec.out(), spec.transform, {.policy = cf::Policy::cpu()});
} catch (const cf::Error& error) {
  throw UsageError(error.what());
}

}  // namespace cli
