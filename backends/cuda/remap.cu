// Gathers and scatters. A block moves one tile of the first two axes; where the two sides are
// fastest along different axes it turns the tile in shared memory, so both are coalesced.
#include <algorithm>
#include <bit>

#include "backends/cuda/kernels.hpp"
#include "core/kernels/row_kernels.hpp"

namespace crossfft::cuda {
namespace {

using core::Index;
using core::Pair;
using core::Parts;
using core::Remap;

constexpr int block_threads = 256;
constexpr int per_thread = 4;
constexpr int tile_bits = 10;
constexpr int tile_elements = block_threads * per_thread;
static_assert(tile_elements == 1 << tile_bits);

/// How an array's elements are reached. Complex ones need only be aligned for their parts.
enum class Access { real, pairs, parts };

template <class T>
struct Array {
  Array(core::Data data, Parts kind)
      : re(reinterpret_cast<T*>(data.re)), im(reinterpret_cast<T*>(data.im)) {
    if (kind == Parts::split) access = Access::parts;
    if (kind != Parts::interleaved) return;
    access = core::is_aligned(re, sizeof(Pair<T>)) ? Access::pairs : Access::parts;
    im = re + 1;
    shift = 1;
  }

  __device__ Pair<T> load(Index at) const {
    if (access == Access::pairs) return reinterpret_cast<const Pair<T>*>(re)[at];
    return {re[at << shift], access == Access::real ? T{0} : im[at << shift]};
  }

  __device__ void store(Index at, Pair<T> value) const {
    if (access == Access::pairs) {
      reinterpret_cast<Pair<T>*>(re)[at] = value;
      return;
    }
    re[at << shift] = value.re;
    if (access != Access::real) im[at << shift] = value.im;
  }

