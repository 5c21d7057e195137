#include "tests/support/reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

namespace testing {
namespace {

using crossfft::Kind;
using crossfft::Norm;

constexpr Index longest_direct = 64;
constexpr long double sqrt2 = std::numbers::sqrt2_v<long double>;

Exact root(Index k, Index n) {
  return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * static_cast<long double>(k % n) /
                              static_cast<long double>(n));
}

/// The last few tables are kept, since every row of an array asks for the same ones.
const Values& roots(Index n) {
  thread_local std::vector<Values> kept;
  for (const Values& table : kept) {
    if (std::ssize(table) == n) return table;
  }
  if (kept.size() >= 8) kept.clear();
  Values& table = kept.emplace_back(n);
  for (Index k = 0; k < n; ++k) table[k] = root(k, n);
  return table;
}

Exact times(Exact a, Exact b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

Values power_of_two_dft(Values x) {
  const Index n = std::ssize(x);
  const Values& w = roots(n);
  Values y(n);
  for (Index stride = 1; stride < n; stride *= 2) {
    for (Index i = 0; i < n / 2; ++i) {
      const Index block = i & -stride;
      y[i + block] = x[i] + x[i + n / 2];
      y[i + block + stride] = times(x[i] - x[i + n / 2], w[block]);
    }
    x.swap(y);
  }
  return x;
}

Values conjugated(Values x) {
  for (Exact& value : x) value = std::conj(value);
  return x;
}

Values dft(const Values& x, bool inverse) {
  if (inverse) return conjugated(dft(conjugated(x), false));
  return std::ssize(x) <= longest_direct ? direct_dft(x) : fast_dft(x);
}

/// Each kind sums 2 w[j] x[j] cos or sin of pi (2j + a)(2k + b) / (4 * period).
Values trigonometric(Values x, Kind kind, bool orthogonal) {
  const Index n = std::ssize(x);
  const bool sine = kind >= Kind::dst1;
  const int type = (static_cast<int>(kind) - 1) % 4 + 1;
  const Index whole = sine ? 2 : 0;
  const Index a = type == 2 || type == 4 ? 1 : whole;
  const Index b = type >= 3 ? 1 : whole;
  const Index turn = 8 * (type != 1 ? n : (sine ? n + 1 : n - 1));

  // Points on an axis of symmetry count once, and Norm::ortho weighs them in between.
  const auto on_axis = [&](Index j, Index shift) { return (2 * j + shift) % (turn / 4) == 0; };
  for (Index j = 0; j < n; ++j) x[j] *= on_axis(j, a) ? (orthogonal ? sqrt2 : 1) : 2;
  Values y(n);
  if (n <= longest_direct) {
    const Values& w = roots(turn);
    for (Index k = 0; k < n; ++k) {
      for (Index j = 0; j < n; ++j) y[k] += x[j].real() * w[(2 * j + a) * (2 * k + b) % turn];
    }
  } else {
    Values padded(turn / 4);
    for (Index j = 0; j < n; ++j) padded[j] = x[j] * root(2 * j * b, turn);
    padded = fast_dft(padded);
    for (Index k = 0; k < n; ++k) y[k] = times(padded[k], root(a * (2 * k + b), turn));
  }
  for (Index k = 0; k < n; ++k) {
    y[k] = (sine ? -y[k].imag() : y[k].real()) / (orthogonal && on_axis(k, b) ? sqrt2 : 1);
  }
  return y;
}

Kind inverse_of(Kind kind) {
  const int type = (static_cast<int>(kind) - 1) % 4 + 1;
  return static_cast<Kind>(static_cast<int>(kind) + (type == 2 ? 1 : 0) - (type == 3 ? 1 : 0));
}

Values real_inverse(Values bins, Index n) {
  bins.resize(n);
  for (Index k = n / 2 + 1; k < n; ++k) bins[k] = std::conj(bins[n - k]);
  bins = dft(bins, true);
  for (Exact& value : bins) value = value.real();
  return bins;
}

Index product(const std::vector<Index>& shape, Index first, Index last) {
  return std::accumulate(shape.begin() + first, shape.begin() + last, Index{1},
                         std::multiplies<>());
}

/// Replaces each line along `axis`, padded or cropped to `read`, by the first `written` of `apply`.
Array along(const Array& from, Index axis, Index read, Index written,
            const std::function<Values(const Values&)>& apply) {
  const Index outer = product(from.shape, 0, axis);
  const Index inner = product(from.shape, axis + 1, std::ssize(from.shape));
  Array to{from.shape, Values(outer * written * inner)};
  to.shape[axis] = written;
  for (Index line = 0; line < outer * inner; ++line) {
    Values values(read);
    for (Index j = 0; j < std::min(read, from.shape[axis]); ++j) {
      values[j] = from.values[(line / inner * from.shape[axis] + j) * inner + line % inner];
    }
    values = apply(values);
    for (Index k = 0; k < written; ++k) {
      to.values[(line / inner * written + k) * inner + line % inner] = values[k];
    }
  }
  return to;
}

/// Counted from the front.
std::vector<Index> axes_of(const crossfft::Transform& transform) {
  std::vector<Index> axes = transform.axes;
  if (axes.empty()) {
    axes.resize(transform.shape.size());
    std::iota(axes.begin(), axes.end(), 0);
  }
  for (Index& axis : axes) axis += axis < 0 ? std::ssize(transform.shape) : 0;
  return axes;
}

}  // namespace

Values direct_dft(const Values& x) {
  const Index n = std::ssize(x);
  const Values& w = roots(n);
  Values y(n);
  for (Index k = 0; k < n; ++k) {
    for (Index j = 0, turn = 0; j < n; ++j, turn = turn + k < n ? turn + k : turn + k - n) {
      y[k] += times(x[j], w[turn]);
    }
  }
  return y;
}

Values fast_dft(const Values& x) {
  if (std::has_single_bit(x.size())) return power_of_two_dft(x);
  const Index n = std::ssize(x);
  const auto size = static_cast<Index>(std::bit_ceil(2 * x.size()));
  const Values chirp = roots(2 * n);
  Values signal(size);
  Values filter(size);
  for (Index j = 0; j < n; ++j) {
    signal[j] = times(x[j], chirp[j * j % (2 * n)]);
    filter[j] = filter[(size - j) % size] = std::conj(chirp[j * j % (2 * n)]);
  }
  signal = power_of_two_dft(signal);
  filter = power_of_two_dft(filter);
  for (Index k = 0; k < size; ++k) {
    signal[k] = std::conj(times(signal[k], filter[k])) / static_cast<long double>(size);
  }
  signal = power_of_two_dft(signal);
  signal.resize(n);
  for (Index k = 0; k < n; ++k) signal[k] = times(std::conj(signal[k]), chirp[k * k % (2 * n)]);
  return signal;
}

Array reference(const crossfft::Transform& t, bool real_input, bool real_output, Array input) {
  const bool to_real = real_output && !real_input;
  const bool inverse = to_real || t.direction == crossfft::Direction::inverse;
  const std::vector<Index> axes = axes_of(t);
  long double length = 1;
  for (const Index axis : axes) {
    const Index n = t.shape[axis];
    const Index bins = axis == axes.back() && real_input != real_output ? n / 2 + 1 : n;
    input = along(input, axis, to_real ? bins : n, to_real ? n : bins, [&](const Values& line) {
      if (t.kind != Kind::none) {
        return trigonometric(line, inverse ? inverse_of(t.kind) : t.kind, t.norm == Norm::ortho);
      }
      return to_real && axis == axes.back() ? real_inverse(line, n) : dft(line, inverse);
    });
    const Index period = n + (t.kind == Kind::dst1 ? 1 : 0) - (t.kind == Kind::dct1 ? 1 : 0);
    length *= static_cast<long double>(t.kind == Kind::none ? n : 2 * period);
  }
  const bool divides = t.norm == (inverse ? Norm::backward : Norm::forward);
  const long double divisor = t.norm == Norm::ortho ? std::sqrt(length) : (divides ? length : 1);
  for (Exact& value : input.values) value /= divisor;
  return input;
}

double worst_error(const crossfft::Transform& transform, const Array& found,
                   const Array& expected) {
  if (found.shape != expected.shape) return NAN;
  Array sums{expected.shape, {}};  // squared error and squared value, as one number's two parts
  for (std::size_t i = 0; i < expected.values.size(); ++i) {
    sums.values.emplace_back(std::norm(found.values[i] - expected.values[i]),
                             std::norm(expected.values[i]));
  }
  for (const Index axis : axes_of(transform)) {
    sums = along(sums, axis, sums.shape[axis], 1, [](const Values& line) {
      return Values{std::accumulate(line.begin(), line.end(), Exact{})};
    });
  }
  double worst = 0;
  for (const Exact sum : sums.values) {
    if (std::isnan(sum.real())) return NAN;
    if (sum.real() > 0) {
      worst = std::max(worst, static_cast<double>(std::sqrt(sum.real() / sum.imag())));
    }
  }
  return worst;
}

double error_bound(const crossfft::Transform& transform, double epsilon) {
  double levels = 0;
  for (const Index axis : axes_of(transform)) {
    levels += std::log2(static_cast<double>(transform.shape[axis]));
  }
  return 4 * epsilon * std::max(levels, 1.0);
}

}  // namespace testing
