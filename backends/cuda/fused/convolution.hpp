// The kernel of convolutions and filters.
#pragma once

#include "backends/cuda/fused/frames.hpp"

namespace crossfft::cuda {

template <int Count>
struct ConvolutionBody {
  static constexpr int registers = Count == most_thread_points ? 80 : 64;

  template <class Block>
  CROSSFFT_DEVICE static void run(const Convolution& k, const std::byte* in, std::byte* out) {
    using Fft = BlockFft<Block, float, Count>;
    const Fft fft(k.rows);
    const Signal& signal = k.signal;
    const Frame frame = frame_of(fft, signal);
    const auto* const response =
        reinterpret_cast<const Pair<float>*>(k.response) + frame.channel * k.response_stride;

    typename Fft::Bins z{};
    read_frame(fft, signal, in, frame, z.v);
    fft.forward(z);
    fft.each_bin(
        z, [&](int bin, Pair<float>& value, int /*slot*/) { value = conj(value * response[bin]); });
    fft.inverse(z);
    if (fft.number() >= signal.channels * signal.frames) return;

    CROSSFFT_UNROLL for (Pair<float>& value : z.v) value = conj(value);
    const int overlap = signal.length - static_cast<int>(signal.hop);
    const Index first = frame.index * signal.hop - overlap;
    write_scalars(fft, z.v, reinterpret_cast<float*>(out) + (frame.channel * k.outputs + first),
                  overlap, static_cast<int>(std::min<Index>(k.outputs - first, signal.length)));
  }
};

}  // namespace crossfft::cuda
