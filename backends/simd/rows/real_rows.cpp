// Real rows, through complex ones.
#include <cstring>

#include "backends/simd/rows/rows.hpp"
#include "backends/simd/rows/runs.hpp"
#include "backends/simd/sizes.hpp"
#include "backends/simd/twiddles.hpp"

namespace crossfft::simd {
namespace {

/// Even and odd samples are the parts of a complex row of half the length.
template <class T>
class EvenReals final : public Rows {
 public:
  EvenReals(Planner& planner, const RowShape& shape)
      : kernels_(planner.kernels()),
        shape_(shape),
        half_(shape.length / 2),
        pairs_(half_ / 2),
        pitch_(core::round_up(half_ * size, line_bytes)),
        // Scratch memory is aligned, but would crowd a long row out of the cache. An inverse of
        // four steps needs it again, since its first sweep cannot work in place.
        uses_scratch_(
            half_ * size <= sizes::group_bytes ||
            (shape.inverse && (half_ * size > sizes::cached_row_bytes || shape.threads > 1))) {
    RowShape complex = shape;
    complex.length = half_;
    if (uses_scratch_) {
      (shape.inverse ? complex.in_distance : complex.out_distance) = pitch_;
      complex.in_place = false;
    } else if (shape.inverse) {
      complex.in_distance = shape.out_distance;
      complex.in_place = true;
    }
    if (shape.inverse) complex.scale *= 2;
    fft_ = planner.complex_rows(complex);
    group_ = fft_->group();
    work_ = fft_->work() + half_ * size;
    reserve(fft_->scratch_bytes());
    packed_ = reserve(uses_scratch_ ? group_ * pitch_ : 0);
    add_factors();
  }

  void run(const std::byte* in, std::byte* out, Index count, std::byte* scratch,
           Prefetch* prefetch) const override {
    std::byte* const packed = uses_scratch_ ? scratch + packed_ : out;
    const Index pitch = uses_scratch_ ? pitch_ : shape_.out_distance;
    if (shape_.inverse) {
      for (Index row = 0; row < count; ++row) {
        const T* const bins = reinterpret_cast<const T*>(in + row * shape_.in_distance);
        *reinterpret_cast<std::complex<T>*>(packed + row * pitch) = {
            (bins[0] + bins[2 * half_]) / 2, (bins[0] - bins[2 * half_]) / 2};
      }
      butterflies(in, shape_.in_distance, packed, pitch, count, prefetch);
      fft_->run(packed, out, count, scratch, prefetch);
    } else {
      fft_->run(in, packed, count, scratch, prefetch);
      butterflies(packed, pitch, out, shape_.out_distance, count, prefetch);
      for (Index row = 0; row < count; ++row) {
        const auto first = *reinterpret_cast<const std::complex<T>*>(packed + row * pitch);
        auto* const bins = reinterpret_cast<std::complex<T>*>(out + row * shape_.out_distance);
        bins[0] = first.real() + first.imag();
        bins[half_] = first.real() - first.imag();
      }
    }
  }

 private:
  static constexpr Index size = 2 * sizeof(T);
  static constexpr Index run_pairs = 1024;

  /// A long row's are those of its first run, and a rotation for each run.
  void add_factors() {
    const Roots roots(shape_.length, shape_.inverse);
    const Complex quarter(0, shape_.inverse ? 0.5 : -0.5);
    const bool rotates = pairs_ > 8 * run_pairs;
    const Index count = rotates ? run_pairs : pairs_;
    factors_ = Table(kernels_, count);
    for (Index k = 0; k < count; ++k) {
      const Complex root = roots(k + 1);
      factors_.set(k, Complex((rotates ? 0 : 0.5) - quarter.imag() * root.imag(),
                              quarter.imag() * root.real()));
    }
    if (!rotates) return;
    rotations_ = Table(kernels_, core::ceil_div(pairs_, run_pairs));
    for (Index k = 0; k < pairs_; k += run_pairs) rotations_.set(k / run_pairs, roots(k));
  }

