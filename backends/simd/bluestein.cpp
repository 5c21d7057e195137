// Bluestein's algorithm: with jk = (j^2 + k^2 - (k - j)^2) / 2, a transform of any length is a
// convolution with a chirp, which may be padded to a length that is quick.
#include <cstring>

#include "backends/simd/rows.hpp"
#include "backends/simd/runs.hpp"
#include "backends/simd/twiddles.hpp"

namespace crossfft::simd {
namespace {

class Bluestein final : public Rows {
 public:
  Bluestein(Planner& planner, const RowShape& shape, Index convolved)
      : kernels_(planner.kernels()),
        shape_(shape),
        convolved_(convolved),
        pitch_(convolved * kernels_.complex_bytes),
        fft_(planner.complex_rows({.length = convolved,
                                   .count = shape.count,
                                   .in_distance = pitch_,
                                   .out_distance = pitch_,
                                   .in_place = true,
                                   .threads = shape.threads})),
        chirp_(kernels_, shape.length),
        response_(kernels_, convolved) {
    group_ = fft_->group();
    work_ = 2 * fft_->work();
    reserve(fft_->scratch_bytes());
    signal_ = reserve(group_ * pitch_);

    // The second transform is forward too, between two conjugations. So the response is kept as
    // its conjugate, which for an even chirp is the spectrum of the chirp's conjugate.
    const Index n = shape.length;
    const Roots roots(2 * n, shape.inverse);
    std::memset(response_.data(), 0, pitch_);
    for (Index j = 0, square = 0; j < n; square += 2 * j + 1, ++j) {
      if (square >= 2 * n) square -= 2 * n;
      const Complex root = roots(square);
      chirp_.set(j, root);
      const Complex weighed = root * (shape.scale / static_cast<double>(convolved));
      response_.set(j, weighed);
      if (j > 0) response_.set(convolved - j, weighed);
    }
    core::require_host_memory(fft_->scratch_bytes(), "this transform");
    fft_->run(response_.data(), response_.data(), 1, core::allocate_host(fft_->scratch_bytes()).get(), nullptr);
  }

  void run(const std::byte* in, std::byte* out, Index count, std::byte* scratch,
           Prefetch* prefetch) const override {
    const Index size = kernels_.complex_bytes;
    std::byte* const signal = scratch + signal_;
    in_runs(count, convolved_, shape_.threads, [&](Index row, Index first, Index points) {
      const Index filled = std::clamp<Index>(shape_.length - first, 0, points);
      std::byte* const to = signal + row * pitch_ + first * size;
      if (filled > 0) {
        kernels_.multiply(in + row * shape_.in_distance + first * size, chirp_.data() + first * size, to, filled, false);
      }
      std::memset(to + filled * size, 0, (points - filled) * size);
    });
    fft_->run(signal, signal, count, scratch, prefetch);
    in_runs(count, convolved_, shape_.threads, [&](Index row, Index first, Index points) {
      std::byte* const bins = signal + row * pitch_ + first * size;
      kernels_.multiply(bins, response_.data() + first * size, bins, points, true);
    });
    fft_->run(signal, signal, count, scratch, prefetch);
    in_runs(count, shape_.length, shape_.threads, [&](Index row, Index first, Index points) {
      kernels_.multiply(signal + row * pitch_ + first * size, chirp_.data() + first * size,
                        out + row * shape_.out_distance + first * size, points, true);
    });
  }

 private:

  const Kernels& kernels_;
  RowShape shape_;
  Index convolved_, pitch_, signal_ = 0;
  RowsPtr fft_;
  Table chirp_, response_;
};

}  // namespace

RowsPtr bluestein(Planner& planner, const RowShape& shape, Index convolved) {
  return std::make_unique<Bluestein>(planner, shape, convolved);
}

}  // namespace crossfft::simd
