// Runs the operations of core/kernels/row_kernels.hpp and of the files that build on it.
#include "backends/cuda/kernels.hpp"
#include "core/kernels/all_rows.hpp"

namespace crossfft::cuda {
namespace {

using core::Index;

constexpr int block_threads = 256;
template <class Rows, class = void>
constexpr int positions_per_thread = 8;
template <class Rows>
constexpr int positions_per_thread<Rows, std::enable_if_t<Rows::loops>> = 1;

/// A thread's positions lie a block apart, which is `row_step` rows and `column_step` columns.
template <class Rows>
__global__ void __launch_bounds__(block_threads)
    rows_kernel(Rows op, Index rows, Index columns, int row_step, int column_step) {
  constexpr int per_thread = positions_per_thread<Rows>;
  // cuFFT works from first to last, so going backwards meets the part that is still in the cache.
  const Index first =
      Index{gridDim.x - 1 - blockIdx.x} * (block_threads * per_thread) + threadIdx.x;
  // A division in 64 bits takes several times as long.
  const Index first_row = (first | columns) >> 32 == 0
                              ? static_cast<unsigned>(first) / static_cast<unsigned>(columns)
                              : first / columns;
  const auto visit = [&](auto at) {
    Index row = first_row;
    Index column = first - row * columns;
#pragma unroll
    for (int i = 0; i < per_thread; ++i) {
      if (row < rows) at(i, row, column);
      row += row_step;
      column += column_step;
      if (column >= columns) {
        column -= columns;
        ++row;
      }
    }
  };
  decltype(op.load(0, 0)) values[per_thread];
  visit([&](int i, Index row, Index column) { values[i] = op.load(row, column); });
  visit([&](int i, Index row, Index column) { op.store(row, column, values[i]); });
}

template <class Kernel>
cudaError_t launch(const Kernel& kernel, core::Data from, core::Data to, cudaStream_t stream) {
  core::run_rows(kernel, from, to, [&](auto op) {
    const Index columns = op.columns();
    const auto blocks = static_cast<unsigned>(
        core::ceil_div(op.rows() * columns, block_threads * positions_per_thread<decltype(op)>));
    rows_kernel<<<blocks, block_threads, 0, stream>>>(op, op.rows(), columns,
                                                      static_cast<int>(block_threads / columns),
                                                      static_cast<int>(block_threads % columns));
  });
  return cudaGetLastError();
}

cudaError_t launch(const core::Remap& kernel, core::Data from, core::Data to, cudaStream_t stream) {
  return launch_remap(kernel, from, to, stream);
}

cudaError_t launch(const core::Frames& kernel, core::Data from, core::Data to,
                   cudaStream_t stream) {
  return launch_frames(kernel, from, to, stream);
}

cudaError_t launch(const core::Medians& kernel, core::Data from, core::Data to,
                   cudaStream_t stream) {
  return launch_medians(kernel, from, to, stream);
}

}  // namespace

cudaError_t launch_kernel(const core::Kernel& kernel, core::Data from, core::Data to,
                          cudaStream_t stream) {
  return std::visit([&](const auto& k) { return launch(k, from, to, stream); }, kernel);
}

}  // namespace crossfft::cuda
