// The transform that all fused kernels share: a row in the registers of some of a block's threads.
// It is Stockham's algorithm, whose radix is the points that a thread holds, with a smaller last
// pass. Between passes the points change threads through shared memory.
#pragma once

#include "backends/cuda/fused/butterflies.hpp"
#include "backends/cuda/fused/kernels.hpp"

namespace crossfft::cuda {

/// `Block` stands for CUDA's built-in variables and functions; launch.cu defines it.
template <class Block, class T, int Count = most_thread_points>
class BlockFft {
 public:
  /// Of a row's n threads, thread t holds points t, t + n, t + 2n and so on.
  using Points = std::array<Pair<T>, Count>;

  /// Of a real row, a thread holds bin `point(i)` in `v[i]` and its mirror image, `length() -
  /// point(i)`, in `v[Count - 1 - i]`. That leaves the middle bin, which thread 0 has.
  struct Bins {
    Points v;
    Pair<T> middle;
  };

  CROSSFFT_DEVICE explicit BlockFft(const BlockRows& rows) : rows_(rows) {}

  CROSSFFT_DEVICE bool is_real() const { return rows_.is_real; }
  CROSSFFT_DEVICE int threads() const { return 1 << rows_.log2_threads; }
  CROSSFFT_DEVICE int length() const { return Count * threads(); }
  CROSSFFT_DEVICE int bins() const { return length() + (is_real() ? 1 : 0); }
  CROSSFFT_DEVICE int thread() const { return Block::thread() & (threads() - 1); }
  CROSSFFT_DEVICE int point(int i) const { return thread() + i * threads(); }

  /// Within the block.
  CROSSFFT_DEVICE int row() const { return Block::thread() >> rows_.log2_threads; }
  CROSSFFT_DEVICE int rows() const { return Block::threads() >> rows_.log2_threads; }
  /// Within the grid.
  CROSSFFT_DEVICE int number() const { return Block::index() * rows() + row(); }

  /// Turns the points in `z.v` into their bins.
  CROSSFFT_DEVICE void forward(Bins& z) const {
    transform(z.v);
    if (is_real()) to_real_bins(z, 1);
  }

  /// Turns conjugated bins into conjugated points. It divides by nothing.
  CROSSFFT_DEVICE void inverse(Bins& z) const {
    if (is_real()) from_real_bins(z);
    transform(z.v);
  }

  /// Calls `visit(bin, value, slot)` for each of the thread's bins. Slots count up to `Count`.
  template <class Visit>
  CROSSFFT_DEVICE void each_bin(Bins& z, const Visit& visit) const {
    const int last = is_real() ? length() - thread() : point(Count - 1);
    CROSSFFT_UNROLL for (int i = 0; i < Count / 2; ++i) {
      visit(point(i), z.v[i], i);
      visit(last - i * threads(), z.v[Count - 1 - i], Count - 1 - i);
    }
    if (is_real() && thread() == 0) visit(length() / 2, z.middle, Count);
  }

  /// Of one sample from each thread of the row. Between transforms, `turn` is 0 and then 1.
  CROSSFFT_DEVICE Pair<T> sum(Pair<T> own, int turn) const {
    own = sum_of_lanes(own, threads());
    if (threads() <= warp_threads) return own;
    Pair<T>* const of_warps = shared() + turn * (shared_sums / 2);
    const int warps = threads() / warp_threads;
    if (Block::thread() % warp_threads == 0) of_warps[Block::thread() / warp_threads] = own;
    Block::sync();
    return sum_of_lanes(of_warps[row() * warps + (thread() & (warps - 1))], warps);
  }

  /// Waits for the row's threads.
  CROSSFFT_DEVICE void sync() const {
    threads() > warp_threads ? Block::sync() : Block::sync_warp();
  }

  /// Room for the bins of one of the block's rows. Every transform overwrites it.
  CROSSFFT_DEVICE Pair<T>* shared_row(int index) const {
    return shared() + shared_sums + index * padded(length());
  }

  CROSSFFT_DEVICE void transform(Points& v) const {
    butterfly<Count, 1>(v.data());
    CROSSFFT_UNROLL for (int done = bits; done <= most_log2_threads; done += bits) {
      if (rows_.log2_threads < done) break;
      exchange(v, done - bits);
      pass<Count>(v, done);
    }
    const int rest = rows_.log2_threads % bits;
    if (rest == 0) return;
    const int done = rows_.log2_threads + bits - rest;
    exchange(v, done - bits);
    last_pass(v, done, rest);
  }

  /// After `transform`, which took the real row's pairs for complex points.
  CROSSFFT_DEVICE void to_real_bins(Bins& z, T scale) const {
    Pair<T>* const points = shared_row(row());
    sync();
    CROSSFFT_UNROLL for (int i = Count / 2; i < Count; ++i) points[point(i)] = z.v[i];
    sync();
    CROSSFFT_UNROLL for (int i = 0; i < Count / 2; ++i) z.v[Count - 1 - i] = points[mirror_of(i)];
    z.middle = conj(z.v[Count - 1]) * scale;
    if (thread() == 0) z.v[Count - 1] = z.v[0];
    real_butterflies(z.v, scale / 2);
  }

