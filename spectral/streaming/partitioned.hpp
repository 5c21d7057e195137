// Convolution of short blocks with a long kernel, without latency. The kernel's first taps are cut
// into partitions as short as a block, and its later ones into longer partitions, which cost less.
#pragma once

#include "spectral/operations.hpp"

namespace crossfft::spectral {

/// Once made, it takes no lock, allocates nothing and makes no system call.
class Partitioned : public core::Interface {
 public:
  /// Of the first partitions, for blocks of that many samples.
  static Index length_for(Index block);
  /// The one with a real-time guarantee.
  static std::string_view engine();

  virtual Index length() const = 0;

  /// For a new signal, whose first `skipped` outputs are not wanted, and so cost little.
  virtual void restart(Index skipped) = 0;

  /// Takes `count` interleaved samples of every channel, or zeros if they are null. Writes their
  /// outputs, and returns the end of those.
  virtual std::byte* filter(const void* samples, Index count, std::byte* outputs) = 0;
};

std::unique_ptr<Partitioned> make_partitioned(Element in, Index channels, const Taps& taps,
                                              Index block);

}  // namespace crossfft::spectral
