// What two signals have in common, by Welch's method: scipy.signal's csd and coherence, and the
// frequency response from one to the other.
#pragma once

#include <crossfft/welch.hpp>

namespace crossfft {

/// How a frequency response is estimated from noisy signals.
enum class Estimator {
  h1,  ///< Pxy / Pxx, which noise in the output y does not bias
  h2   ///< Pyy / Pyx, which noise in the input x does not bias
};

/// A value for each frequency: one-sided for real samples, and as `fftfreq` for complex ones.
template <class T>
struct SpectralEstimate {
  std::vector<double> frequencies{};
  std::vector<T> values{};
  std::int64_t segment = 0;   ///< samples in each segment
  std::int64_t segments = 0;  ///< how many were averaged
  Decision decision{};
};

namespace detail {

enum class Relation : std::int64_t { csd, coherence, h1, h2 };

constexpr Relation relation_of(Estimator estimator) {
  return estimator == Estimator::h2 ? Relation::h2 : Relation::h1;
}

/// Its values are complex, also those of a coherence.
using RelationPtr = std::shared_ptr<const SpectralEstimate<std::complex<double>>>;

CROSSFFT_API PlanHandle relation_plan(Relation relation, Element in, const SamplesRecord& samples,
                                      const SegmentsRecord& settings, const OptionsRecord& options);
CROSSFFT_API RelationPtr relate(Relation relation, Element in, const RawView& x, const RawView& y,
                                const SegmentsRecord& settings, const OptionsRecord& options);
CROSSFFT_API StreamHandle cross_stream(Element in, const SegmentsRecord& settings,
                                       const OptionsRecord& options);
CROSSFFT_API RelationPtr relation_so_far(Relation relation, const StreamHandle& stream);

template <class Y, class X>
concept SignalLike = Signal<Y> && std::same_as<SampleOf<X>, SampleOf<Y>>;

template <class X, class Y>
RelationPtr relate(Relation relation, const X& x, const Y& y, const WelchSettings& settings,
                   const Options& options) {
  return relate(relation, element_of<SampleOf<X>>, raw(signal_of(x)), raw(signal_of(y)),
                record(settings), record(options));
}

inline SpectralEstimate<double> real_parts(const RelationPtr& found) {
  SpectralEstimate<double> real{
      found->frequencies, {}, found->segment, found->segments, found->decision};
  for (const std::complex<double>& value : found->values) real.values.push_back(value.real());
  return real;
}

/// A plan that reads two signals, which have one shape, one layout and one kind of memory.
template <class In, class Out>
class PairPlan : public PlanHandle {
 public:
  PairPlan() = default;

  /// Returns when the result is there.
  void execute(Read<In> x, Read<In> y, Write<Out> out) const {
    run(both(x, y), out.operand(*this, Role::output), nullptr);
  }
  /// Queues the work on `stream`. The plan and the data must outlive the work.
  void execute(ReadLater<In> x, ReadLater<In> y, Write<Out> out, Stream stream) const {
    run(both(x, y), out.operand(*this, Role::output), &stream);
  }
  /// Starts the work and returns. The task keeps the plan alive; the data must outlive the task.
  Task submit(ReadLater<In> x, ReadLater<In> y, Write<Out> out) const {
    return start(both(x, y), out.operand(*this, Role::output));
  }

  CROSSFFT_ADVISE_ON_EXECUTE(In, Out, 2);
  CROSSFFT_ADVISE_ON_SUBMIT(In, Out, 2);

  Segmentation segmentation() const { return *segmentation_of(*this); }

 protected:
  PairPlan(Relation relation, const Samples& samples, const WelchSettings& settings,
           const Options& options)
      : PlanHandle(relation_plan(relation, element_of<In>, record(samples), record(settings),
                                 record(options))) {}

