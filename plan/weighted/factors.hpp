// A caller's weights and responses, as tables for the kernel that multiplies.
#pragma once

#include "core/problem/validate.hpp"
#include "core/table.hpp"

namespace crossfft::plan {

/// A caller's numbers, copied to the host in one precision.
class HostNumbers {
 public:
  HostNumbers(const detail::Numbers& given, core::Scalar precision);

  const detail::Numbers& numbers() const { return numbers_; }
  core::Index count() const { return Count(numbers_.view.count); }
  bool is_real() const { return numbers_.element.parts == core::Parts::real; }
  core::Data data() const { return {memory_.get()}; }

 private:
  core::HostMemory memory_;
  detail::Numbers numbers_;
};

/// One side of one transform, as its caller lays it out and as the steps do.
class FactorLayout {
 public:
  /// `given` is the caller's shape of that side, and `used` is what the transform has of it.
  FactorLayout(const core::Description& description, const core::Dims& given,
               const core::Dims& used);

  /// The caller's, less the batch axes.
  const Extents& shape() const { return shape_; }

  /// Such an array as packed `element`s in the steps' order, with zeros where it is padded.
  std::shared_ptr<core::Table> arrange(const detail::Numbers& values, core::Element element,
                                       double scale, const char* name) const;

  /// For the steps, slowest first.
  struct Axis {
    core::Index number;  ///< the caller's
    core::Index given, used;
    core::Index stride;  ///< in the caller's packed array
  };
  const std::vector<Axis>& axes() const { return axes_; }

 private:
  Extents shape_;
  std::vector<Axis> axes_;
};

/// What multiplies each transform of a packed batch.
struct Factors {
  /// Gives each scalar a factor of its own, if they are one row of reals. Returns whether so.
  bool make_window();

  core::Multiply one;  ///< for one transform, without its tables
  core::TablePtr factors, row_factors;
};

/// Of the side that has `element`s, and times `scale`. `name` is the caller's field.
Factors factors_of(const Weights& weights, const core::Dims& listed_axes,
                   const FactorLayout& layout, core::Element element, double scale,
                   const char* name);

}  // namespace crossfft::plan
