// Each spectral operation, as a description from which a plan is made.
#pragma once

#include <crossfft/convolver.hpp>

#include "spectral/segments.hpp"

namespace crossfft::spectral {

core::Description describe_welch(Element in, Scalar results, const Arrays& arrays,
                                 Segments segments);

/// Runs a Welch plan whose results are doubles, and adds its results times `weight` to `sums`.
/// Returns how it ran.
const Decision& add_power(const detail::PlanState& plan, const detail::RawView& samples,
                          double weight, std::vector<double>& sums);

/// Refuses an `output` that contradicts the type of the results.
void check_output(const Segments& segments, Element out);
core::Description describe_stft(Element in, Element out, const Arrays& arrays,
                                const Segments& segments);

/// Refuses settings whose segments do not determine the signal.
void check_invertible(const Segments& segments);

/// Which samples an inverse gives, counted from the start of its first segment.
struct Joined {
  Index segments, first;
};
/// By default, those of a forward transform's signal.
core::Description describe_inverse_stft(Element out, Arrays arrays, const Segments& segments,
                                        std::optional<Joined> joined = {});

/// Those of its `samples` that the windows of all their segments leave out.
Dims lost_samples_of(const Segments& segments, Joined joined, Index samples);
Dims lost_samples_of(const Computation& inverse_stft);

/// A caller's kernel, checked. For a correlation it is reversed and conjugated.
struct Taps {
  Element element;
  Dims shape;
  Index kernels;               ///< of that shape: one, or one for each channel
  std::vector<double> values;  ///< a complex tap has two
  Mode mode;
};

Taps read_taps(Element element, const detail::KernelRecord& given, const Dims& signal_shape);

/// The stretch of a full convolution that a mode keeps, along one axis.
struct Kept {
  Index first, count;
};
Kept kept_by(Mode mode, Index samples, Index taps);

core::Description describe_convolver(Element in, const Arrays& arrays, const Taps& taps);

}  // namespace crossfft::spectral
