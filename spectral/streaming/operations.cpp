// The four streams. Each works in powers of two, so that blocks of any size need only a few plans.
#include <algorithm>
#include <bit>
#include <crossfft/spectral.hpp>

#include "core/system/failure.hpp"
#include "spectral/streaming/stream_state.hpp"

namespace crossfft::detail {
namespace {

using namespace spectral;

constexpr Index part_bytes = 32 * core::MiB;  // of the transforms in one run: enough for a GPU

Index power_of_two_below(Index n) {
  return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(std::max<Index>(n, 1))));
}
Index power_of_two_above(Index n) {
  return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(n)));
}

/// Units of `points` in each channel that make one run.
Index units_in_part(Element element, Index channels, Index points) {
  return power_of_two_below(part_bytes / core::bytes_of({precision_of(element), element.parts}) /
                            channels / points);
}

/// A stream that transforms each segment once it is whole.
class SegmentStream : public StreamState {
 public:
  Segmentation segmentation() const { return segments_.segmentation(in_, done_); }

 protected:
  SegmentStream(Element in, Index channels, const Segments& segments, const OptionsRecord& options)
      : StreamState(in, channels, 1, options), in_(in), segments_(segments), inner_(segments) {
    inner_.edges = Edges::none;
    hold_zeros(segments_.margin());
  }

  /// Runs `count` segments of `samples`, and returns the end of their results.
  virtual std::byte* run_segments(Index count, const RawView& samples, std::byte* results) = 0;

  void restart() override {
    done_ = 0;
    hold_zeros(segments_.margin());
  }

  Index segments_after(Index items, bool ends) const {
    return ends ? segments_.count(items)
                : (items == 0 ? 0 : inner_.count(items + segments_.margin()));
  }
  Index samples_for(Index count) const { return (count - 1) * inner_.hop() + inner_.length; }
  Arrays interleaved(Index samples, Dims out_strides) const {
    return {{channels(), samples}, {1, channels()}, std::move(out_strides)};
  }

  Element in() const { return in_; }
  /// As the plans have them: the edges are the stream's business.
  const Segments& inner() const { return inner_; }
  Index done() const { return done_; }

 private:
  Index most_held() const final {
    return samples_for(units_in_part(in_, channels(), inner_.points()));
  }

  std::byte* work(bool ends, std::byte* results) final {
    Index left = segments_after(seen(), ends) - done_;
    if (left > 0) hold_zeros(std::max<Index>(samples_for(left) - held(), 0));
    Index used = 0;
    while (left > 0) {
      const Index count = power_of_two_below(left);
      results = run_segments(count, held_from(used), results);
      used += count * inner_.hop();
      left -= count;
      done_ += count;
    }
    drop_first(used);
    return results;
  }

  Element in_;
  Segments segments_, inner_;
  Index done_ = 0;
};

class WelchState final : public SegmentStream {
 public:
  WelchState(Element in, Index channels, const Segments& segments, const OptionsRecord& options)
      : SegmentStream(in, channels, segments, options) {}

  Spectrum spectrum() {
    check_usable();
    if (seen() == 0) {
      core::refuse("the stream is empty so far, but a spectrum needs at least 1 sample");
    }
    const Segments cut = inner().shrunk_to(seen());
    Spectrum found{cut.segmentation(in(), 0).frequencies, sums_, cut.length,
                   std::max<Index>(done(), 1)};
    if (done() == 0) add(seen(), held_from(0), 1, found.power);
    for (double& power : found.power) power /= static_cast<double>(found.segments);
    found.decision = decision();
    return found;
  }

 private:
  Index results_after(Index /*items*/, bool /*ends*/) const override { return 0; }

  void restart() override {
    SegmentStream::restart();
    sums_.clear();
  }

  std::byte* run_segments(Index count, const RawView& samples, std::byte* results) override {
    add(samples_for(count), samples, count, sums_);
    return results;
  }

  void add(Index length, const RawView& samples, Index weight, std::vector<double>& sums) {
    const PlanState& welch = plan({length}, [&] {
      return describe_welch(in(), Scalar::f64, interleaved(length, {}), inner());
    });
    sums.resize(welch.description().out.size);
    note(welch, add_power(welch, samples, static_cast<double>(weight), sums));
  }

