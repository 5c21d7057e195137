#pragma once

#include <crossfft/crossfft.hpp>
#include <string>

#include "cli/usage_error.hpp"

namespace cf = crossfft;

namespace cli {

/// A packed transform, as the command line names one.
struct TransformSpec {
  std::string type = "c2c";
  std::string precision = "f32";
  cf::Transform transform{};

  /// Calls `visit(In{}, Out{})` with the plan's types.
  template <class Visit>
  auto with_types(Visit visit) const {
    const auto in_precision = [&]<class T>(T real) {
      const std::complex<T> complex;
      if (type == "r2c") return visit(real, complex);
      return type == "c2r" ? visit(complex, real) : visit(complex, complex);
    };
    return precision == "f32" ? in_precision(0.0F) : in_precision(0.0);
  }
};

/// Throws UsageError for a shape or axes that no machine could transform.
inline void check_usage(const TransformSpec& spec) try {
  spec.with_types([&]<class In, class Out>(In /*in*/, Out /*out*/) {
    cf::decide<In, Out>(spec.transform, {.policy = cf::Policy::cpu()}, {});
  });
} catch (const cf::Error& error) {
  throw UsageError(error.what());
}

}  // namespace cli
