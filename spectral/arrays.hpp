// From the arrays of a spectral plan, as its caller describes them, to those of its operation.
#pragma once

#include <crossfft/detail/spectral_plan.hpp>

#include "spectral/framing.hpp"

namespace crossfft::spectral {

/// The arrays of a plan as its caller describes them.
struct Arrays {
  Dims shape, in_strides, out_strides;
};
Arrays read_arrays(const detail::SamplesRecord& given);

/// How many signals of `rank` axes the shape holds. Refuses empty signals.
Index channels_of(const Dims& shape, std::size_t rank);

/// The caller's shape with other extents after its batch axes.
Dims with_extents(const Dims& shape, std::size_t rank, const Dims& extents);

/// A plan's description, from its sides, which start with `batch_axes`, and the transforms at its
/// heart.
core::Description describe(core::Side in, core::Side out, std::size_t batch_axes,
                           const Problem& transforms,
                           std::shared_ptr<const FramedOperation> operation);

}  // namespace crossfft::spectral
