// The kernels of Welch's method and the STFT.
#pragma once

#include "backends/cuda/fused/frames.hpp"
#include "core/kernels/spectral_rows.hpp"

namespace crossfft::cuda {

/// Twice over: the second mean is what rounding left of an offset that dwarfs the signal.
template <class Fft>
CROSSFFT_DEVICE void remove_mean(const Fft& fft, int scalars, typename Fft::Points& v) {
  const float share = (fft.is_real() ? 1.F : 2.F) / static_cast<float>(scalars);
  CROSSFFT_UNROLL for (int turn = 0; turn < 2; ++turn) {
    Pair<float> mean{};
    CROSSFFT_UNROLL for (const Pair<float>& z : v) mean = mean + z * share;
    if (fft.is_real()) mean.re += mean.im;
    mean = fft.sum(mean, turn);
    if (fft.is_real()) mean.im = mean.re;
    CROSSFFT_UNROLL for (Pair<float>& z : v) z = z - mean;
    if (scalars == 2 * fft.length()) continue;
    CROSSFFT_UNROLL for (int i = 0; i < most_thread_points; ++i) {
      if (2 * fft.point(i) >= scalars) v[i].re = 0;
      if (2 * fft.point(i) + 1 >= scalars) v[i].im = 0;
    }
  }
}

template <class Fft>
CROSSFFT_DEVICE typename Fft::Bins spectrum_of(const Fft& fft, const Segments& k,
                                               const std::byte* in, Frame frame) {
  typename Fft::Bins z{};
  read_frame(fft, k.signal, in, frame, z.v);
  if (k.detrends) remove_mean(fft, k.signal.length, z.v);
  const auto* const window = reinterpret_cast<const Pair<float>*>(k.window) + fft.thread();
  CROSSFFT_UNROLL for (int i = 0; i < most_thread_points; ++i) {
    const Pair<float> weights = window[i * fft.threads()];
    z.v[i] = {z.v[i].re * weights.re, z.v[i].im * weights.im};
  }
  fft.forward(z);
  return z;
}

struct SpectrogramBody {
  static constexpr int registers = 64;

  template <class Block>
  CROSSFFT_DEVICE static void run(const Spectrogram& k, const std::byte* in, std::byte* out) {
    using Form = core::Levels::Form;
    const BlockFft<Block, float> fft(k.segments.rows);
    const Signal& signal = k.segments.signal;
    auto z = spectrum_of(fft, k.segments, in, frame_of(fft, signal));
    const bool writes = fft.number() < signal.channels * signal.frames;
    float* const to =
        reinterpret_cast<float*>(out) + Index{fft.number()} * fft.bins() * (k.form ? 1 : 2);
    const auto weight = [&](bool is_end) { return is_end ? 1.F : k.inner_weight; };

    if (k.form == Form::power) {
      if (!writes) return;
      return fft.each_bin(z, [&](int bin, Pair<float> value, int slot) {
        const bool is_end = fft.thread() == 0 && (slot == 0 || slot == most_thread_points - 1);
        to[bin] = core::level_of<Form::power>(value, weight(is_end));
      });
    }
    if (!k.form && holds_pairs(reinterpret_cast<float*>(out))) {
      if (!writes) return;
      return fft.each_bin(z, [&](int bin, Pair<float> value, int /*slot*/) {
        reinterpret_cast<Pair<float>*>(to)[bin] = value;
      });
    }

    // The rest take too much code to unroll, and a loop cannot index registers.
    Pair<float>* const bins = fft.shared_row(fft.row());
    fft.sync();
    fft.each_bin(z, [&](int bin, Pair<float> value, int /*slot*/) { bins[bin] = value; });
    fft.sync();
    for (int bin = fft.thread(); writes && bin < fft.bins(); bin += fft.threads()) {
      const Pair<float> value = bins[bin];
      if (!k.form) {
        to[2 * bin] = value.re;
        to[2 * bin + 1] = value.im;
      } else if (k.form == Form::magnitude) {
        to[bin] = core::level_of<Form::magnitude>(value, 1.F);
      } else {
        const bool is_end = bin == 0 || bin == fft.length();
        to[bin] = core::at_least(core::level_of<Form::decibel>(value, weight(is_end)), k.floor);
      }
    }
  }
};

/// No atomics: every sum is taken in one order, and so has the same bits in each run.
struct PartialPowersBody {
  static constexpr int registers = 128;

  template <class Block>
  CROSSFFT_DEVICE static void run(const PartialPowers& k, const std::byte* in, std::byte* out) {
    using Fft = BlockFft<Block, float>;
    const Fft fft(k.segments.rows);
    const int frames = k.segments.signal.frames;
    const int channel = Block::index() / k.parts;
    const int part = Block::index() - channel * k.parts;

    // In double, which holds the square of any float.
    std::array<double, most_thread_points + 1> sums{};
    for (int first = part * fft.rows(); first < frames; first += k.parts * fft.rows()) {
      const int frame = first + fft.row();
      auto z = spectrum_of(fft, k.segments, in, {channel, std::min(frame, frames - 1)});
      if (frame >= frames) continue;
      fft.each_bin(z, [&](int /*bin*/, Pair<float> value, int slot) {
        sums[slot] += double{value.re} * value.re;
        sums[slot] += double{value.im} * value.im;
      });
    }

    const auto sums_of = [&](int row) { return reinterpret_cast<double*>(fft.shared_row(row)); };
    typename Fft::Bins places{};
    fft.sync();
    fft.each_bin(places, [&](int bin, Pair<float> /*value*/, int slot) {
      sums_of(fft.row())[bin] = sums[slot];
    });
    Block::sync();
    double* const to =
        reinterpret_cast<double*>(out) + channel * k.channel_stride + part * fft.bins();
    for (int bin = Block::thread(); bin < fft.bins(); bin += Block::threads()) {
      double sum = k.parts == 1 ? to[bin] : 0;
      for (int row = 0; row < fft.rows(); ++row) sum += sums_of(row)[bin];
      to[bin] = sum;
    }
  }
};

/// A block takes a few bins, and deals their parts out to its threads.
struct AddPartsBody {
  static constexpr int registers = 64;

  template <class Block>
  CROSSFFT_DEVICE static void run(const AddParts& k, const std::byte* in, std::byte* out) {
    constexpr int width = AddParts::block_bins;
    const int channel_blocks = (k.bins + width - 1) / width;
    const int channel = Block::index() / channel_blocks;
    const int bin = Block::index() % channel_blocks * width + Block::thread() % width;
    const auto* const parts =
        reinterpret_cast<const double*>(in) + Index{channel} * k.parts * k.bins;
    auto* const of_threads = reinterpret_cast<double*>(Block::shared());

    double sum = 0;
    if (bin < k.bins) {
      for (int part = Block::thread() / width; part < k.parts; part += Block::threads() / width) {
        sum += parts[part * k.bins + bin];
      }
    }
    of_threads[Block::thread()] = sum;
    Block::sync();
    if (Block::thread() >= width || bin >= k.bins) return;
    for (int other = Block::thread() + width; other < Block::threads(); other += width) {
      sum += of_threads[other];
    }
    reinterpret_cast<double*>(out)[channel * k.channel_stride + bin] += sum;
  }
};

}  // namespace crossfft::cuda
