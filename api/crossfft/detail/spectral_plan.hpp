// What the spectral plans and streams share. crossfft/detail/records.hpp has the rules of records.
#pragma once

#include <crossfft/one_call.hpp>
#include <crossfft/plan.hpp>
#include <crossfft/samples.hpp>

namespace crossfft::detail {

struct SamplesRecord {
  std::size_t size = 0;
  ListRecord shape, in_strides, out_strides;
};

inline SamplesRecord record(const Samples& s) {
  return {sizeof(SamplesRecord), record(s.shape), record(s.in_strides), record(s.out_strides)};
}

// Named windows count up from 0.
constexpr std::int64_t custom_window = -1;
constexpr std::int64_t kaiser_window = -2;

struct WindowRecord {
  std::int64_t code = 0;
  double beta = 0;
  const double* values = nullptr;
  std::size_t count = 0;
};

struct SegmentsRecord {
  std::size_t size = 0;
  double sample_rate = 0;
  std::int64_t segment = 0, has_overlap = 0, overlap = 0;
  WindowRecord window;
  std::int64_t detrend = 0, scaling = 0, fft_length = 0, edges = 0, output = 0;
  std::int64_t average = 0, hop = 0, whole_segments = 0, has_floor = 0;
  double floor = 0;
};

struct BandRecord {
  std::size_t size = 0;
  double sample_rate = 0;
  std::int64_t has_band = 0;
  double low = 0, high = 0;
};

struct KernelRecord {
  std::size_t size = 0;
  const void* taps = nullptr;
  std::size_t count = 0;
  std::int64_t memory = 0, mode = 0, correlate = 0;
  ListRecord shape;
  std::int64_t per_channel = 0;
};

/// The members of `Plan` that run it, out of place.
template <class In, class Out>
class SpectralPlan : public PlanHandle {
 public:
  SpectralPlan() = default;
  explicit SpectralPlan(PlanHandle handle) : PlanHandle(std::move(handle)) {}

  /// Returns when the result is there.
  void execute(Read<In> in, Write<Out> out) const {
    run(in.operand(*this, Role::input), out.operand(*this, Role::output), nullptr);
  }
  /// Queues the work on `stream`. The plan and the data must outlive the work.
  void execute(ReadLater<In> in, Write<Out> out, Stream stream) const {
    run(in.operand(*this, Role::input), out.operand(*this, Role::output), &stream);
  }
  /// Starts the work and returns. The task keeps the plan alive; the data must outlive the task.
  Task submit(ReadLater<In> in, Write<Out> out) const {
    return start(in.operand(*this, Role::input), out.operand(*this, Role::output));
  }

  /// @cond
  template <ViewOf<const In> A, ViewOf<Out> B>
  void execute(A in, B out) const {
    run({raw(in)}, {raw(out)}, nullptr);
  }
  // `submit` stays one function, whose address needs no cast.
  CROSSFFT_ADVISE_ON_EXECUTE(In, Out, 1);
  /// @endcond
};

class StreamState;

/// A stream without its types. One thread at a time may use it.
class CROSSFFT_API StreamHandle {
 public:
  StreamHandle() = default;
  explicit StreamHandle(std::shared_ptr<StreamState> state) : state_(std::move(state)) {}
  StreamHandle(StreamHandle&&) noexcept = default;
  StreamHandle& operator=(StreamHandle&&) noexcept = default;

  /// The decision for the largest block of work so far. Its route is empty before the first.
  Decision decision() const { return *shared_decision(); }

  StreamState& state() const;

 protected:
  /// With `ends`, the block is the last, and the stream then starts afresh.
  std::size_t results_for(const RawView& block, bool ends) const;
  void feed(const RawView& block, bool ends, void* results);
  /// The same into an array that it checks. Returns how many results it wrote.
  std::size_t feed_into(const RawView& block, bool ends, const RawView& results,
                        std::size_t result_bytes);

 private:
  std::shared_ptr<const Decision> shared_decision() const;

  std::shared_ptr<StreamState> state_;
};

template <class In, class Out>
class SpectralStream : public StreamHandle {
 public:
  SpectralStream() = default;
  explicit SpectralStream(StreamHandle handle) : StreamHandle(std::move(handle)) {}

  /// Takes a block of any size, its channels interleaved, and returns the results that it
  /// completes.
  std::vector<Out> push(View<const In> block) { return take(raw(block), false); }

  /// Returns the results that are left. The stream is then ready for another signal.
  std::vector<Out> finish() { return take({}, true); }

  /// Writes the results to the start of `out`, which must hold them, and returns their number.
  std::size_t push_into(View<const In> block, View<Out> out) {
    return feed_into(raw(block), false, raw(out), sizeof(Out));
  }
  /// The same for the results that are left.
  std::size_t finish_into(View<Out> out) { return feed_into({}, true, raw(out), sizeof(Out)); }

 private:
  std::vector<Out> take(const RawView& block, bool ends) {
    std::vector<Out> results(results_for(block, ends));
    feed(block, ends, results.data());
    return results;
  }
};

}  // namespace crossfft::detail
