#pragma once

#include "spectral/streaming/stream_state.hpp"

namespace crossfft::detail {

/// A stream that transforms each segment once it is whole.
class SegmentStream : public StreamState {
 public:
  Segmentation segmentation() const { return segments_.segmentation(in_, done_); }

 protected:
  SegmentStream(Element in, Index channels, const spectral::Segments& segments,
                const OptionsRecord& options);

  /// Runs `count` segments from that held item on, and returns the end of their results.
  virtual std::byte* run_segments(Index count, Index first, std::byte* results) = 0;

  void restart() override;

  Index segments_after(Index items, bool ends) const;
  Index samples_for(Index count) const { return (count - 1) * inner_.hop() + inner_.length; }
  spectral::Arrays interleaved(Index samples, core::Dims out_strides) const {
    return {{channels(), samples}, {1, channels()}, std::move(out_strides)};
  }

  Element in() const { return in_; }
  /// As the plans have them: the edges are the stream's business.
  const spectral::Segments& inner() const { return inner_; }
  Index done() const { return done_; }

 private:
  Index most_held() const final;
  std::byte* work(bool ends, std::byte* results) final;

  Element in_;
  spectral::Segments segments_, inner_;
  Index done_ = 0;
  Index next_ = 0;  // where the next segment starts, which may be past what is held
};

}  // namespace crossfft::detail
