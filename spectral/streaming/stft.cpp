// The streams of the STFT and of its inverse.
#include <algorithm>

#include "spectral/streaming/segment_stream.hpp"

namespace crossfft::detail {
namespace {

using namespace spectral;

class StftState final : public SegmentStream {
 public:
  StftState(Element in, Element out, Index channels, const Segments& segments,
            const OptionsRecord& options)
      : SegmentStream(in, channels, segments, options), out_(out), bins_(segments.bins(in)) {
    check_output(segments, out);
    core::checked_count({channels, bins_}, "a segment of every channel");
  }

 private:
  Index results_after(Index items, bool ends) const override {
    return segments_after(items, ends) * channels() * bins_;
  }

  std::byte* run_segments(Index count, Index first, std::byte* results) override {
    const PlanState& stft = plan({count}, [&] {
      return describe_stft(
          in(), out_, interleaved(samples_for(count), {bins_, channels() * bins_, 1}), inner());
    });
    return run(stft, {held_from(first)}, results);
  }

  Element out_;
  Index bins_;
};

class InverseStftState final : public StreamState {
 public:
  InverseStftState(Element out, Index channels, const Segments& segments,
                   const OptionsRecord& options)
      : StreamState({out.scalar, Parts::interleaved}, channels, segments.bins(out), options),
        out_(out),
        segments_(segments) {
    check_invertible(segments);
  }

  Dims lost_samples() const {
    return lost_samples_of(segments_, {seen(), segments_.margin()}, samples_after(seen(), true));
  }

 private:
  /// Samples that no later segment adds to, and that are not among the zeros at the end.
  Index samples_after(Index count, bool ends) const {
    const Index all = (count - 1) * segments_.hop() + segments_.length - segments_.margin();
    return count == 0
               ? 0
               : std::max<Index>(
                     (ends ? all : std::min(all, count * segments_.hop())) - segments_.margin(), 0);
  }

  /// The first segment that adds to that sample.
  Index segment_for(Index sample) const {
    return std::max<Index>(sample + segments_.margin() - segments_.length + segments_.hop(), 0) /
           segments_.hop();
  }

  Index results_after(Index items, bool ends) const override {
    return samples_after(items, ends) * channels();
  }
  Index most_held() const override { return held() + units_in_part(out_, segments_.points()); }
  void restart() override { done_ = joined_ = 0; }

  std::byte* work(bool ends, std::byte* results) override {
    const Index first_held = seen() - held();
    const Index bins = segments_.bins(out_);
    do {
      joined_ += joined_ < seen() ? power_of_two_below(seen() - joined_) : 0;
      const Index samples = samples_after(joined_, ends) - done_;
      if (samples == 0) continue;
      const Index first = segment_for(done_);
      const Joined joined{joined_ - first, done_ + segments_.margin() - first * segments_.hop()};
      const Arrays arrays{{channels(), samples}, {bins, channels() * bins, 1}, {1, channels()}};
      results = run(plan({joined.segments, joined.first, samples},
                         [&] { return describe_inverse_stft(out_, arrays, segments_, joined); }),
                    {held_from(first - first_held)}, results);
      done_ += samples;
    } while (joined_ < seen());
    drop_first(std::min(segment_for(done_), seen()) - first_held);
    return results;
  }

  Element out_;
  Segments segments_;
  Index joined_ = 0;  // segments
  Index done_ = 0;    // samples
};

}  // namespace

StreamHandle stft_stream(Element in, Element out, std::int64_t channels,
                         const SegmentsRecord& settings, const OptionsRecord& options) {
  return StreamHandle(
      std::make_shared<StftState>(in, out, channels, read_segments(settings), options));
}

StreamHandle inverse_stft_stream(Element out, std::int64_t channels, const SegmentsRecord& settings,
                                 const OptionsRecord& options) {
  return StreamHandle(
      std::make_shared<InverseStftState>(out, channels, read_segments(settings), options));
}

std::shared_ptr<const std::vector<std::int64_t>> lost_samples(const StreamHandle& stream) {
  return std::make_shared<const Dims>(
      dynamic_cast<const InverseStftState&>(stream.state()).lost_samples());
}

}  // namespace crossfft::detail
