// The loops here are shaped for the compiler to vectorise.
#include "core/kernels/host_kernels.hpp"

#include "core/kernels/all_rows.hpp"
#include "core/system/failure.hpp"
#include "core/system/thread_pool.hpp"

#if defined(__clang__)
#define CROSSFFT_INDEPENDENT_TURNS _Pragma("clang loop vectorize(assume_safety)")
#else
#define CROSSFFT_INDEPENDENT_TURNS _Pragma("GCC ivdep")
#endif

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

/// Less the line that fits the samples best.
template <class S, class T>
void make_level_frame(const S* __restrict samples, const T* __restrict window, const Frames& k,
                      T* __restrict frame) {
  const Lanes<double> means = means_of(samples, k);
  const auto count = static_cast<double>(k.length >> (k.width - 1));
  const auto each_scalar = [&](auto visit) {
    Lanes<double> times;
    for (Index lane = 0; lane < lanes; ++lane) {
      times[lane] = static_cast<double>(lane >> (k.width - 1)) - (count - 1) / 2;
    }
    const auto step = static_cast<double>(lanes >> (k.width - 1));
    Index j = 0;
    for (; j + lanes <= k.length; j += lanes) {
      for (Index lane = 0; lane < lanes; ++lane) {
        visit(j + lane, lane, times[lane]);
        times[lane] += step;
      }
    }
    for (; j < k.length; ++j) visit(j, j % lanes, times[j % lanes]);
  };
  Lanes<double> moments{};
  each_scalar([&](Index j, Index lane, double time) {
    moments[lane] += (samples[j] - means[lane]) * time;
  });
  Lanes<double> slopes{};
  for (Index lane = 0; lane < lanes; ++lane) slopes[lane % k.width] += moments[lane];
  for (Index lane = lanes; lane-- > 0;) slopes[lane] = slope_of(slopes[lane % k.width], count);
  each_scalar([&](Index j, Index lane, double time) {
    frame[j] = static_cast<T>(samples[j] - means[lane] - slopes[lane] * time) * window[j];
  });
  std::fill(frame + k.length, frame + k.padded_length, T{0});
}

