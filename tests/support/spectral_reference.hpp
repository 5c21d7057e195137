// What scipy.signal defines, by direct sums in long double and with nothing of the library's.
#pragma once

#include <crossfft/spectral.hpp>

#include "tests/support/reference.hpp"

namespace testing {

/// One channel's segments, each with all its bins and scaled as `scipy.signal.stft` scales them.
std::vector<Values> direct_stft(const Values& x, const std::vector<double>& window,
                                const crossfft::StftSettings& settings);

/// `scipy.signal.istft` of such segments; with `samples`, as many of those as the segments reach.
Values direct_istft(const std::vector<Values>& segments, const std::vector<double>& window,
                    const crossfft::StftSettings& settings, Index samples = 0);

/// What a plan gives for one segment's bins.
Values shown(const Values& bins, bool one_sided, crossfft::Output output,
             crossfft::Scaling scaling = crossfft::Scaling::density);

/// `scipy.signal.csd` of two channels' segments, which for one channel is its `welch`.
Values direct_csd(const std::vector<Values>& x, const std::vector<Values>& y, bool one_sided,
                  crossfft::Scaling scaling, crossfft::Average average = crossfft::Average::mean);

/// The part of a signal from `lowest` to `highest` cycles, at `length` points. Those above 0
/// are multiplied by `above`. Half the rate counts half if it is doubled so, or is taken twice.
Values direct_band(const Values& x, Index lowest, Index highest, Index length, int above = 1);

/// Of two arrays of one rank, up to 3.
Array direct_convolution(const Array& x, const Array& kernel, crossfft::Mode mode, bool correlate);

/// The largest difference over the largest expected value. Infinite if the sizes differ.
double relative_error(const Values& found, const Values& expected);

}  // namespace testing