  T* re;
  T* im;
  Access access = Access::real;
  int shift = 0;
};

struct Grid {
  Remap::Axis axes[Remap::max_rank];
  unsigned tiles[Remap::max_rank];
  int rank;
  int column_bits;  // a tile is 2^column_bits wide
};

template <class D, class S>
__device__ Pair<D> scaled(Pair<S> value, D scale) {
  return {static_cast<D>(value.re) * scale, static_cast<D>(value.im) * scale};
}

__device__ int within_tile(Index left) {
  return static_cast<int>(min(max(left, Index{0}), Index{tile_elements}));
}

template <class S, class D, bool Transposes>
__global__ void __launch_bounds__(block_threads)
    tiled_kernel(Array<S> from, Array<D> to, D scale, const CROSSFFT_GRID_CONSTANT Grid grid) {
  const int column_bits = grid.column_bits;
  const int row_bits = tile_bits - column_bits;
  const Remap::Axis& across = grid.axes[0];
  const Remap::Axis& down = grid.axes[1];

  // cuFFT works from first to last, so going backwards meets the part that is still in the cache.
  const unsigned block = gridDim.x - 1 - blockIdx.x;
  unsigned rest = block / grid.tiles[0];
  const Index first_column = Index{block - rest * grid.tiles[0]} << column_bits;
  const Index first_row = Index{grid.rank > 2 ? rest % grid.tiles[1] : rest} << row_bits;
  Index source = first_column * across.from_stride + first_row * down.from_stride;
  Index target = first_column * across.to_stride + first_row * down.to_stride;
  int filled_rows = within_tile(down.filled - first_row);
  for (int i = 2; i < grid.rank; ++i) {
    rest /= grid.tiles[i - 1];
    const Index position = rest % grid.tiles[i];
    source += position * grid.axes[i].from_stride;
    target += position * grid.axes[i].to_stride;
    if (position >= grid.axes[i].filled) filled_rows = 0;
  }
  const int filled_columns = within_tile(across.filled - first_column);
  const int columns = within_tile(across.extent - first_column);
  const int rows = within_tile(down.extent - first_row);

  Pair<S> values[per_thread];
#pragma unroll
  for (int i = 0; i < per_thread; ++i) {
    const int place = i * block_threads + threadIdx.x;
    const int column = Transposes ? place >> row_bits : place & ((1 << column_bits) - 1);
    const int row = Transposes ? place & ((1 << row_bits) - 1) : place >> column_bits;
    const bool filled = column < filled_columns && row < filled_rows;
    values[i] = filled ? from.load(source + column * across.from_stride + row * down.from_stride)
                       : Pair<S>{};
  }

  if constexpr (Transposes) {
    __shared__ Pair<S> tile[tile_elements + tile_elements / 32];
    const auto padded = [&](int place) { return place + (place >> max(column_bits, 5)); };
#pragma unroll
    for (int i = 0; i < per_thread; ++i) {
      const int place = i * block_threads + threadIdx.x;
      tile[padded(((place & ((1 << row_bits) - 1)) << column_bits) + (place >> row_bits))] =
          values[i];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < per_thread; ++i) values[i] = tile[padded(i * block_threads + threadIdx.x)];
  }

#pragma unroll
  for (int i = 0; i < per_thread; ++i) {
    const int place = i * block_threads + threadIdx.x;
    const int column = place & ((1 << column_bits) - 1);
    const int row = place >> column_bits;
    if (column < columns && row < rows) {
      to.store(target + column * across.to_stride + row * down.to_stride, scaled(values[i], scale));
    }
  }
}

/// For many short axes, whose tiles would be nearly empty.
template <class S, class D>
__global__ void __launch_bounds__(block_threads)
    elementwise_kernel(Array<S> from, Array<D> to, D scale,
                       const CROSSFFT_GRID_CONSTANT Grid grid) {
  Index rest = Index{blockIdx.x} * block_threads + threadIdx.x;
  Index source = 0;
  Index target = 0;
  bool filled = true;
  for (int i = 0; i < grid.rank; ++i) {
    const Remap::Axis& axis = grid.axes[i];
    const Index outer = rest / axis.extent;
    const Index position = rest - outer * axis.extent;
    source += position * axis.from_stride;
    target += position * axis.to_stride;
    filled = filled && position < axis.filled;
    rest = outer;
  }
  if (rest == 0) to.store(target, scaled(filled ? from.load(source) : Pair<S>{}, scale));
}

int bits_for(Index extent) { return std::bit_width(static_cast<std::uint64_t>(extent - 1)); }

template <class S, class D>
void launch(const Remap& remap, core::Data from_data, core::Data to_data, cudaStream_t stream) {
  const int widest = std::min(bits_for(remap.axes[0].extent), tile_bits);
  const int squarest = std::max(tile_bits / 2, tile_bits - bits_for(remap.axes[1].extent));
  Grid grid{{}, {}, remap.rank, remap.transposes ? std::min(widest, squarest) : widest};
  Index blocks = 1;
  Index elements = 1;
  for (int i = 0; i < remap.rank; ++i) {
    const int bits = i == 0 ? grid.column_bits : (i == 1 ? tile_bits - grid.column_bits : 0);
    grid.axes[i] = remap.axes[i];
    grid.tiles[i] = static_cast<unsigned>(core::ceil_div(remap.axes[i].extent, Index{1} << bits));
    blocks *= grid.tiles[i];
    elements *= remap.axes[i].extent;
  }

  auto* kernel = remap.transposes ? tiled_kernel<S, D, true> : tiled_kernel<S, D, false>;
  if (elements < blocks * (tile_elements / 8)) {
    kernel = elementwise_kernel<S, D>;
    blocks = core::ceil_div(elements, block_threads);
  }
  kernel<<<static_cast<unsigned>(blocks), block_threads, 0, stream>>>(
      Array<S>(from_data, remap.from.parts), Array<D>(to_data, remap.to.parts),
      static_cast<D>(remap.scale), grid);
}

}  // namespace

cudaError_t find_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, tiled_kernel<float, float, false>);
}

cudaError_t launch_remap(const Remap& kernel, core::Data from, core::Data to, cudaStream_t stream) {
  switch (kernel.from.scalar) {
    case core::Scalar::f32: launch<float, float>(kernel, from, to, stream); break;
    case core::Scalar::f64: launch<double, double>(kernel, from, to, stream); break;
    case core::Scalar::i16: launch<std::int16_t, float>(kernel, from, to, stream); break;
  }
  return cudaGetLastError();
}

}  // namespace crossfft::cuda
