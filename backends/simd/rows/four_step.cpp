// A long row as a matrix. The first sweep transforms its columns, twiddles them and writes them as
// rows. The second transforms the columns of that, which leaves the bins in their order.
#include <cmath>

#include "backends/simd/blocks.hpp"
#include "backends/simd/rows/rows.hpp"
#include "backends/simd/sizes.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::simd {
namespace {

class FourStep final : public Rows {
 public:
  FourStep(Radices& radices, const RowShape& shape, Index height)
      : kernels_(radices.kernels()),
        size_(kernels_.complex_bytes),
        height_(height),
        width_(shape.length / height),
        threads_(shape.threads),
        is_cold_(sizes::is_cold(2 * shape.length * size_, threads_)),
        meets_in_output_(!shape.in_place && shape.length * size_ > sizes::cached_row_bytes / 2),
        between_stride_(meets_in_output_ ? height_ * size_ : sizes::odd_lines(height_ * size_)),
        first_(radices,
               {height_, shape.inverse, 1, width_, Columns::Side{width_ * size_, 0, is_cold_}, {}},
               threads_),
        second_(radices,
                {width_, shape.inverse, 1, height_, Columns::Side{between_stride_, 0, is_cold_},
                 Columns::Side{height_ * size_, 0,
                               is_cold_ && (!meets_in_output_ || sizes::aliases(between_stride_))}},
                threads_),
        turn_{.to_stride = between_stride_,
              .from_is_padded = true,
              .to_is_padded = !meets_in_output_,
              .places = first_.columns().places()} {
    add_twiddles(shape);
    work_ = (first_.columns().passes() + 1 + second_.columns().passes()) * shape.length * size_;
    reserve(threads_ * std::max(first_.work_bytes(), second_.work_bytes()));
    between_ = reserve(meets_in_output_ ? 0 : width_ * between_stride_);
  }

  void run(const std::byte* in, std::byte* out, Index /*count*/, std::byte* scratch,
           Prefetch* prefetch) const override {
    std::byte* const between = meets_in_output_ ? out : scratch + between_;
    core::share_out(first_.count(), threads_, [&](Index index, Index worker) {
      const auto [offset, columns] = first_.at(index, in);
      if (columns <= 0) return;
      std::byte* const work = scratch + worker * first_.work_bytes();
      first_.columns().run(in + offset, work, columns, 1, work, prefetch);
      Transposition turn = turn_;
      turn.fine += offset;
      if (turn.coarse != nullptr) turn.coarse += offset;
      kernels_.transpose(turn, work, between + offset / size_ * between_stride_, height_, columns,
                         prefetch);
    });
    second_.run(between, out, scratch, prefetch);
  }

 private:
  /// A whole table would be as large as the data, so a large one is the product of two.
  void add_twiddles(const RowShape& shape) {
    const bool is_whole = shape.length * size_ <= sizes::cached_row_bytes / 4;
    turn_.period = core::round_up(
        is_whole ? height_ : static_cast<Index>(std::sqrt(static_cast<double>(height_))),
        kernels_.lanes);
    turn_.twiddle_stride = sizes::odd_lines((width_ + kernels_.lanes) * size_);
    const Index pitch = turn_.twiddle_stride / size_;
    const Roots roots(shape.length, shape.inverse);
    const auto table = [&](Index rows, Index step, double scale) {
      Table made(kernels_, rows * pitch);
      for (Index row = 0; row < rows; ++row) {
        for (Index j = 0; j < pitch; ++j) {
          made.set(row * pitch + j,
                   j < width_ && row < height_ ? roots(row * step * j) * scale : 0);
        }
      }
      return made;
    };
    fine_ = table(turn_.period, 1, shape.scale);
    if (!is_whole) coarse_ = table(core::ceil_div(height_, turn_.period), turn_.period, 1);
    turn_.fine = fine_.data();
    turn_.coarse = coarse_.data();
  }

  const Kernels& kernels_;
  Index size_, height_, width_;
  int threads_;
  bool is_cold_, meets_in_output_;
  Index between_stride_, between_ = 0;
  Blocks first_, second_;
  Table fine_, coarse_;
  Transposition turn_;
};

}  // namespace

RowsPtr four_step(Radices& radices, const RowShape& shape, Index height) {
  return std::make_unique<FourStep>(radices, shape, height);
}

}  // namespace crossfft::simd
