// Each spectral operation, as a description from which a plan is made.
#pragma once

#include <crossfft/spectral.hpp>

#include "spectral/arrays.hpp"
#include "spectral/segments.hpp"

namespace crossfft::spectral {

/// What Welch's method makes of one signal, or of two.
enum class Quantity {
  power,
  csd,
  coherence,
  h1,
  h2,
  terms  ///< the means of all of `core::Products`, one row after another
};

Quantity quantity_of(detail::Relation relation);
core::Totals::Form form_of(Quantity quantity);

/// Refuses an average that the quantity does not have.
void check_average(Quantity quantity, Average average);

core::Description describe_welch(Quantity quantity, Element in, Scalar results,
                                 const Arrays& arrays, Segments segments);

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
/// By default, those of a forward transform's signal. Who gives `joined` checks the settings too.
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

/// Each kernel's, padded to `lengths` and scaled for the way back. It is computed on the CPU and in
/// double precision, whichever backend is to use it.
core::TablePtr spectra_of(const Taps& taps, const Dims& lengths);

/// The stretch of a full convolution that a mode keeps, along one axis.
struct Kept {
  Index first, count;
};
Kept kept_by(Mode mode, Index samples, Index taps);

core::Description describe_convolver(Element in, const Arrays& arrays, const Taps& taps);

EnvelopeSettings read_band(const detail::BandRecord& given);

/// The analytic signal, or for real results its magnitude.
core::Description describe_analytic(Element in, Element out, const Arrays& arrays,
                                    const EnvelopeSettings& settings);

core::Description describe_resampler(Element in, const Arrays& arrays, Index length);

}  // namespace crossfft::spectral
