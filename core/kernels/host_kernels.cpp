// The loops here are shaped for the compiler to vectorise.
#include "core/kernels/host_kernels.hpp"

#include "core/kernels/spectral_rows.hpp"
#include "core/system/failure.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::core {
namespace {

constexpr Index lanes = 16;  // even, so that a lane of complex samples keeps to one part

template <class T>
using Lanes = std::array<T, lanes>;

/// Each lane's mean is that of its part.
template <class S>
Lanes<double> means_of(const S* samples, const Frames& k) {
  Lanes<double> sums{};
  Index j = 0;
  for (; j + lanes <= k.length; j += lanes) {
    for (Index lane = 0; lane < lanes; ++lane) sums[lane] += samples[j + lane];
  }
  Lanes<double> means{};
  for (; j < k.length; ++j) means[j % k.width] += samples[j];
  for (Index lane = 0; lane < lanes; ++lane) means[lane % k.width] += sums[lane];
  const Index count = k.length / k.width;
  for (Index lane = lanes; lane-- > 0;) {
    means[lane] = means[lane % k.width] / static_cast<double>(count);
  }
  return means;
}

template <class S, class T>
void make_frame(const S* __restrict samples, const T* __restrict window, const Frames& k,
                T* __restrict frame) {
  // A mean in two terms leaves no trace of an offset that dwarfs the signal.
  const Lanes<double> means = k.detrends ? means_of(samples, k) : Lanes<double>{};
  Lanes<T> coarse;
  Lanes<T> fine;
  for (Index lane = 0; lane < lanes; ++lane) {
    coarse[lane] = static_cast<T>(means[lane]);
    fine[lane] = static_cast<T>(means[lane] - coarse[lane]);
  }
  const auto write = [&](Index j, Index lane) {
    frame[j] = (static_cast<T>(samples[j]) - coarse[lane] - fine[lane]) * window[j];
  };
  const Index length = k.length;
  Index j = 0;
  for (; j + lanes <= length; j += lanes) {
    for (Index lane = 0; lane < lanes; ++lane) write(j + lane, lane);
  }
  for (; j < length; ++j) write(j, j % lanes);
  std::fill(frame + length, frame + k.padded_length, T{0});
}

template <class S, class T>
void make_frames(const Frames& k, Data from, Data to) {
  T* frame = reinterpret_cast<T*>(to.re);
  for (Index channel = 0; channel < k.channels; ++channel) {
    const S* const samples = reinterpret_cast<const S*>(from.re) + channel * k.channel_stride;
    for (Index i = 0; i < k.frames; ++i, frame += k.pitch) {
      make_frame(samples + i * k.hop, reinterpret_cast<const T*>(k.window), k, frame);
    }
  }
}

void run(const Frames& k, Data from, Data to) {
  switch (k.from) {
    case Scalar::f32: return make_frames<float, float>(k, from, to);
    case Scalar::f64: return make_frames<double, double>(k, from, to);
    case Scalar::i16: return make_frames<std::int16_t, float>(k, from, to);
  }
}

/// Frame by frame, where a GPU's threads each follow one bin.
template <class T>
void visit_all(SumPowersRows<T> op) {
  const SumPowers& k = op.k;
  for (Index row = 0; row < k.channels * k.frames; ++row) {
    const T* __restrict const parts = reinterpret_cast<const T*>(op.bins + row * k.bins);
    double* __restrict const sums = op.sums + row / k.frames * k.channel_stride;
    for (Index bin = 0; bin < k.bins; ++bin) {
      sums[bin] += power_of<double>({parts[2 * bin], parts[2 * bin + 1]});
    }
  }
}

/// A run of bins at a time, since the rows of sums would evict each other.
template <class T>
void visit_all(AverageRows<T> op) {
  constexpr Index run = 512;
  const Average& k = op.k;
  for (Index channel = 0; channel < k.channels; ++channel) {
    for (Index first = 0; first < k.bins; first += run) {
      const Index count = std::min(run, k.bins - first);
      std::array<double, run> totals{};
      for (Index part = 0; part < k.parts; ++part) {
        const double* const sums = op.sums + (channel * k.parts + part) * k.bins + first;
        for (Index i = 0; i < count; ++i) totals[i] += sums[i];
      }
      for (Index i = 0; i < count; ++i) op.store(channel, first + i, totals[i]);
    }
  }
}

template <class T, Levels::Form Form>
void visit_all(LevelsRows<T, Form> op) {
  const Levels& k = op.k;
  for (Index row = 0; row < k.rows; ++row) {
    const T* __restrict const parts = reinterpret_cast<const T*>(op.bins + row * k.bins);
    T* __restrict const levels = op.levels + row * k.bins;
    const auto inner_weight = static_cast<T>(k.mirrored.weight(1));
    for (Index bin = 1; bin < k.bins - 1; ++bin) {
      levels[bin] = level_of<Form>(Pair<T>{parts[2 * bin], parts[2 * bin + 1]}, inner_weight);
    }
    for (const Index end : {Index{0}, k.bins - 1}) op.store(row, end, op.load(row, end));
  }
}

template <class T, bool RealValues, bool RealFactors, bool HasRowFactor>
void multiply_run(const T* from, const T* factors, Pair<T> row_factor, T* to, Index count) {
#if defined(__clang__)
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
  for (Index i = 0; i < count; ++i) {
    if constexpr (RealFactors) {
      const T factor = HasRowFactor ? factors[i] * row_factor.re : factors[i];
      constexpr Index width = RealValues ? 1 : 2;
      for (Index part = 0; part < width; ++part) {
        to[width * i + part] = from[width * i + part] * factor;
      }
    } else {
      const Pair<T> factor{factors[2 * i], factors[2 * i + 1]};
      const Pair<T> z =
          Pair<T>{from[2 * i], from[2 * i + 1]} * (HasRowFactor ? factor * row_factor : factor);
      to[2 * i] = z.re;
      to[2 * i + 1] = z.im;
    }
  }
}

template <class T>
void visit_all(MultiplyRows<T> op) {
  const Multiply& k = op.k;
  for (Index row = 0; row < k.rows; ++row) {
    const auto run = [&]<bool RealValues, bool RealFactors>() {
      const T* const from = op.from.at(row * k.length);
      const T* const factors = op.factors.at(k.first_factor(row));
      T* const to = op.to.at(row * k.length);
      if (k.row_factors == nullptr) {
        return multiply_run<T, RealValues, RealFactors, false>(from, factors, {}, to, k.length);
      }
      multiply_run<T, RealValues, RealFactors, true>(
          from, factors, op.row_factors.load(row % k.period), to, k.length);
    };
    if (k.real_values) {
      run.template operator()<true, true>();
    } else {
      k.real_factors ? run.template operator()<false, true>()
                     : run.template operator()<false, false>();
    }
  }
}

template <class Rows>
void visit_all(Rows op) {
  for (Index row = 0; row < op.rows(); ++row) {
    for (Index column = 0; column < op.columns(); ++column) {
      op.store(row, column, op.load(row, column));
    }
  }
}

template <class K>
void run(const K& kernel, Data from, Data to) {
  run_rows(kernel, from, to, [](auto op) { visit_all(op); });
}

#if defined(__x86_64__)
// Without fused multiplies, so that both versions give the same bits.
template <class K>
[[gnu::target("avx2"), gnu::flatten]] void run_wide(const K& kernel, Data from, Data to) {
  run(kernel, from, to);
}
#endif

void multiply_on_threads(const Multiply& k, Data from, Data to, int threads) {
  constexpr Index job_values = Index{1} << 15;
  const Index value_bytes = bytes_of(k.precision) * (k.real_values ? 1 : 2);
  const Index factor_bytes = bytes_of(k.precision) * (k.real_factors ? 1 : 2);
  const Index count = k.rows * k.length;
  share_out(ceil_div(count, job_values), threads, [&](Index job, Index /*worker*/) {
    Multiply part = k;
    part.rows = 1;
    const Index end = std::min((job + 1) * job_values, count);
    for (Index at = job * job_values; at < end; at += part.length) {
      const Index row = at / k.length;
      const Index column = at - row * k.length;
      part.length = std::min(k.length - column, end - at);
      part.factors = k.factors + (k.first_factor(row) + column) * factor_bytes;
      if (k.row_factors != nullptr) {
        part.row_factors = k.row_factors + row % k.period * factor_bytes;
      }
      run_on_host(part, from + at * value_bytes, to + at * value_bytes);
    }
  });
}

}  // namespace

void run_on_host(const Kernel& kernel, Data from, Data to, int threads) {
  if (const auto* const multiply = std::get_if<Multiply>(&kernel); multiply && threads > 1) {
    return multiply_on_threads(*multiply, from, to, threads);
  }
  std::visit(
      [&]<class K>(const K& k) {
        if constexpr (std::is_same_v<K, Remap> || std::is_same_v<K, Hermitian> ||
                      std::is_same_v<K, RealBins> || std::is_same_v<K, Trigonometric> ||
                      std::is_same_v<K, Twiddle>) {
          fail(Errc::unsupported, "this kernel serves only a GPU's transforms");
        } else {
#if defined(__x86_64__)
          if (__builtin_cpu_supports("avx2")) return run_wide(k, from, to);
#endif
          run(k, from, to);
        }
      },
      kernel);
}

}  // namespace crossfft::core
