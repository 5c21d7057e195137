#include "tests/support/reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <list>
#include <numbers>
#include <numeric>
#include <utility>

#include "tests/support/offsets.hpp"

namespace testing {
namespace {

using crossfft::Kind;
using crossfft::Norm;

constexpr Index longest_direct = 7;
constexpr Index largest_radix = 64;
constexpr long double sqrt2 = std::numbers::sqrt2_v<long double>;

template <class Number>
Number times(Number a, Number b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// The powers of the nth root of unity, each the product of two entries of short tables.
class Roots {
 public:
  explicit Roots(Index n)
      : n_(n), bits_(std::countr_zero(std::bit_ceil(static_cast<std::size_t>(n))) / 2) {
    const auto root = [n](Index k) {
      return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * static_cast<long double>(k) /
                                  static_cast<long double>(n));
    };
    for (Index k = 0; k < Index{1} << bits_; ++k) fine_.push_back(root(k));
    for (Index k = 0; k < n; k += Index{1} << bits_) coarse_.push_back(root(k));
  }

  Index order() const { return n_; }

  /// For a power below n.
  Exact operator[](Index k) const {
    return times(coarse_[k >> bits_], fine_[k & ((Index{1} << bits_) - 1)]);
  }

 private:
  Index n_;
  int bits_;
  Values coarse_, fine_;
};

/// The last few are kept, since every row of an array asks for the same ones.
const Roots& roots(Index n) {
  thread_local std::list<Roots> kept;
  const auto found = std::find_if(kept.begin(), kept.end(),
                                  [&](const Roots& table) { return table.order() == n; });
  if (found != kept.end()) {
    kept.splice(kept.begin(), kept, found);
  } else {
    if (kept.size() == 8) kept.pop_back();
    kept.emplace_front(n);
  }
  return kept.front();
}

bool is_smooth(Index n) {
  for (Index radix = 2; radix <= largest_radix; ++radix) {
    while (n % radix == 0) n /= radix;
  }
  return n == 1;
}

/// One stage of Stockham's algorithm, after those whose radices multiply to `stride`.
template <class Number>
void any_stage(const Number* x, Number* y, Index radix, Index stride, const Roots& w) {
  const Index part = w.order() / radix;
  std::array<Number, largest_radix> turns;
  for (Index k = 0; k < radix; ++k) turns[k] = Number(w[k * part]);
  for (Index block = 0; block < part; block += stride) {
    for (Index k = 0; k < radix; ++k) {
      const Number twiddle(w[block * k]);
      for (Index i = 0; i < stride; ++i) {
        Number sum = x[block + i];
        for (Index j = 1, turn = k; j < radix; ++j, turn += turn + k < radix ? k : k - radix) {
          sum += times(x[block + i + j * part], turns[turn]);
        }
        y[block * radix + k * stride + i] = times(sum, twiddle);
      }
    }
  }
}

/// The same for radix 4, where large tests spend their time.
template <class Number>
void stage_of_four(const Number* x, Number* y, Index stride, const Roots& w) {
  const Index part = w.order() / 4;
  for (Index block = 0; block < part; block += stride) {
    const Number once(w[block]);
    const Number twice(w[2 * block]);
    const Number thrice(w[3 * block]);
    const Number* from = x + block;
    for (Number* to = y + 4 * block; to < y + 4 * block + stride; ++to, ++from) {
      to[0] = from[0] + from[2 * part] + (from[part] + from[3 * part]);
      to[2 * stride] = times(from[0] + from[2 * part] - (from[part] + from[3 * part]), twice);
      const Number even = from[0] - from[2 * part];
      const Number odd{from[part].imag() - from[3 * part].imag(),
                       from[3 * part].real() - from[part].real()};
      to[stride] = times(even + odd, once);
      to[3 * stride] = times(even - odd, thrice);
    }
  }
}

template <class Number>
std::vector<Number> stockham(std::vector<Number> x) {
  const Index n = std::ssize(x);
  const Roots& w = roots(n);
  std::vector<Number> y(n);
  Index stride = 1;
  for (; n / stride % 4 == 0; stride *= 4, x.swap(y)) stage_of_four(x.data(), y.data(), stride, w);
  for (Index radix = 2; stride < n; stride *= radix, x.swap(y)) {
    while (n / stride % radix != 0) ++radix;
    any_stage(x.data(), y.data(), radix, stride, w);
  }
  return x;
}

Values smooth_dft(Values x, Digits digits) {
  if (digits == Digits::all) return stockham(std::move(x));
  const auto rough = stockham(std::vector<std::complex<double>>(x.begin(), x.end()));
  std::copy(rough.begin(), rough.end(), x.begin());
  return x;
}

Values conjugated(Values x) {
  for (Exact& value : x) value = std::conj(value);
  return x;
}

Values dft(Values x, bool inverse, Digits digits) {
  if (inverse) return conjugated(dft(conjugated(std::move(x)), false, digits));
  return std::ssize(x) <= longest_direct ? direct_dft(x) : fast_dft(std::move(x), digits);
}

/// Each kind sums 2 w[j] x[j] cos or sin of pi (2j + a)(2k + b) / (4 * period).
Values trigonometric(Values x, Kind kind, bool orthogonal, Digits digits) {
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
  const Roots& w = roots(turn);
  Values y(n);
  if (n <= longest_direct) {
    for (Index k = 0; k < n; ++k) {
      for (Index j = 0; j < n; ++j) y[k] += x[j].real() * w[(2 * j + a) * (2 * k + b) % turn];
    }
  } else {
    Values padded(turn / 4);
    for (Index j = 0; j < n; ++j) padded[j] = times(x[j], w[2 * j * b]);
    padded = fast_dft(std::move(padded), digits);
    for (Index k = 0; k < n; ++k) y[k] = times(padded[k], w[a * (2 * k + b)]);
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

Values real_inverse(Values bins, Index n, Digits digits) {
  bins.resize(n);
  for (Index k = n / 2 + 1; k < n; ++k) bins[k] = std::conj(bins[n - k]);
  bins = dft(std::move(bins), true, digits);
  for (Exact& value : bins) value = value.real();
  return bins;
}

Index product(const std::vector<Index>& shape, Index first, Index last) {
  return std::accumulate(shape.begin() + first, shape.begin() + last, Index{1},
                         std::multiplies<>());
}

/// Replaces each line along `axis`, padded or cropped to `read`, by the first `written` of `apply`.
Array along(const Array& from, Index axis, Index read, Index written,
            const std::function<Values(Values)>& apply) {
  const Index outer = product(from.shape, 0, axis);
  const Index inner = product(from.shape, axis + 1, std::ssize(from.shape));
  Array to{from.shape, Values(outer * written * inner)};
  to.shape[axis] = written;
  const Index given = from.shape[axis];
  for (Index line = 0; line < outer * inner; ++line) {
    const Exact* source = from.values.data() + line / inner * given * inner + line % inner;
    Exact* target = to.values.data() + line / inner * written * inner + line % inner;
    Values values(read);
    for (Index j = 0; j < std::min(read, given); ++j) values[j] = source[j * inner];
    values = apply(std::move(values));
    for (Index k = 0; k < written; ++k) target[k * inner] = values[k];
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
  const Roots& w = roots(n);
  Values y(n);
  for (Index k = 0; k < n; ++k) {
    for (Index j = 0, turn = 0; j < n; ++j, turn = turn + k < n ? turn + k : turn + k - n) {
      y[k] += times(x[j], w[turn]);
    }
  }
  return y;
}

Values fast_dft(Values x, Digits digits) {
  const Index n = std::ssize(x);
  if (is_smooth(n)) return smooth_dft(std::move(x), digits);
  const auto size = static_cast<Index>(std::bit_ceil(2 * x.size()));
  thread_local Values chirp;
  thread_local Values filter;
  thread_local Digits filter_digits;
  if (std::ssize(chirp) != n || filter_digits != digits) {
    filter_digits = digits;
    const Roots& w = roots(2 * n);
    chirp.resize(n);
    filter.assign(size, 0);
    for (Index j = 0; j < n; ++j) {
      chirp[j] = w[j * j % (2 * n)];
      filter[j] = filter[(size - j) % size] = std::conj(chirp[j]) / static_cast<long double>(size);
    }
    filter = smooth_dft(std::move(filter), digits);
  }
  Values signal(size);
  for (Index j = 0; j < n; ++j) signal[j] = times(x[j], chirp[j]);
  signal = smooth_dft(std::move(signal), digits);
  for (Index k = 0; k < size; ++k) signal[k] = std::conj(times(signal[k], filter[k]));
  signal = smooth_dft(std::move(signal), digits);
  signal.resize(n);
  for (Index k = 0; k < n; ++k) signal[k] = times(std::conj(signal[k]), chirp[k]);
  return signal;
}

Array reference(const crossfft::Transform& t, bool real_input, bool real_output, Array input,
                Digits digits) {
  const bool to_real = real_output && !real_input;
  const bool inverse = to_real || t.direction == crossfft::Direction::inverse;
  const std::vector<Index> axes = axes_of(t);
  long double length = 1;
  for (const Index axis : axes) {
    const Index n = t.shape[axis];
    const Index bins = axis == axes.back() && real_input != real_output ? n / 2 + 1 : n;
    input = along(input, axis, to_real ? bins : n, to_real ? n : bins, [&](Values line) {
      if (t.kind != Kind::none) {
        return trigonometric(std::move(line), inverse ? inverse_of(t.kind) : t.kind,
                             t.norm == Norm::ortho, digits);
      }
      if (to_real && axis == axes.back()) return real_inverse(std::move(line), n, digits);
      return dft(std::move(line), inverse, digits);
    });
    const Index period = n + (t.kind == Kind::dst1 ? 1 : 0) - (t.kind == Kind::dct1 ? 1 : 0);
    length *= static_cast<long double>(t.kind == Kind::none ? n : 2 * period);
  }
  const bool divides = t.norm == (inverse ? Norm::backward : Norm::forward);
  const long double divisor = t.norm == Norm::ortho ? std::sqrt(length) : (divides ? length : 1);
  if (divisor == 1) return input;
  for (Exact& value : input.values) value *= 1 / divisor;
  return input;
}

double worst_error(const crossfft::Transform& transform, const Array& found,
                   const Array& expected) {
  if (found.shape != expected.shape) return NAN;
  // Strides that lead from each element to the number of its transform.
  std::vector<Index> strides(expected.shape.size(), 1);
  for (const Index axis : axes_of(transform)) strides[axis] = 0;
  Index batch = 1;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (strides[axis] != 0) strides[axis] = std::exchange(batch, batch * expected.shape[axis]);
  }
  // Squared error and squared value, as one number's two parts.
  Values sums(batch);
  const std::vector<Index> owners = offsets_of(expected.shape, strides);
  for (std::size_t i = 0; i < expected.values.size(); ++i) {
    const Exact value = expected.values[i];
    sums[owners[i]] += Exact{std::norm(found.values[i] - value), std::norm(value)};
  }
  double worst = 0;
  for (const Exact sum : sums) {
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
