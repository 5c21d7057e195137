// Carries the settings of spectral plans and streams from C into C++. Null means the defaults.
#pragma once

#include <crossfft/spectral.hpp>

#include "interop/c/boundary.hpp"

namespace crossfft::interop::c {

detail::SamplesRecord arrays_from(const crossfft_samples* given);
Window window_from(const crossfft_window& given);
WelchSettings settings_from(const crossfft_welch_settings* given);
StftSettings settings_from(const crossfft_stft_settings* given);
EnvelopeSettings settings_from(const crossfft_envelope_settings* given);
detail::KernelRecord kernel_from(const crossfft_view& taps,
                                 const crossfft_convolver_settings* given);
detail::Relation relation_from(crossfft_relation relation);

/// An output's type, which has the precision of the samples `in`.
Element result_from(crossfft_type out, Element in);
/// That of an inverse STFT.
Element restored_samples_from(crossfft_type out);
/// That of a convolution, and of its kernel.
Element convolved_from(crossfft_type out, Element in);

}  // namespace crossfft::interop::c
