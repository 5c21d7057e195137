// The stream of a convolution. Long blocks go through a plan, and short ones through partitions.
#include <algorithm>

#include "core/system/failure.hpp"
#include "spectral/streaming/partitioned.hpp"
#include "spectral/streaming/stream_state.hpp"

namespace crossfft::detail {
namespace {

using namespace spectral;

// A plan's run costs about as much as partitions do for this part of the kernel's length.
constexpr Index taps_per_short_block = 32;
// Filling the partitions costs as much as 25 runs, so a few short blocks do not repay it.
constexpr Index patient_blocks = 16;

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

  void prepare(Index largest_block) {
    check_usable();
    if (largest_block < 1) {
      core::refuse("largest_block is ", largest_block, ", but must be at least 1");
    }
    if (seen() > 0) {
      core::refuse("the stream has taken ", seen(),
                   " samples already; prepare it before the first push, or after finish");
    }
    const PolicyState& policy = *settings().policy;
    if (policy.rule == dispatch::Rule::gpu && !policy.from_environment) {
      core::refuse("the policy asks for the GPU, but a prepared stream runs on the calling thread");
    }
    make_room(Partitioned::length_for(largest_block));
    partitioned_ = make_partitioned(in_, channels(), taps_, largest_block);
    decide({.route = dispatch::name_of(dispatch::RouteKind::cpu),
            .reason = "the stream is prepared for real time",
            .engine = std::string(Partitioned::engine())});
    is_prepared_ = true;
    drop_first(held());
    restart();
  }

 private:
  Index results_after(Index items, bool ends) const override {
    return items == 0
               ? 0
               : std::max<Index>(lead_ + items + (ends ? tail_ : 0) - overlap_, 0) * channels();
  }
  Index most_held() const override {
    if (is_prepared_) return partitioned_->length();
    return spent_ + overlap_ +
           std::max(units_in_part(taps_.element, 1), power_of_two_above(overlap_));
  }
  bool works_in_place() const override { return true; }

  void restart() override {
    spent_ = short_blocks_ = 0;
    is_prepared_ ? partitioned_->restart(overlap_ - lead_) : hold_zeros(lead_);
  }

  std::byte* work(bool ends, std::byte* results) override {
    if (is_prepared_) {
      results = partitioned_->filter(held_from(0).data, held(), results);
      drop_first(held());
      return ends ? partitioned_->filter(nullptr, tail_, results) : results;
    }
    if (ends) hold_zeros(tail_);
    const Index count = held() - spent_ - overlap_;
    if (count <= 0) return results;
    short_blocks_ = suits_partitions(count) ? short_blocks_ + 1 : 0;
    return short_blocks_ < patient_blocks ? by_plan(count, results) : by_partitions(count, results);
  }

  bool suits_partitions(Index count) const {
    const dispatch::Rule rule = settings().policy->rule;
    return Partitioned::length_for(count) * taps_per_short_block <= overlap_ &&
           count <= Partitioned::length_for(count) &&
           (rule == dispatch::Rule::automatic || rule == dispatch::Rule::cpu) &&
           (settings().engine.empty() || settings().engine == Partitioned::engine());
  }

  std::byte* by_partitions(Index count, std::byte* results) {
    if (short_blocks_ == patient_blocks) {
      if (!partitioned_ || partitioned_->length() != Partitioned::length_for(count)) {
        partitioned_ = make_partitioned(in_, channels(), taps_, count);
      }
      partitioned_->restart(overlap_);
      partitioned_->filter(held_from(spent_).data, overlap_, results);
    }
    results = partitioned_->filter(held_from(spent_ + overlap_).data, count, results);
    // A long block would need the last samples, and moving those costs more than a short one.
    spent_ += count;
    if (spent_ > overlap_) drop_first(std::exchange(spent_, 0));
    return results;
  }

  /// One run, padded: a short one costs nearly as much, since each transforms the kernel's length.
  std::byte* by_plan(Index count, std::byte* results) {
    drop_first(std::exchange(spent_, 0));
    const Index padded = power_of_two_above(count);
    const Index sample_bytes = channels() * core::bytes_of(taps_.element);
    hold_zeros(padded - count);
    padded_results_.resize(padded * sample_bytes);
    const Arrays arrays{{channels(), held()}, {1, channels()}, {1, channels()}};
    run(plan({padded}, [&] { return describe_convolver(in_, arrays, taps_); }), {held_from(0)},
        padded_results_.data());
    drop_last(padded - count);
    drop_first(count);
    return std::copy_n(padded_results_.data(), count * sample_bytes, results);
  }

  Element in_;
  Taps taps_;
  Index overlap_, lead_ = 0, tail_ = 0;
  std::vector<std::byte> padded_results_;
  std::unique_ptr<Partitioned> partitioned_;
  bool is_prepared_ = false;
  Index short_blocks_ = 0;  // in a row
  Index spent_ = 0;         // held items that no output needs any more
};

}  // namespace

StreamHandle convolver_stream(Element in, Element out, std::int64_t channels,
                              const KernelRecord& kernel, const OptionsRecord& options) {
  return StreamHandle(std::make_shared<ConvolverState>(
      in, channels, read_taps(out, kernel, {channels, 1}), options));
}

void prepare_convolver(const StreamHandle& stream, std::int64_t largest_block) {
  dynamic_cast<ConvolverState&>(stream.state()).prepare(largest_block);
}

}  // namespace crossfft::detail
