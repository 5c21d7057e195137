#include "backends/simd/blocks.hpp"

#include <bit>

#include "backends/simd/sizes.hpp"

namespace crossfft::simd {
namespace {

bool has_cold_side(const Columns::Shape& shape) {
  return (shape.from && shape.from->is_cold) || (shape.to && shape.to->is_cold);
}

Index block_bytes_for(const Kernels& kernels, const Columns::Shape& shape, int threads) {
  const Index row_bytes = shape.width * kernels.complex_bytes;
  Index run = std::max(sizes::block_bytes / shape.length, line_bytes);
  if (has_cold_side(shape)) {
    run = std::max(run, std::clamp(sizes::cold_block_bytes / shape.length,
                                   sizes::least_cold_run_bytes, sizes::most_cold_run_bytes));
  }
  run = std::min(run / line_bytes * line_bytes, core::round_up(row_bytes, kernels.vector_bytes()));
  // Two to a thread, so that a block left over does not double the time.
  const Index share = core::round_up(core::ceil_div(row_bytes, Index{2} * threads), line_bytes);
  return threads > 1 ? std::min(run, share) : run;
}

/// Whether all rows start alike within a cache line, and are long enough to repay one more block.
bool is_worth_aligning(const Columns::Shape& shape, Index row_bytes) {
  const auto side = shape.to ? shape.to : shape.from;
  return side && side->stride % line_bytes == 0 && row_bytes >= 8 * line_bytes;
}

Columns::Shape block_of(Columns::Shape shape, Index columns) {
  // A single block is read in order, which the hardware foresees.
  if (columns >= shape.width) {
    if (shape.from) shape.from->is_cold = false;
    if (shape.to) shape.to->is_cold = false;
  }
  shape.width = columns;
  return shape;
}

}  // namespace

Blocks::Blocks(Radices& radices, const Columns::Shape& shape, int threads)
    : threads_(threads),
      size_bits_(std::countr_zero(static_cast<std::uint64_t>(radices.kernels().complex_bytes))),
      row_bytes_(shape.width << size_bits_),
      block_bytes_(block_bytes_for(radices.kernels(), shape, threads)),
      shift_mask_(block_bytes_ < row_bytes_ && is_worth_aligning(shape, row_bytes_)
                      ? line_bytes - radices.kernels().complex_bytes
                      : 0),
      count_(core::ceil_div(row_bytes_ + static_cast<Index>(shift_mask_), block_bytes_)),
      columns_(radices, block_of(shape, block_bytes_ >> size_bits_)) {}

void Blocks::run(const std::byte* from, std::byte* to, std::byte* work, Prefetch* prefetch) const {
  core::share_out(count_, threads_, [&](Index index, Index worker) {
    const auto [offset, columns] = at(index, to);
    if (columns <= 0) return;
    columns_.run(from + offset, to + offset, columns, 1, work + worker * work_bytes(), prefetch);
  });
}

}  // namespace crossfft::simd