  void butterflies(const std::byte* from, Index from_distance, std::byte* to, Index to_distance,
                   Index count, Prefetch* prefetch) const {
    const RealButterflies all{half_,         1,          pairs_, factors_.data(), nullptr,
                              from_distance, to_distance};
    const bool rotates = rotations_.data() != nullptr;
    if (!rotates && shape_.threads == 1) {
      if (pairs_ > 0) kernels_.real_butterflies(all, from, to, count, prefetch);
      return;
    }
    core::share_out(core::ceil_div(pairs_, run_pairs), shape_.threads, [&](Index index, Index) {
      RealButterflies run = all;
      run.first += index * run_pairs;
      run.count = std::min(run_pairs, pairs_ - index * run_pairs);
      if (rotates) {
        run.rotation = rotations_.data() + index * size;
      } else {
        run.factors += index * run_pairs * size;
      }
      kernels_.real_butterflies(run, from, to, count, shape_.threads == 1 ? prefetch : nullptr);
    });
  }

  const Kernels& kernels_;
  RowShape shape_;
  Index half_, pairs_, pitch_, packed_ = 0;
  bool uses_scratch_;
  RowsPtr fft_;
  Table factors_, rotations_;
};

/// As complex rows of the same length. Two rows could share one, but then a NaN or a loud signal
/// would spoil its neighbour.
class OddReals final : public Rows {
 public:
  OddReals(Planner& planner, const RowShape& shape)
      : kernels_(planner.kernels()),
        shape_(shape),
        pitch_(core::round_up(shape.length * kernels_.complex_bytes, line_bytes)) {
    RowShape complex = shape;
    complex.in_distance = complex.out_distance = pitch_;
    complex.in_place = complex.is_one_sided = true;
    if (shape.inverse) complex.scale *= 2;
    fft_ = planner.complex_rows(complex);
    group_ = fft_->group();
    work_ = fft_->work();
    reserve(fft_->scratch_bytes());
    signal_ = reserve(group_ * pitch_);
  }

  void run(const std::byte* in, std::byte* out, Index count, std::byte* scratch,
           Prefetch* prefetch) const override {
    const Index size = kernels_.complex_bytes;
    const Index bins = shape_.length / 2 + 1;
    std::byte* const signal = scratch + signal_;
    in_runs(count, shape_.length, shape_.threads, [&](Index row, Index first, Index points) {
      const std::byte* const from = in + row * shape_.in_distance;
      std::byte* const to = signal + row * pitch_ + first * size;
      if (!shape_.inverse) return kernels_.from_reals(from + first * size / 2, to, points);
      // The real part of the transform of half the bins, each but the first counted twice.
      const Index filled = std::clamp<Index>(bins - first, 0, points);
      if (filled > 0) std::memcpy(to, from + first * size, filled * size);
      std::memset(to + filled * size, 0, (points - filled) * size);
      if (first == 0) size == 8 ? halve<float>(to) : halve<double>(to);
    });
    fft_->run(signal, signal, count, scratch, prefetch);
    in_runs(count, shape_.inverse ? shape_.length : bins, shape_.threads,
            [&](Index row, Index first, Index points) {
              const std::byte* const from = signal + row * pitch_ + first * size;
              std::byte* const to = out + row * shape_.out_distance;
              if (shape_.inverse) return kernels_.to_reals(from, to + first * size / 2, points);
              std::memcpy(to + first * size, from, points * size);
              if (first == 0) std::memset(to + size / 2, 0, size / 2);
            });
  }

 private:
  template <class T>
  static void halve(std::byte* bin) {
    auto& value = *reinterpret_cast<std::complex<T>*>(bin);
    value = value.real() / 2;
  }

  const Kernels& kernels_;
  RowShape shape_;
  Index pitch_, signal_ = 0;
  RowsPtr fft_;
};

}  // namespace

RowsPtr real_rows(Planner& planner, const RowShape& shape) {
  if (shape.length % 2 == 1) return std::make_unique<OddReals>(planner, shape);
  if (planner.kernels().precision == core::Scalar::f32) {
    return std::make_unique<EvenReals<float>>(planner, shape);
  }
  return std::make_unique<EvenReals<double>>(planner, shape);
}

}  // namespace crossfft::simd
