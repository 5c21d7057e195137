// Bluestein's algorithm: with jk = (j^2 + k^2 - (k - j)^2) / 2, a transform of any length is a
// convolution with a chirp, which may be padded to a length that is quick.
#include <cstring>

#include "backends/simd/blocks.hpp"
#include "backends/simd/rows/rows.hpp"
#include "backends/simd/rows/runs.hpp"
#include "backends/simd/sizes.hpp"

namespace crossfft::simd {
namespace {

/// A circular convolution in place, which leaves its result conjugated: between two conjugations a
/// forward transform is an inverse one.
///
/// A long one is a matrix, as in the four-step algorithm. But the order of the bins does not matter
/// here, so nothing is transposed, and each row goes there and back while it is in the cache.
class Convolution {
 public:
  Convolution(Planner& planner, Index length, Index count, int threads)
      : kernels_(planner.kernels()),
        size_(kernels_.complex_bytes),
        threads_(threads),
        width_(length) {
    if (threads > 1 || length * size_ > sizes::cached_row_bytes) {
      const auto is_wide = [&] {
        return width_ * size_ > sizes::cached_row_bytes / 4 || height_ < 2 * threads;
      };
      for (; is_wide() && height_ < 1024 && width_ % (2 * run) == 0; height_ *= 2) width_ /= 2;
    }
    const Index pitch = width_ * size_;
    rows_ = planner.complex_rows({width_, false, 1, height_ > 1 ? 1 : count, pitch, pitch, true});
    if (height_ == 1) return;
    const Columns::Side side{pitch, 0, sizes::is_cold(length * size_, threads)};
    columns_.emplace(planner.widths().front(),
                     Columns::Shape{height_, false, 1, width_, side, side}, threads);
    const Roots roots(length, false);
    twiddles_ = Table(kernels_, height_ * (run + width_ / run));
    for (Index row = 0, next = 0; row < height_; ++row) {
      for (Index j = 0; j < run; ++j) twiddles_.set(next++, roots(row * j));
      for (Index j = 0; j < width_; j += run) twiddles_.set(next++, roots(row * j));
    }
  }

  const Rows& rows() const { return *rows_; }
  Index scratch_bytes() const {
    return columns_ ? threads_ * std::max(row_scratch_bytes(), columns_->work_bytes())
                    : rows_->scratch_bytes();
  }

  /// With the conjugate of a spectrum. With none it stops half way, and so makes a spectrum.
  void operator()(std::byte* signal, Index count, const std::byte* response, std::byte* scratch,
                  Prefetch* prefetch) const {
    if (!columns_) return convolve_rows(signal, count, response, scratch, prefetch);
    columns_->run(signal, signal, scratch, prefetch);
    core::share_out(height_, threads_, [&](Index row, Index worker) {
      const Index offset = row * width_ * size_;
      const Index next = offset + width_ * size_;
      const Index bytes = row + 1 < height_ && response != nullptr ? width_ * size_ : 0;
      Prefetch ahead({signal + next, bytes}, {bytes > 0 ? response + next : nullptr, bytes},
                     2 * rows_->work());
      twiddle(signal + offset, row);
      convolve_rows(signal + offset, 1, response != nullptr ? response + offset : nullptr,
                    scratch + worker * row_scratch_bytes(), &ahead);
      if (response != nullptr) twiddle(signal + offset, row);
    });
    if (response != nullptr) columns_->run(signal, signal, scratch, prefetch);
  }

 private:
  static constexpr Index run = 128;  // of twiddles that share a rotation

  Index row_scratch_bytes() const { return core::worker_pitch(rows_->scratch_bytes(), threads_); }

  void convolve_rows(std::byte* rows, Index count, const std::byte* response, std::byte* scratch,
                     Prefetch* prefetch) const {
    rows_->run(rows, rows, count, scratch, prefetch);
    if (response == nullptr) return;
    for (std::byte* row = rows; row < rows + count * width_ * size_; row += width_ * size_) {
      kernels_.multiply(row, response, row, width_, true);
    }
    rows_->run(rows, rows, count, scratch, prefetch);
  }

  void twiddle(std::byte* points, Index row) const {
    const std::byte* const factors = twiddles_.data() + row * (run + width_ / run) * size_;
    kernels_.rotate(points, factors, run, factors + run * size_, width_ / run);
  }

  const Kernels& kernels_;
  Index size_;
  int threads_;
  Index height_ = 1, width_;
  RowsPtr rows_;
  std::optional<Blocks> columns_;
  Table twiddles_;
};

class Bluestein final : public Rows {
 public:
  Bluestein(Planner& planner, const RowShape& shape, Index convolved)
      : kernels_(planner.kernels()),
        shape_(shape),
        convolved_(convolved),
        pitch_(convolved * kernels_.complex_bytes),
        convolution_(planner, convolved, shape.count, shape.threads),
        chirp_(kernels_, shape.length),
        response_(kernels_, convolved) {
    group_ = convolution_.rows().group();
    work_ = 2 * convolution_.rows().work();
    reserve(convolution_.scratch_bytes());
    signal_ = reserve(group_ * pitch_);

    // The conjugate of a spectrum is the spectrum of the signal's conjugate, reversed.
    const Index n = shape.length;
    const Roots roots(2 * n, shape.inverse);
    std::memset(response_.data(), 0, pitch_);
    for (Index j = 0, square = 0; j < n; square += 2 * j + 1, ++j) {
      if (square >= 2 * n) square -= 2 * n;
      const Complex root = roots(square);
      chirp_.set(j, root);
      const Complex weighed = root * (shape.scale / static_cast<double>(convolved));
      if (j < shape.inputs()) response_.set(j, weighed);
      if (j > 0 && j < shape.outputs()) response_.set(convolved - j, weighed);
    }
    convolution_(response_.data(), 1, nullptr,
                 core::allocate_host(convolution_.scratch_bytes()).get(), nullptr);
  }

  void run(const std::byte* in, std::byte* out, Index count, std::byte* scratch,
           Prefetch* prefetch) const override {
    const Index size = kernels_.complex_bytes;
    std::byte* const signal = scratch + signal_;
    in_runs(count, convolved_, shape_.threads, [&](Index row, Index first, Index points) {
      const Index filled = std::clamp<Index>(shape_.inputs() - first, 0, points);
      std::byte* const to = signal + row * pitch_ + first * size;
      if (filled > 0) {
        kernels_.multiply(in + row * shape_.in_distance + first * size,
                          chirp_.data() + first * size, to, filled, false);
      }
      std::memset(to + filled * size, 0, (points - filled) * size);
    });
    convolution_(signal, count, response_.data(), scratch, prefetch);
    in_runs(count, shape_.outputs(), shape_.threads, [&](Index row, Index first, Index points) {
      kernels_.multiply(signal + row * pitch_ + first * size, chirp_.data() + first * size,
                        out + row * shape_.out_distance + first * size, points, true);
    });
  }

 private:
  const Kernels& kernels_;
  RowShape shape_;
  Index convolved_, pitch_, signal_ = 0;
  Convolution convolution_;
  Table chirp_, response_;
};

}  // namespace

RowsPtr bluestein(Planner& planner, const RowShape& shape, Index convolved) {
  return std::make_unique<Bluestein>(planner, shape, convolved);
}

}  // namespace crossfft::simd
