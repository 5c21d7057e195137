#include "tests/support/spectral_reference.hpp"

#include <numeric>

namespace testing {
namespace {

namespace cf = crossfft;

long double gain_of(const std::vector<double>& window, const cf::StftSettings& settings) {
  if (settings.scaling == cf::Scaling::spectrum) {
    return std::accumulate(window.begin(), window.end(), 0.0L);
  }
  return std::sqrt(settings.sample_rate *
                   std::inner_product(window.begin(), window.end(), window.begin(), 0.0L));
}

Index hop_of(Index length, const cf::StftSettings& settings) {
  return length - settings.overlap.value_or(length / 2);
}

}  // namespace

std::vector<Values> direct_stft(const Values& x, const std::vector<double>& window,
                                const cf::StftSettings& settings) {
  const Index length = std::ssize(window);
  const Index hop = hop_of(length, settings);
  Values padded = x;
  if (settings.edges == cf::Edges::zeros) {
    padded.insert(padded.begin(), length / 2, 0);
    padded.insert(padded.end(), length / 2, 0);
    while ((std::ssize(padded) - length) % hop != 0) padded.emplace_back();
  }
  const long double gain = gain_of(window, settings);
  std::vector<Values> segments;
  for (Index start = 0; start + length <= std::ssize(padded); start += hop) {
    Values segment(padded.begin() + start, padded.begin() + start + length);
    const Exact sum = std::accumulate(segment.begin(), segment.end(), Exact{});
    const Exact mean =
        settings.detrend == cf::Detrend::constant ? sum / static_cast<long double>(length) : 0;
    for (Index j = 0; j < length; ++j) segment[j] = (segment[j] - mean) * (window[j] / gain);
    segment.resize(std::max<Index>(length, settings.fft_length));
    segments.push_back(segment.size() <= 64 ? direct_dft(segment) : fast_dft(segment));
  }
  return segments;
}

Values direct_istft(const std::vector<Values>& segments, const std::vector<double>& window,
                    const cf::StftSettings& settings) {
  const Index length = std::ssize(window);
  const Index hop = hop_of(length, settings);
  const long double gain = gain_of(window, settings);
  Values sums((std::ssize(segments) - 1) * hop + length);
  std::vector<long double> weights(sums.size());
  for (Index i = 0; i < std::ssize(segments); ++i) {
    const Values backwards = direct_dft(segments[i]);
    const Index points = std::ssize(backwards);
    for (Index j = 0; j < length; ++j) {
      sums[i * hop + j] += backwards[(points - j) % points] * (gain * window[j] / points);
      weights[i * hop + j] += window[j] * window[j];
    }
  }
  for (std::size_t j = 0; j < sums.size(); ++j) sums[j] /= weights[j] > 1e-10 ? weights[j] : 1;
  const Index margin = settings.edges == cf::Edges::zeros ? length / 2 : 0;
  return {sums.begin() + margin, sums.end() - margin};
}

Values shown(const Values& bins, bool one_sided, cf::Output output) {
  Values result(bins.begin(),
                bins.begin() + (one_sided ? std::ssize(bins) / 2 + 1 : std::ssize(bins)));
  for (std::size_t k = 0; k < result.size() && output != cf::Output::complex; ++k) {
    const long double power =
        std::norm(bins[k]) * (one_sided && k > 0 && 2 * k != bins.size() ? 2 : 1);
    result[k] = output == cf::Output::magnitude ? std::abs(bins[k]) : power;
  }
  return result;
}

Array direct_convolution(const Array& x, const Array& kernel, cf::Mode mode, bool correlate) {
  Array result;
  std::array<Index, 2> first{};
  for (const std::size_t axis : {0, 1}) {
    const Index full = x.shape[axis] + kernel.shape[axis] - 1;
    const Index valid = std::abs(x.shape[axis] - kernel.shape[axis]) + 1;
    result.shape.push_back(
        mode == cf::Mode::full ? full : (mode == cf::Mode::same ? x.shape[axis] : valid));
    first[axis] = (full - result.shape[axis]) / 2;
  }
  result.values.resize(result.shape[0] * result.shape[1]);
  const Index taps = std::ssize(kernel.values);
  for (Index tap = 0; tap < taps; ++tap) {
    const Exact weight = correlate ? std::conj(kernel.values[taps - 1 - tap]) : kernel.values[tap];
    for (Index j = 0; j < std::ssize(x.values); ++j) {
      const Index row = j / x.shape[1] + tap / kernel.shape[1] - first[0];
      const Index column = j % x.shape[1] + tap % kernel.shape[1] - first[1];
      if (row < 0 || row >= result.shape[0] || column < 0 || column >= result.shape[1]) continue;
      result.values[row * result.shape[1] + column] += weight * x.values[j];
    }
  }
  return result;
}

double relative_error(const Values& found, const Values& expected) {
  constexpr double wrong = std::numeric_limits<double>::infinity();
  if (found.size() != expected.size()) return wrong;
  long double worst = 0;
  long double largest = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (std::isnan(std::norm(found[i]))) return wrong;
    worst = std::max(worst, std::norm(found[i] - expected[i]));
    largest = std::max(largest, std::norm(expected[i]));
  }
  return static_cast<double>(std::sqrt(worst / largest));
}

}  // namespace testing
