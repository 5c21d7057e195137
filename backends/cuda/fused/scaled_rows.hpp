// The kernel of plain transforms that are scaled.
#pragma once

#include <algorithm>

#include "backends/cuda/fused/block_fft.hpp"

namespace crossfft::cuda {

template <class T, int Count>
struct ScaledRowsBody {
  static constexpr int registers = sizeof(T) * Count > 64 ? 128 : 64;

  template <class Block>
  CROSSFFT_DEVICE static void run(const ScaledRows& k, const std::byte* in, std::byte* out) {
    using Fft = BlockFft<Block, T, Count>;
    const Fft fft(k.rows);
    const int row = std::min(fft.number(), k.count - 1);
    const auto* const from = reinterpret_cast<const Pair<T>*>(in) + row * k.in_pitch;
    const auto scale = static_cast<T>(k.scale);
    // An inverse is the forward transform between conjugates.
    const T sign = k.inverse ? -1 : 1;

    typename Fft::Bins z{};
    if (fft.is_real() && k.inverse) {
      fft.each_bin(z, [&](int bin, Pair<T>& value, int /*slot*/) { value = conj(from[bin]); });
      fft.from_real_bins(z);
    } else {
      CROSSFFT_UNROLL for (int i = 0; i < Count; ++i) {
        const Pair<T> value = from[fft.point(i)];
        z.v[i] = {value.re, sign * value.im};
      }
    }
    fft.transform(z.v);

    auto* const to = reinterpret_cast<Pair<T>*>(out) + row * k.out_pitch;
    if (fft.is_real() && !k.inverse) {
      fft.to_real_bins(z, scale);
      if (fft.number() != row) return;
      return fft.each_bin(z, [&](int bin, Pair<T> value, int /*slot*/) { to[bin] = value; });
    }
    if (fft.number() != row) return;
    CROSSFFT_UNROLL for (int i = 0; i < Count; ++i) {
      to[fft.point(i)] = {z.v[i].re * scale, z.v[i].im * (sign * scale)};
    }
  }
};

/// A real row of two points is a single complex one, which no transform need touch.
template <class T>
struct RealPairsBody {
  static constexpr int registers = 64;

  template <class Block>
  CROSSFFT_DEVICE static void run(const ScaledRows& k, const std::byte* in, std::byte* out) {
    const int row = Block::index() * Block::threads() + Block::thread();
    if (row >= k.count) return;
    const auto* const from = reinterpret_cast<const Pair<T>*>(in) + row * k.in_pitch;
    auto* const to = reinterpret_cast<Pair<T>*>(out) + row * k.out_pitch;
    const Pair<T> x = k.inverse ? Pair<T>{from[0].re, from[1].re} : from[0];
    const Pair<T> y = Pair<T>{x.re + x.im, x.re - x.im} * static_cast<T>(k.scale);
    to[0] = {y.re, k.inverse ? y.im : 0};
    if (!k.inverse) to[1] = {y.im, 0};
  }
};

}  // namespace crossfft::cuda
