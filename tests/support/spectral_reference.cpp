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
  // As three axes, of which the first may have one point.
  using Triple = std::array<Index, 3>;
  Triple size{1, 1, 1};
  Triple reach = size;
  Triple kept = size;
  Triple first{};
  for (std::size_t axis = 0; axis < x.shape.size(); ++axis) {
    const std::size_t i = axis + 3 - x.shape.size();
    size[i] = x.shape[axis];
    reach[i] = kernel.shape[axis];
    const Index full = size[i] + reach[i] - 1;
    const Index valid = std::abs(size[i] - reach[i]) + 1;
    kept[i] = mode == cf::Mode::full ? full : (mode == cf::Mode::same ? size[i] : valid);
    first[i] = (full - kept[i]) / 2;
    result.shape.push_back(kept[i]);
  }
  const auto position = [](Index j, const Triple& shape) {
    return Triple{j / shape[2] / shape[1], j / shape[2] % shape[1], j % shape[2]};
  };
  result.values.resize(kept[0] * kept[1] * kept[2]);
  const Index taps = std::ssize(kernel.values);
  for (Index tap = 0; tap < taps; ++tap) {
    const Exact weight = correlate ? std::conj(kernel.values[taps - 1 - tap]) : kernel.values[tap];
    const Triple delay = position(tap, reach);
    for (Index j = 0; j < std::ssize(x.values) && weight != Exact{}; ++j) {
      const Triple from = position(j, size);
      Index place = 0;
      for (std::size_t i = 0; i < 3 && place >= 0; ++i) {
        const Index along = from[i] + delay[i] - first[i];
        place = along >= 0 && along < kept[i] ? place * kept[i] + along : -1;
      }
      if (place >= 0) result.values[place] += weight * x.values[j];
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
