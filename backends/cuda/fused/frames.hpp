// Frames of a signal, between memory and the registers of a row's threads.
#pragma once

#include <algorithm>

#include "backends/cuda/fused/block_fft.hpp"

namespace crossfft::cuda {

struct Frame {
  int channel, index;
};

/// The row's frame. Rows past the last repeat it, since all threads must meet at each barrier.
template <class Fft>
CROSSFFT_DEVICE Frame frame_of(const Fft& fft, const Signal& signal) {
  const int number = std::min(fft.number(), signal.channels * signal.frames - 1);
  const int channel = signal.channels > 1 ? number / signal.frames : 0;
  return {channel, number - channel * signal.frames};
}

template <class T>
CROSSFFT_DEVICE bool holds_pairs(const T* scalars) {
  return reinterpret_cast<std::uintptr_t>(scalars) % sizeof(Pair<T>) == 0;
}

template <class S, class Fft>
CROSSFFT_DEVICE void read_scalars(const Fft& fft, const Signal& signal, const S* in, Frame frame,
                                  typename Fft::Points& v) {
  constexpr int count = std::tuple_size_v<typename Fft::Points>;
  const Index first = signal.start + frame.index * signal.hop;
  const S* const from = in + (frame.channel * signal.channel_stride + first);
  if (first >= 0 && first + signal.length <= signal.count && signal.length == 2 * fft.length() &&
      holds_pairs(from)) {
    const auto* const own = reinterpret_cast<const Pair<S>*>(from) + fft.thread();
    CROSSFFT_UNROLL for (int i = 0; i < count; ++i) {
      const Pair<S> pair = own[i * fft.threads()];
      v[i] = {static_cast<float>(pair.re), static_cast<float>(pair.im)};
    }
    return;
  }
  const auto within = [&](Index j) {
    return static_cast<int>(j < 0 ? 0 : (j < signal.length ? j : signal.length));
  };
  const int begin = within(-first);
  const int end = within(signal.count - first);
  const auto at = [&](int j) { return j >= begin && j < end ? static_cast<float>(from[j]) : 0; };
  CROSSFFT_UNROLL for (int i = 0; i < count; ++i) {
    v[i] = {at(2 * fft.point(i)), at(2 * fft.point(i) + 1)};
  }
}

template <class Fft>
CROSSFFT_DEVICE void read_frame(const Fft& fft, const Signal& signal, const std::byte* in,
                                Frame frame, typename Fft::Points& v) {
  if (signal.scalar == core::Scalar::i16) {
    return read_scalars(fft, signal, reinterpret_cast<const std::int16_t*>(in), frame, v);
  }
  read_scalars(fft, signal, reinterpret_cast<const float*>(in), frame, v);
}

/// Writes the row's scalars from `begin` up to `end`.
template <class Fft>
CROSSFFT_DEVICE void write_scalars(const Fft& fft, const typename Fft::Points& v, float* to,
                                   int begin, int end) {
  constexpr int count = std::tuple_size_v<typename Fft::Points>;
  const auto is_kept = [&](int j) { return j >= begin && j < end; };
  if (holds_pairs(to) && (begin | end) % 2 == 0) {
    CROSSFFT_UNROLL for (int i = 0; i < count; ++i) {
      if (is_kept(2 * fft.point(i))) reinterpret_cast<Pair<float>*>(to)[fft.point(i)] = v[i];
    }
    return;
  }
  CROSSFFT_UNROLL for (int i = 0; i < count; ++i) {
    const int j = 2 * fft.point(i);
    if (is_kept(j)) to[j] = v[i].re;
    if (is_kept(j + 1)) to[j + 1] = v[i].im;
  }
}

}  // namespace crossfft::cuda
