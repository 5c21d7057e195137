// A long row as a matrix. The first sweep transforms its columns, twiddles them and writes them as
// rows. The second transforms the columns of that, which leaves the bins in their order.
#include <bit>
#include <cmath>

#include "backends/simd/blocks.hpp"
#include "backends/simd/columns.hpp"
#include "backends/simd/rows.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::simd {
namespace {

/// Rows that far apart spread over all the sets of a cache.
Index odd_lines(Index bytes) { return (core::ceil_div(bytes, line_bytes) | 1) * line_bytes; }

class FourStep final : public Rows {
 public:
  FourStep(Radices& radices, const RowShape& shape, Index height)
      : kernels_(radices.kernels()),
        size_(kernels_.complex_bytes),
        height_(height),
        width_(shape.length / height),
        threads_(shape.threads),
        is_cold_(shape.length * size_ > IKNOB(COLD, 512 * core::KiB)),
        meets_in_output_(!shape.in_place && shape.length * size_ > IKNOB(MEET, 128 * core::KiB)),
        streams_(shape.length * size_ >= IKNOB(NT, 16 * core::MiB) && height_ * size_ % line_bytes == 0),
        between_stride_(meets_in_output_ ? height_ * size_ : odd_lines(height_ * size_)),
        first_blocks_(kernels_, height_, width_, width_ * size_, is_cold_, threads_),
        second_blocks_(kernels_, width_, height_, height_ * size_, is_cold_, threads_),
        first_(radices, {height_, shape.inverse, 1, first_blocks_.most_columns(),
                         Columns::Side{width_ * size_}, {}}),
        second_(radices, {width_, shape.inverse, 1, second_blocks_.most_columns(),
                          Columns::Side{between_stride_}, Columns::Side{height_ * size_}}),
        work_bytes_(core::round_up(std::max(first_.work_bytes(), second_.work_bytes()), line_bytes)) {
    turn_ = {.to_stride = between_stride_,
             .from_is_padded = true,
             .to_is_padded = !meets_in_output_,
             .places = first_.places(),
 .streams = streams_};
    add_twiddles(shape);
    work_ = (first_.sweeps() + 1 + second_.sweeps()) * shape.length * size_;
    reserve(threads_ * work_bytes_);
    between_ = reserve(meets_in_output_ ? 0 : width_ * between_stride_);
  }

  void run(const std::byte* in, std::byte* out, Index /*count*/, std::byte* scratch,
           Prefetch* given) const override {
    std::byte* const between = meets_in_output_ ? out : scratch + between_;
    core::share_out(first_blocks_.count(), threads_, [&](Index index, Index worker) {
      const auto [first, columns] = first_blocks_.at(index, in);
      if (columns <= 0) return;
      Prefetch ahead;
      if (is_cold_) {
        const auto next = first_blocks_.at(index + 1, in);
        ahead = {region(in + next.first * size_, next.columns * size_, width_ * size_, height_),
                 region(between + next.first * between_stride_, streams_ ? 0 : height_ * size_, between_stride_, next.columns), pace_ * (first_.sweeps() + 1) * height_ * columns * size_ / 8};
      }
      Prefetch* const prefetch = is_cold_ ? (pf_ ? &ahead : nullptr) : threads_ == 1 ? given : nullptr;
      std::byte* const work = scratch + worker * work_bytes_;
      first_.run(in + first * size_, work, columns, 1, work, prefetch);
      Transposition turn = turn_;
      turn.fine += first * size_;
      if (turn.coarse != nullptr) turn.coarse += first * size_;
      kernels_.transpose(turn, work, between + first * between_stride_, height_, columns, prefetch);
    });
    core::share_out(second_blocks_.count(), threads_, [&](Index index, Index worker) {
      const auto [first, columns] = second_blocks_.at(index, out);
      if (columns <= 0) return;
      Prefetch ahead;
      if (is_cold_) {
        const auto next = second_blocks_.at(index + 1, out);
        const Index offset = next.first * size_;
        ahead = {region(between + offset, next.columns * size_, between_stride_, width_),
                 region(out + offset, meets_in_output_ ? 0 : next.columns * size_, height_ * size_, width_), pace_ * second_.sweeps() * width_ * columns * size_ / 8};
      }
      second_.run(between + first * size_, out + first * size_, columns, 1,
                  scratch + worker * work_bytes_,
                  is_cold_ ? (pf_ ? &ahead : nullptr) : threads_ == 1 ? given : nullptr);
    });
  }

 private:
  /// A whole table would be as large as the data, so a large one is the product of two.
  void add_twiddles(const RowShape& shape) {
    const bool is_whole = shape.length * size_ <= IKNOB(WHOLE, 64 * core::KiB);
    turn_.period = core::round_up(
        is_whole ? height_ : static_cast<Index>(std::sqrt(static_cast<double>(height_))), kernels_.lanes);
    turn_.twiddle_stride = odd_lines((width_ + kernels_.lanes) * size_);
    const Index pitch = turn_.twiddle_stride / size_;
    const Roots roots(shape.length, shape.inverse);
    const auto table = [&](Index rows, Index step, double scale) {
      Table made(kernels_, rows * pitch);
      for (Index row = 0; row < rows; ++row) {
        for (Index j = 0; j < pitch; ++j) {
          made.set(row * pitch + j, j < width_ && row < height_ ? roots(row * step * j) * scale : 0);
        }
      }
      return made;
    };
    fine_ = table(turn_.period + kernels_.lanes, 1, shape.scale);
    if (!is_whole) coarse_ = table(core::ceil_div(height_, turn_.period), turn_.period, 1);
    turn_.fine = fine_.data();
    turn_.coarse = coarse_.data();
  }

  const Kernels& kernels_;
  Index size_, height_, width_;
  int threads_;
  Index pace_ = IKNOB(PACE, 8);
  bool pf_ = IKNOB(PF, 1) && (width_ * size_ % 4096 != 0 || height_ < IKNOB(PFLEN, 512));
  bool is_cold_, meets_in_output_, streams_;
  Index between_stride_, between_ = 0;
  Blocks first_blocks_, second_blocks_;
  Columns first_, second_;
  Index work_bytes_;
  Table fine_, coarse_;
  Transposition turn_;
};

}  // namespace

RowsPtr four_step(Radices& radices, const RowShape& shape, Index height) {
  return std::make_unique<FourStep>(radices, shape, height);
}

}  // namespace crossfft::simd