  CROSSFFT_DEVICE void from_real_bins(Bins& z) const {
    if (thread() == 0) z.v[0].im = z.v[Count - 1].im = 0;
    real_butterflies(z.v, 1);
    if (thread() == 0) z.v[Count - 1] = conj(z.middle) * T{2};
    Pair<T>* const points = shared_row(row());
    sync();
    CROSSFFT_UNROLL for (int i = 0; i < Count / 2; ++i) points[mirror_of(i)] = z.v[Count - 1 - i];
    sync();
    CROSSFFT_UNROLL for (int i = Count / 2; i < Count; ++i) z.v[i] = points[point(i)];
  }

 private:
  static constexpr int bits = std::countr_zero(unsigned{Count});
  // Fewer points to a thread serve only short rows.
  static constexpr int most_log2_threads =
      Count == most_thread_points ? std::countr_zero(unsigned{most_row_threads}) : 4;

  CROSSFFT_DEVICE static Pair<T>* shared() { return reinterpret_cast<Pair<T>*>(Block::shared()); }

  /// A gap after each thread's points spreads a pass's writes over all banks.
  CROSSFFT_DEVICE static int padded(int point) { return point + (point >> bits); }

  /// Point 0 has no mirror image, and stands in for the middle one.
  CROSSFFT_DEVICE int mirror_of(int i) const {
    return i == 0 && thread() == 0 ? length() / 2 : length() - point(i);
  }

  CROSSFFT_DEVICE Pair<T> root(int level, int k) const {
    return reinterpret_cast<const Pair<T>*>(rows_.roots)[level * most_row_threads + k];
  }

  CROSSFFT_DEVICE Pair<T> sum_of_lanes(Pair<T> own, int lanes) const {
    CROSSFFT_UNROLL for (int distance = 1; distance < warp_threads; distance *= 2) {
      if (distance < lanes) own.re += Block::swap_lanes(own.re, distance);
      if (distance < lanes && !is_real()) own.im += Block::swap_lanes(own.im, distance);
    }
    return own;
  }

  /// After a pass that joined transforms of 2^`joined` points.
  CROSSFFT_DEVICE void exchange(Points& v, int joined) const {
    Pair<T>* const points = shared_row(row());
    const int low = thread() & ((1 << joined) - 1);
    Pair<T>* const to = points + padded((thread() - low) * Count + low);
    sync();
    CROSSFFT_UNROLL for (int i = 0; i < Count; ++i) to[i * padded(1 << joined)] = v[i];
    sync();
    const Pair<T>* const from = points + padded(thread());
    CROSSFFT_UNROLL for (int i = 0; i < Count; ++i) v[i] = from[padded(i * threads())];
  }

  /// Joins transforms of 2^`done` points, `Radix` at a time. Only the twiddles of powers of two
  /// are read, since a load costs more than a product.
  template <int Radix>
  CROSSFFT_DEVICE void pass(Points& v, int done) const {
    constexpr int count = Count / Radix;
    constexpr int radix_bits = std::countr_zero(unsigned{Radix});
    std::array<Pair<T>, Radix> twiddles{};
    CROSSFFT_UNROLL for (int bit = 0; bit < radix_bits; ++bit) {
      twiddles[1 << bit] = root(done + radix_bits - bit, thread() & ((1 << done) - 1));
    }
    CROSSFFT_UNROLL for (int m = 1; m < Radix; ++m) {
      const int part = m > 4 && m % 4 != 0 ? m % 4 : m & -m;
      if (part != m) twiddles[m] = twiddles[part] * twiddles[m - part];
      CROSSFFT_UNROLL for (int j = 0; j < count; ++j) {
        v[j + count * m] = turned(v[j + count * m], j * m * 32 / Count) * twiddles[m];
      }
    }
    CROSSFFT_UNROLL for (int j = 0; j < count; ++j) butterfly<Radix, count>(&v[j]);
  }

  template <int Bits = 1>
  CROSSFFT_DEVICE void last_pass(Points& v, int done, int rest) const {
    if constexpr (Bits < bits) {
      rest == Bits ? pass<1 << Bits>(v, done) : last_pass<Bits + 1>(v, done, rest);
    }
  }

  /// Between the points of the half-length transform and the bins, either way.
  CROSSFFT_DEVICE void real_butterflies(Points& v, T scale) const {
    const Pair<T> first = root(rows_.log2_threads + bits + 1, thread()) * scale;
    CROSSFFT_UNROLL for (int i = 0; i < Count / 2; ++i) {
      const Pair<T> mirrored = conj(v[Count - 1 - i]);
      const Pair<T> even = (v[i] + mirrored) * scale;
      const Pair<T> odd = turned(v[i] - mirrored, 8) * turned(first, i * 16 / Count);
      v[i] = even + odd;
      v[Count - 1 - i] = conj(even - odd);
    }
  }

  BlockRows rows_;
};

}  // namespace crossfft::cuda
