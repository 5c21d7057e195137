#pragma once

#include <crossfft/detail/export.hpp>
#include <crossfft/detail/records.hpp>
#include <crossfft/extents.hpp>
#include <crossfft/weights.hpp>
#include <memory>
#include <optional>

namespace crossfft {

/// `natural` is forward, except from complex to real.
enum class Direction { natural, forward, inverse };

/// NumPy's three, named for the direction that is scaled; `none` is unscaled both ways.
enum class Norm { backward, ortho, forward, none };

/// Real-to-real transforms, as `scipy.fft` defines and inverts them.
enum class Kind { none, dct1, dct2, dct3, dct4, dst1, dst2, dst3, dst4 };

/// What to compute, and where each element lies.
struct Transform {
  Extents shape{};  ///< the signal's extents, row-major; for real transforms the real side's
  Extents axes{};   ///< the axes transformed, negative from the end; empty: all
  Direction direction = Direction::natural;
  Norm norm = Norm::backward;
  Extents in_strides{};   ///< one per axis, in input elements; empty: packed
  Extents out_strides{};  ///< one per axis, in output elements; empty: packed
  bool in_place = false;  ///< both views start at one address; packed real rows are padded
  Kind kind = Kind::none;
  Extents in_shape{};     ///< the input's own extents, when it is to be zero-padded or cropped
  Weights in_weights{};   ///< multiply the input, such as a window
  Weights out_weights{};  ///< multiply the output
};

/// The arguments of `cufftPlanMany` and `fftw_plan_many_dft`.
struct Many {
  Extents n{};
  Extents inembed{};
  Count istride = 1;
  std::optional<Count> idist{};  ///< default: one whole `inembed` array
  Extents onembed{};
  Count ostride = 1;
  std::optional<Count> odist{};  ///< default: one whole `onembed` array
  Count batch = 1;
  Direction direction = Direction::natural;
  bool in_place = false;
};

namespace detail {

inline TransformRecord record(const Transform& t) {
  return {sizeof(TransformRecord), record(t.shape),  record(t.axes),
          code(t.direction),       code(t.norm),     record(t.in_strides),
          record(t.out_strides),   code(t.in_place), code(t.kind),
          record(t.in_shape),      &t.in_weights,    &t.out_weights};
}

inline ManySideRecord record(const Extents& embed, Count stride, std::optional<Count> distance) {
  return {record(embed), stride, code(distance.has_value()), distance.value_or(0)};
}

// Results stay the library's and callers copy the fields they know, so they too can grow.
CROSSFFT_API std::shared_ptr<const Transform> from_many(const ManyRecord& many);

}  // namespace detail

/// The unscaled transform of that advanced layout. Its first axis is the batch.
inline Transform from_many(const Many& many) {
  return *detail::from_many({sizeof(detail::ManyRecord), detail::record(many.n),
                             detail::record(many.inembed, many.istride, many.idist),
                             detail::record(many.onembed, many.ostride, many.odist), many.batch,
                             detail::code(many.direction), detail::code(many.in_place)});
}

}  // namespace crossfft
