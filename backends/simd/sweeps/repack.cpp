#include "backends/simd/sweeps/repack.hpp"

namespace crossfft::simd {

Repack::Repack(const Kernels& kernels, const core::Layout& from, const core::Layout& to,
               int threads)
    : kernels_(kernels), threads_(threads) {
  const bool is_plain = threads == 1 && from.extents == to.extents &&
                        from.element.parts == to.element.parts &&
                        core::planes_of(from.element) == 1;
  const auto stride = [](const core::Layout& side, std::size_t axis) {
    return side.strides[axis] * core::bytes_of(side.element);
  };
  if (is_plain && from.element.scalar == core::Scalar::i16 && from.strides[1] == 1) {
    converts_ = true;
    rows_ = from.extents[0];
    columns_ = from.extents[1] * core::bytes_of(from.element) / 2;
    strides_ = {.from_stride = stride(from, 0), .to_stride = stride(to, 0)};
    return;
  }
  for (const std::size_t axis : {0, 1}) {
    if (is_plain && from.element == to.element && from.element.parts == core::Parts::interleaved &&
        from.strides[1 - axis] == 1 && to.strides[axis] == 1) {
      rows_ = from.extents[axis];
      columns_ = from.extents[1 - axis];
      strides_ = {.from_stride = stride(from, axis), .to_stride = stride(to, 1 - axis)};
      return;
    }
  }
  general_.emplace(from, to);
}

void Repack::run(core::Data from, core::Data to) const {
  if (general_) return general_->run(from, to, threads_);
  if (!converts_) return kernels_.transpose(strides_, from.re, to.re, rows_, columns_, nullptr);
  for (Index row = 0; row < rows_; ++row) {
    kernels_.from_int16(from.re + row * strides_.from_stride, to.re + row * strides_.to_stride,
                        columns_);
  }
}

}  // namespace crossfft::simd
