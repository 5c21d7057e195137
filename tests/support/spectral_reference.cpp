#include "tests/support/spectral_reference.hpp"

#include <algorithm>
#include <numeric>

namespace testing {
namespace {

namespace cf = crossfft;

long double gain_of(const std::vector<double>& window, const cf::StftSettings& settings) {
  if (settings.scaling == cf::Scaling::none) return 1;
  if (settings.scaling == cf::Scaling::spectrum) {
    return std::accumulate(window.begin(), window.end(), 0.0L);
  }
  return std::sqrt(settings.sample_rate *
                   std::inner_product(window.begin(), window.end(), window.begin(), 0.0L));
}

Index hop_of(Index length, const cf::StftSettings& settings) {
  return settings.hop > 0 ? Index{settings.hop} : length - settings.overlap.value_or(length / 2);
}

Values spectrum_of(const Values& x) { return x.size() <= 64 ? direct_dft(x) : fast_dft(x); }

void remove_trend(Values& segment, cf::Detrend detrend) {
  if (detrend == cf::Detrend::none) return;
  const auto count = static_cast<long double>(segment.size());
  const Exact mean = std::accumulate(segment.begin(), segment.end(), Exact{}) / count;
  Exact moment;
  long double spread = 0;
  const auto time = [&](std::size_t j) { return static_cast<long double>(j) - (count - 1) / 2; };
  for (std::size_t j = 0; j < segment.size(); ++j) {
    moment += segment[j] * time(j);
    spread += time(j) * time(j);
  }
  const Exact slope = detrend == cf::Detrend::linear ? moment / spread : 0;
  for (std::size_t j = 0; j < segment.size(); ++j) segment[j] -= mean + slope * time(j);
}

long double averaged(std::vector<long double> values, cf::Average average) {
  const std::size_t count = values.size();
  if (average == cf::Average::mean) {
    return std::accumulate(values.begin(), values.end(), 0.0L) / static_cast<long double>(count);
  }
  std::ranges::sort(values);
  if (average == cf::Average::max) return values.back();
  long double bias = 0;
  for (std::size_t i = 1; i <= count - (count + 1) % 2; ++i) {
    bias += (i % 2 == 1 ? 1 : -1) / static_cast<long double>(i);
  }
  return (values[count / 2] + values[(count - 1) / 2]) / 2 / bias;
}

int weight_of(std::size_t bin, std::size_t points, bool one_sided, cf::Scaling scaling) {
  return one_sided && scaling != cf::Scaling::none && bin > 0 && 2 * bin != points ? 2 : 1;
}

}  // namespace

std::vector<Values> direct_stft(const Values& x, const std::vector<double>& window,
                                const cf::StftSettings& settings) {
  const Index length = std::ssize(window);
  const Index hop = hop_of(length, settings);
  Values padded = x;
  if (settings.edges != cf::Edges::none) {
    const Index margin = length / 2;
    padded.insert(padded.begin(), margin, 0);
    padded.insert(padded.end(), margin, 0);
    for (Index j = 1; j <= margin && settings.edges == cf::Edges::reflect; ++j) {
      padded[margin - j] = x[j];
      padded[margin + x.size() - 1 + j] = x[x.size() - 1 - j];
    }
    while (!settings.whole_segments && (std::ssize(padded) - length) % hop != 0) {
      padded.emplace_back();
    }
  }
  const long double gain = gain_of(window, settings);
  std::vector<Values> segments;
  for (Index start = 0; start + length <= std::ssize(padded); start += hop) {
    Values segment(padded.begin() + start, padded.begin() + start + length);
    remove_trend(segment, settings.detrend);
    for (Index j = 0; j < length; ++j) segment[j] *= window[j] / gain;
    segment.resize(std::max<Index>(length, settings.fft_length));
    segments.push_back(spectrum_of(segment));
  }
  return segments;
}

Values direct_istft(const std::vector<Values>& segments, const std::vector<double>& window,
                    const cf::StftSettings& settings, Index samples) {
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
  const Index margin = settings.edges == cf::Edges::none ? 0 : length / 2;
  if (samples > 0) {
    return {sums.begin() + margin, sums.begin() + std::min(margin + samples, std::ssize(sums))};
  }
  return {sums.begin() + margin, sums.end() - margin};
}

Values shown(const Values& bins, bool one_sided, cf::Output output, cf::Scaling scaling) {
  Values result(bins.begin(),
                bins.begin() + (one_sided ? std::ssize(bins) / 2 + 1 : std::ssize(bins)));
  for (std::size_t k = 0; k < result.size() && output != cf::Output::complex; ++k) {
    const long double power = std::norm(bins[k]) * weight_of(k, bins.size(), one_sided, scaling);
    result[k] = output == cf::Output::magnitude ? std::abs(bins[k]) : power;
  }
  return result;
}

Values direct_csd(const std::vector<Values>& x, const std::vector<Values>& y, bool one_sided,
                  cf::Scaling scaling, cf::Average average) {
  const std::size_t points = x.front().size();
  Values result(one_sided ? points / 2 + 1 : points);
  for (std::size_t k = 0; k < result.size(); ++k) {
    std::vector<long double> re;
    std::vector<long double> im;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Exact product = std::conj(x[i][k]) * y[i][k];
      re.push_back(product.real());
      im.push_back(product.imag());
    }
    result[k] = Exact(averaged(re, average), averaged(im, average)) *
                static_cast<long double>(weight_of(k, points, one_sided, scaling));
  }
  return result;
}

Values direct_band(const Values& x, Index lowest, Index highest, Index length, int above) {
  const Index samples = std::ssize(x);
  const Values bins = spectrum_of(x);
  Values backwards(length);
  for (Index f = lowest; f <= highest; ++f) {
    const bool is_shared = above > 1 || highest - lowest == samples;
    const long double weight =
        (2 * std::abs(f) == samples && is_shared ? 0.5L : 1) * (f > 0 ? above : 1);
    backwards[(length - f) % length] += bins[(samples + f) % samples] * (weight / samples);
  }
  return spectrum_of(backwards);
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
