// The analytic signal, the envelope and resampling against direct sums, on every route.
#include "tests/support/signals.hpp"

using namespace testing;

namespace {

struct Signals {
  Signals(Dice& dice, bool is_complex)
      : channels(dice.one_in(2) ? 1 : dice.between(2, 6)),
        samples(any_length(dice)),
        batch(dice.batch(channels)),
        target(dice.target(channels)),
        values(dice.noise(channels * samples, is_complex)) {}

  Index any_length(Dice& dice) const {
    if (dice.is_large()) return dice.between(2, 5) * (1 << 15) / (channels > 1 ? 4 : 1);
    return dice.between(1, dice.one_in(2) ? 8 : 300);
  }

  cf::Samples arrays(Dice& dice, Index results) const {
    const cf::Extents in = joined(batch, {samples});
    return {in, dice.strides(in), dice.strides(joined(batch, {results}))};
  }

  Values band(Index lowest, Index highest, Index length, int above) const {
    Values all;
    for (Index channel = 0; channel < channels; ++channel) {
      append(all, direct_band(part_of(values, channel, channels), lowest, highest, length, above));
    }
    return all;
  }

  /// Rounding is relative to the samples, however little of them a band keeps.
  template <class In, class Out>
  void check(const cf::detail::SpectralPlan<In, Out>& plan, Values expected, Dice& dice) const {
    Values found = computed(plan, target, values, dice.one_in(2));
    for (Values* side : {&found, &expected}) side->emplace_back(1000);
    CHECK(relative_error(found, expected) < tolerance<In>);
  }

  Index channels, samples;
  cf::Extents batch;
  Target target;
  Values values;
};

}  // namespace

TEST_CASE("the analytic signal has no negative frequencies, and an envelope is its magnitude") {
  on_random_signals(240, []<class In>(In /*sample*/, Dice& dice) {
    const Signals s(dice, is_complex<In>);
    const Index least = is_complex<In> ? -(s.samples / 2) : 0;
    const bool has_band = dice.one_in(2);
    const Index lowest = has_band && !dice.one_in(4) ? dice.between(least, s.samples / 2) : least;
    const Index highest =
        has_band && !dice.one_in(4) ? dice.between(lowest, s.samples / 2) : s.samples / 2;
    Values expected = s.band(lowest, highest, s.samples, is_complex<In> ? 1 : 2);
    const cf::Samples arrays = s.arrays(dice, s.samples);
    if constexpr (!is_complex<In>) {
      if (!has_band && dice.one_in(2)) {
        return s.check(cf::Hilbert<In>(arrays, s.target.options()), expected, dice);
      }
    }
    for (Exact& z : expected) z = std::abs(z);
    const auto hertz = [&](Index bin) {
      return static_cast<double>(bin) * 7 / static_cast<double>(s.samples);
    };
    cf::EnvelopeSettings settings{.sample_rate = 7};
    if (has_band) settings.band = {hertz(lowest), hertz(highest)};
    s.check(cf::Envelope<In>(arrays, settings, s.target.options()), expected, dice);
  });
}

TEST_CASE("resampling keeps every frequency that both lengths hold") {
  on_random_signals(180, []<class In>(In /*sample*/, Dice& dice) {
    const Signals s(dice, is_complex<In>);
    const Index length = dice.one_in(8) ? s.samples : s.any_length(dice);
    const Index highest = std::min(s.samples, length) / 2;
    s.check(cf::Resampler<In>(s.arrays(dice, length), length, s.target.options()),
            s.band(-highest, highest, length, 1), dice);
  });
}