 private:
  template <class Argument>
  Operand both(const Argument& x, const Argument& y) const {
    return {x.checked(*this, Role::input, Piece::first),
            y.checked(*this, Role::input, Piece::second)};
  }
};

}  // namespace detail

/// A plan for the cross-spectral density conj(X) Y, from two arrays of {samples} to {bins}.
template <detail::WholeSample In>
class Csd : public detail::PairPlan<In, std::complex<detail::PrecisionOf<In>>> {
 public:
  Csd() = default;
  explicit Csd(const Samples& samples, const WelchSettings& settings = {},
               const Options& options = {})
      : Csd::PairPlan(detail::Relation::csd, samples, settings, options) {}
};

/// A plan for the magnitude-squared coherence, from two arrays of {samples} to {bins}.
template <detail::WholeSample In>
class Coherence : public detail::PairPlan<In, detail::PrecisionOf<In>> {
 public:
  Coherence() = default;
  explicit Coherence(const Samples& samples, const WelchSettings& settings = {},
                     const Options& options = {})
      : Coherence::PairPlan(detail::Relation::coherence, samples, settings, options) {}
};

/// A plan for the response of a system whose input is x and whose output is y.
template <detail::WholeSample In>
class FrequencyResponse : public detail::PairPlan<In, std::complex<detail::PrecisionOf<In>>> {
 public:
  FrequencyResponse() = default;
  explicit FrequencyResponse(const Samples& samples, const WelchSettings& settings = {},
                             Estimator estimator = Estimator::h1, const Options& options = {})
      : FrequencyResponse::PairPlan(detail::relation_of(estimator), samples, settings, options) {}
};

/// All three for two signals that come in blocks, in memory that does not grow with their length.
template <detail::WholeSample In>
class CrossStream : public detail::StreamHandle {
 public:
  CrossStream() = default;
  explicit CrossStream(const WelchSettings& settings, const Options& options = {})
      : StreamHandle(detail::cross_stream(detail::element_of<In>, detail::record(settings),
                                          detail::record(options))) {}

  /// Takes a block of any size, in which the samples of x and y alternate.
  void push(View<const In> block) { feed(detail::raw(block), false, nullptr); }

  /// The cross-spectral density of all the samples so far. More may follow.
  SpectralEstimate<std::complex<double>> csd() const {
    return *detail::relation_so_far(detail::Relation::csd, *this);
  }
  /// Their coherence.
  SpectralEstimate<double> coherence() const {
    return detail::real_parts(detail::relation_so_far(detail::Relation::coherence, *this));
  }
  /// The response from x to y.
  SpectralEstimate<std::complex<double>> frequency_response(
      Estimator estimator = Estimator::h1) const {
    return *detail::relation_so_far(detail::relation_of(estimator), *this);
  }

  /// Forgets the samples so far, and keeps its plans.
  void reset() { feed({}, true, nullptr); }
};

/// The cross-spectral density of two signals of one length, in any one kind of memory.
template <detail::Signal X, detail::SignalLike<X> Y>
SpectralEstimate<std::complex<double>> csd(const X& x, const Y& y,
                                           const WelchSettings& settings = {},
                                           const Options& options = {}) {
  return *detail::relate(detail::Relation::csd, x, y, settings, options);
}

/// Their magnitude-squared coherence, from 0 to 1. It is NaN where either has no power.
template <detail::Signal X, detail::SignalLike<X> Y>
SpectralEstimate<double> coherence(const X& x, const Y& y, const WelchSettings& settings = {},
                                   const Options& options = {}) {
  return detail::real_parts(detail::relate(detail::Relation::coherence, x, y, settings, options));
}

/// The response of a system whose input is x and whose output is y.
template <detail::Signal X, detail::SignalLike<X> Y>
SpectralEstimate<std::complex<double>> frequency_response(const X& x, const Y& y,
                                                          const WelchSettings& settings = {},
                                                          Estimator estimator = Estimator::h1,
                                                          const Options& options = {}) {
  return *detail::relate(detail::relation_of(estimator), x, y, settings, options);
}

CROSSFFT_ADVISE_ON_SIGNALS(csd(detail::Anything, detail::Anything, const WelchSettings& = {},
                               const Options& = {}));
CROSSFFT_ADVISE_ON_SIGNALS(coherence(detail::Anything, detail::Anything, const WelchSettings& = {},
                                     const Options& = {}));
CROSSFFT_ADVISE_ON_SIGNALS(frequency_response(detail::Anything, detail::Anything,
                                              const WelchSettings& = {}, Estimator = {},
                                              const Options& = {}));

}  // namespace crossfft
