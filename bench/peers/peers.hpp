// Hand-written FFTW and cuFFT calls. They lie in a library of their own, which uses the system's
// FFTW whichever copy the program holds.
#pragma once

#include <functional>

#include "bench/support/job.hpp"

namespace bench {

using Runner = std::function<void()>;

/// With no `measuring_seconds` its plan is estimated.
Runner raw_fftw(const Job& job, int threads, double measuring_seconds, const void* in, void* out);

/// On device memory; it returns when the result is there.
Runner raw_cufft(const Job& job, const void* in, void* out);

/// cuFFT's call alone, which does not scale and may destroy its input.
Runner unscaled_cufft(const Job& job, void* in, void* out);

/// A forward job of floats, a kernel that multiplies by the scaled response, and the way back.
Runner cufft_filter(const Job& job, std::vector<std::complex<float>> response, void* in, void* out);

/// cudaMemcpy, cuFFT, cudaMemcpy.
Runner copying_cufft(const Job& job, const void* in, void* out);

/// Copies that many pinned bytes up and as many down, at once.
Runner both_ways(Index bytes, const void* in, void* out);

}  // namespace bench
