// Which code runs each fused kernel. A body says how many registers a thread may have.
#pragma once

#include "backends/cuda/fused/convolution.hpp"
#include "backends/cuda/fused/scaled_rows.hpp"
#include "backends/cuda/fused/spectra.hpp"

namespace crossfft::cuda {

template <class Use>
void with_body(const Spectrogram& kernel, const Use& use) {
  use(SpectrogramBody{}, kernel);
}

template <class Use>
void with_body(const PartialPowers& kernel, const Use& use) {
  use(PartialPowersBody{}, kernel);
}

template <class Use>
void with_body(const AddParts& kernel, const Use& use) {
  use(AddPartsBody{}, kernel);
}

template <class Use>
void with_body(const Convolution& kernel, const Use& use) {
  if (kernel.rows.thread_points == Convolution::few_points) {
    return use(ConvolutionBody<Convolution::few_points>{}, kernel);
  }
  use(ConvolutionBody<most_thread_points>{}, kernel);
}

template <class Use>
void with_body(const ScaledRows& kernel, const Use& use) {
  const auto in_precision = [&]<class T>(T /*zero*/) {
    if (kernel.rows.thread_points == 1) return use(RealPairsBody<T>{}, kernel);
    if (kernel.rows.thread_points == ScaledRows::few_points) {
      return use(ScaledRowsBody<T, ScaledRows::few_points>{}, kernel);
    }
    use(ScaledRowsBody<T, most_thread_points>{}, kernel);
  };
  kernel.precision == core::Scalar::f32 ? in_precision(0.F) : in_precision(0.0);
}

/// Calls `use(body, kernel)`.
template <class Use>
void with_body(const Launch& launch, const Use& use) {
  std::visit([&](const auto& kernel) { with_body(kernel, use); }, launch.kernel);
}

}  // namespace crossfft::cuda