  std::vector<double> sums_;
};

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

  std::byte* run_segments(Index count, const RawView& samples, std::byte* results) override {
    const PlanState& stft = plan({count}, [&] {
      return describe_stft(
          in(), out_, interleaved(samples_for(count), {bins_, channels() * bins_, 1}), inner());
    });
    return run(stft, samples, results);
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
  Index most_held() const override {
    return held() + units_in_part(out_, channels(), segments_.points());
  }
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
                    held_from(first - first_held), results);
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

/// Every mode is the valid part of a signal with zeros before and after it.
class ConvolverState final : public StreamState {
 public:
  ConvolverState(Element in, Index channels, Taps taps, const OptionsRecord& options)
      : StreamState(in, channels, 1, options),
        in_(in),
        taps_(std::move(taps)),
        overlap_(taps_.shape[0] - 1) {
    if (taps_.shape.size() > 1) {
      core::refuse("kernel_shape ", taps_.shape, " has ", taps_.shape.size(),
                   " axes, but a stream has 1");
    }
    const Kept kept = kept_by(taps_.mode, overlap_ + 1, overlap_ + 1);
    lead_ = overlap_ - kept.first;
    tail_ = kept.count - 1 - lead_;
    taps_.mode = Mode::valid;
    hold_zeros(lead_);
  }

 private:
  Index results_after(Index items, bool ends) const override {
    return items == 0
               ? 0
               : std::max<Index>(lead_ + items + (ends ? tail_ : 0) - overlap_, 0) * channels();
  }
  Index most_held() const override {
    return overlap_ +
           std::max(units_in_part(taps_.element, channels(), 1), power_of_two_above(overlap_));
  }
  void restart() override { hold_zeros(lead_); }

  /// One run, padded: a short one costs nearly as much, since each transforms the kernel's length.
  std::byte* work(bool ends, std::byte* results) override {
    if (ends) hold_zeros(tail_);
    const Index count = held() - overlap_;
    if (count <= 0) return results;
    const Index padded = power_of_two_above(count);
    const Index sample_bytes = channels() * core::bytes_of(taps_.element);
    hold_zeros(padded - count);
    padded_results_.resize(padded * sample_bytes);
    const Arrays arrays{{channels(), held()}, {1, channels()}, {1, channels()}};
    run(plan({padded}, [&] { return describe_convolver(in_, arrays, taps_); }), held_from(0),
        padded_results_.data());
    drop_last(padded - count);
    drop_first(count);
    return std::copy_n(padded_results_.data(), count * sample_bytes, results);
  }

  Element in_;
  Taps taps_;
  Index overlap_, lead_ = 0, tail_ = 0;
  std::vector<std::byte> padded_results_;
};

}  // namespace

StreamHandle welch_stream(Element in, std::int64_t channels, const SegmentsRecord& settings,
                          const OptionsRecord& options) {
  Segments segments = read_segments(settings);
  segments.edges = Edges::none;
  return StreamHandle(std::make_shared<WelchState>(in, channels, segments, options));
}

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

StreamHandle convolver_stream(Element in, Element out, std::int64_t channels,
                              const KernelRecord& kernel, const OptionsRecord& options) {
  return StreamHandle(std::make_shared<ConvolverState>(
      in, channels, read_taps(out, kernel, {channels, 1}), options));
}

std::shared_ptr<const Spectrum> spectrum_of(const StreamHandle& stream) {
  return std::make_shared<const Spectrum>(dynamic_cast<WelchState&>(stream.state()).spectrum());
}

std::shared_ptr<const std::vector<std::int64_t>> lost_samples(const StreamHandle& stream) {
  return std::make_shared<const Dims>(
      dynamic_cast<const InverseStftState&>(stream.state()).lost_samples());
}

std::shared_ptr<const Segmentation> segmentation_of(const StreamHandle& stream) {
  return std::make_shared<const Segmentation>(
      dynamic_cast<const SegmentStream&>(stream.state()).segmentation());
}

}  // namespace crossfft::detail