template <class S, class T>
void make_frames(const Frames& k, Data from, Data to) {
  T* frame = reinterpret_cast<T*>(to.re);
  for (Index channel = 0; channel < k.channels; ++channel) {
    const S* const samples = reinterpret_cast<const S*>(from.re) + channel * k.channel_stride;
    for (Index i = 0; i < k.frames; ++i, frame += k.pitch) {
      const auto* const window = reinterpret_cast<const T*>(k.window);
      k.removes_slope ? make_level_frame(samples + i * k.hop, window, k, frame)
                      : make_frame(samples + i * k.hop, window, k, frame);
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

template <class T, int Terms, Products::Gather How>
void visit_all(ProductsRows<T, Terms, How> op) {
  const Index bins = op.k.bins;
  for (Index channel = 0; channel < op.k.channels; ++channel) {
    for (Index frame = 0; frame < op.k.frames; ++frame) {
      const Index first = (channel * op.k.frames + frame) * bins;
      double* const sums = op.part(channel * op.k.parts + frame % op.k.parts);
      CROSSFFT_INDEPENDENT_TURNS
      for (Index bin = 0; bin < bins; ++bin) {
        const auto values = op.terms_at(first + bin);
        for (int term = 0; term < Terms; ++term) op.gather(sums[term * bins + bin], values[term]);
      }
    }
  }
}

/// A run of bins at a time, since the rows of sums would evict each other.
template <class T>
void visit_all(TotalsRows<T> op) {
  constexpr Index run = 256;
  const Totals& k = op.k;
  for (Index channel = 0; channel < k.channels; ++channel) {
    for (Index first = 0; first < k.bins; first += run) {
      const Index count = std::min(run, k.bins - first);
      std::array<std::array<double, run>, Products::most_terms> totals;
      for (auto& of_term : totals) std::fill_n(of_term.begin(), count, 0);
      for (Index part = 0; part < k.parts; ++part) {
        for (int term = 0; term < k.terms(); ++term) {
          const double* const sums = op.row_of(channel, part, term) + first;
          for (Index i = 0; i < count; ++i) op.gather(totals[term][i], sums[i]);
        }
      }
      for (Index i = 0; i < count; ++i) {
        op.store(channel, first + i, {totals[0][i], totals[1][i], totals[2][i], totals[3][i]});
      }
    }
  }
}

template <class T, Levels::Form Form>
void visit_all(LevelsRows<T, Form> op) {
  const Levels& k = op.k;
  for (Index row = 0; row < k.rows; ++row) {
    const T* __restrict const parts = reinterpret_cast<const T*>(op.bins + row * k.bins);
    T* __restrict const levels = op.levels + row * k.bins;
    const int inner_weight = k.mirrored.weight(1);
    for (Index bin = 1; bin < k.bins - 1; ++bin) {
      levels[bin] = op.level({parts[2 * bin], parts[2 * bin + 1]}, inner_weight);
    }
    for (const Index end : {Index{0}, k.bins - 1}) op.store(row, end, op.load(row, end));
  }
}

template <class T, bool RealValues, bool RealFactors, bool HasRowFactor>
void multiply_run(const T* from, const T* factors, Pair<T> row_factor, T* to, Index count) {
  CROSSFFT_INDEPENDENT_TURNS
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

constexpr Index job_values = Index{1} << 15;

/// Calls `visit(row, first, end)` for stretches that make up all the rows.
template <class Visit>
void share_rows(Index rows, Index length, int threads, const Visit& visit) {
  share_out(ceil_div(rows * length, job_values), threads, [&](Index job, Index /*worker*/) {
    const Index end = std::min((job + 1) * job_values, rows * length);
    for (Index row = job * job_values / length; row * length < end; ++row) {
      visit(row, std::max<Index>(job * job_values - row * length, 0),
            std::min(end - row * length, length));
    }
  });
}

template <class K>
void run_on(int /*threads*/, const K& kernel, Data from, Data to) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return run_wide(kernel, from, to);
#endif
  run(kernel, from, to);
}

void run_on(int threads, const Multiply& k, Data from, Data to) {
  if (threads <= 1) return run_on<Multiply>(1, k, from, to);
  const Index value_bytes = bytes_of(k.precision) * (k.real_values ? 1 : 2);
  const Index factor_bytes = bytes_of(k.precision) * (k.real_factors ? 1 : 2);
  share_rows(k.rows, k.length, threads, [&](Index row, Index first, Index end) {
    Multiply part = k;
    part.rows = 1;
    part.length = end - first;
    part.factors = k.factors + (k.first_factor(row) + first) * factor_bytes;
    if (k.row_factors != nullptr) part.row_factors = k.row_factors + row % k.period * factor_bytes;
    const Index offset = (row * k.length + first) * value_bytes;
    run_on<Multiply>(1, part, from + offset, to + offset);
  });
}

/// Most bins only take a factor, or become zero.
template <class T>
void rebin(const RebinRows<T>& op, Index row, Index first, Index end) {
  const Rebin& k = op.k;
  const auto* const from = reinterpret_cast<const T*>(op.from + row * k.from.bins());
  auto* const to = reinterpret_cast<T*>(op.to + row * k.to.bins());
  const Index plain_end = (std::min(k.from.points, k.to.points) + 1) / 2;  // short of any Nyquist
  for (Index bin = first, count = 1; bin < end; bin += count) {
    const Index frequency = 2 * bin <= k.to.points ? bin : bin - k.to.points;
    const Index same_sign = frequency < 0 ? -frequency : (k.to.points + 1) / 2 - bin;
    const bool is_kept = frequency >= k.lowest && frequency <= k.highest;
    count = std::min({end - bin, same_sign,
                      is_kept ? std::min(k.highest + 1, plain_end) - frequency
                              : (frequency < k.lowest ? k.lowest - frequency : same_sign)});
    const bool is_special = frequency < 0 && (-frequency >= plain_end || k.from.is_half);
    if (frequency == 0 || count <= 0 || (is_kept && is_special)) {
      op.store(row, bin, op.load(row, bin));
      count = 1;
    } else if (!is_kept) {
      std::fill_n(to + 2 * bin, 2 * count, T{0});
    } else {
      const T* const kept = from + 2 * (frequency > 0 ? frequency : k.from.points + frequency);
      const Pair<T> factor = op.factor_at(frequency);
      CROSSFFT_INDEPENDENT_TURNS
      for (Index i = 0; i < count; ++i) {
        const Pair<T> z = Pair<T>{kept[2 * i], kept[2 * i + 1]} * factor;
        to[2 * (bin + i)] = z.re;
        to[2 * (bin + i) + 1] = z.im;
      }
    }
  }
}

void run_on(int threads, const Rebin& k, Data from, Data to) {
  run_rows(k, from, to, [&](auto op) {
    share_rows(k.rows, k.to.bins(), threads,
               [&](Index row, Index first, Index end) { rebin(op, row, first, end); });
  });
}

void run_on(int threads, const Magnitudes& k, Data from, Data to) {
  run_rows(k, from, to, [&](auto op) {
    share_rows(1, k.count, threads, [op](Index /*row*/, Index first, Index end) {
      for (Index i = first; i < end; ++i) op.store(0, i, op.load(0, i));
    });
  });
}

double median_of(double* first, Index length) {
  double* const end = first + length;
  if (std::any_of(first, end, [](double value) { return std::isnan(value); })) return NAN;
  double* const upper = first + length / 2;
  std::nth_element(first, upper, end);
  return length % 2 == 1 ? *upper : *std::max_element(first, upper) / 2 + *upper / 2;
}

void run_on(int threads, const Medians& k, Data from, Data to) {
  share_out(k.rows, k.rows * k.length > job_values ? threads : 1, [&](Index row, Index /*worker*/) {
    reinterpret_cast<double*>(to.re)[row] =
        median_of(reinterpret_cast<double*>(from.re) + row * k.length, k.length);
  });
}

}  // namespace

void run_on_host(const Kernel& kernel, Data from, Data to, int threads) {
  std::visit(
      [&]<class K>(const K& k) {
        if constexpr (std::is_same_v<K, Remap> || std::is_same_v<K, Hermitian> ||
                      std::is_same_v<K, RealBins> || std::is_same_v<K, Trigonometric> ||
                      std::is_same_v<K, Twiddle>) {
          fail(Errc::unsupported, "this kernel serves only a GPU's transforms");
        } else {
          run_on(threads, k, from, to);
        }
      },
      kernel);
}

}  // namespace crossfft::core
