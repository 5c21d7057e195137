// Welch's method, cross-spectra and the STFT against direct sums, on every route.
#include <numbers>

#include "tests/support/signals.hpp"

using namespace testing;

namespace {

/// A signal of a few channels, and how it is to be cut.
struct Setup {
  Setup(Dice& dice, bool is_complex, Index longest = 131)
      : channels(dice.one_in(2) ? 1 : dice.between(2, dice.fused_length() > 0 ? 3 : 6)),
        batch(dice.batch(channels)),
        target(dice.target(channels)),
        shifted(dice.one_in(2)) {
    do {
      settings = dice.segments(window);
    } while (std::ssize(window) > std::max(longest, dice.fused_length()));
    const Index length = std::ssize(window);
    Index segments = length > 131 ? 12 : 40;
    if (dice.is_large()) segments = (1 << 18) / channels / std::max<Index>(length, 8);
    if (dice.fused_length() > 0) {
      segments = 2 + (subject() == Subject::gpu ? 1 << 16 : 1 << 12) / channels / length;
    }
    samples = length + dice.between(0, (length - settings.overlap.value_or(length / 2)) * segments);
    values = dice.noise(channels * samples, is_complex);
  }

  cf::Extents shape(const cf::Extents& extents) const { return joined(batch, extents); }

  cf::WelchSettings welch(cf::Average average) const {
    const cf::StftSettings& c = settings;
    return {c.sample_rate, c.segment, c.overlap,    c.window,
            c.detrend,     c.scaling, c.fft_length, average};
  }

  /// For results of that many values in all.
  cf::Samples arrays(Dice& dice, const Values& results) const {
    return {shape({samples}), dice.strides(shape({samples})),
            dice.strides(shape({std::ssize(results) / channels}))};
  }

  std::vector<Values> stft(Index channel) const {
    return direct_stft(part_of(values, channel, std::ssize(values) / samples), window, settings);
  }

  Index channels, samples = 0;
  cf::Extents batch;
  Target target;
  bool shifted;
  std::vector<double> window;
  cf::StftSettings settings;
  Values values;
};

template <class In, class Out>
void check_stft(Setup& s, cf::Output output, Dice& dice) {
  Values expected;
  Index count = 0;
  for (Index channel = 0; channel < s.channels; ++channel) {
    for (count = 0; const Values& bins : s.stft(channel)) {
      append(expected, shown(bins, !is_complex<In>, output, s.settings.scaling));
      ++count;
    }
  }
  s.settings.output = output;
  if (output == cf::Output::decibel && dice.one_in(2)) {
    const long double floor = expected[expected.size() / 2].real() + 1e-3L;
    s.settings.decibel_floor = static_cast<double>(10 * std::log10(floor));
    for (Exact& power : expected) power = std::max(power.real(), floor);
  }
  const cf::Extents in = s.shape({s.samples});
  const cf::Extents out = s.shape({count, std::ssize(expected) / count / s.channels});
  const cf::Stft<In, Out> plan({in, dice.strides(in), dice.strides(out)}, s.settings,
                               s.target.options());
  CHECK(plan.output_shape() == out);
  Values found = computed(plan, s.target, s.values, s.shifted);
  for (Exact& level : found) {
    level = output == cf::Output::decibel ? std::pow(10.0L, level.real() / 10) : level;
  }
  CHECK(relative_error(found, expected) < tolerance<In>);
}

const auto check_welch = []<class In>(In /*sample*/, Dice& dice) {
  Setup s(dice, is_complex<In>, 1024);
  s.settings.edges = cf::Edges::none;
  const auto average =
      dice.one_in(2) ? cf::Average::mean : static_cast<cf::Average>(dice.between(1, 2));
  Values expected;
  for (Index channel = 0; channel < s.channels; ++channel) {
    const std::vector<Values> segments = s.stft(channel);
    append(expected, direct_csd(segments, segments, !is_complex<In>, s.settings.scaling, average));
  }
  const cf::Welch<In> plan(s.arrays(dice, expected), s.welch(average), s.target.options());
  CHECK(relative_error(computed(plan, s.target, s.values, s.shifted), expected) < tolerance<In>);
};

const auto check_pair = []<class In>(In /*sample*/, Dice& dice) {
  enum Kind { csd, coherence, h1, h2 };
  const auto kind = static_cast<Kind>(dice.one_in(3) ? 0 : dice.between(0, 3));
  Setup s(dice, is_complex<In>, 1024);
  s.settings.edges = cf::Edges::none;
  // A ratio would show the rounding in the bin that detrending empties.
  if (kind != csd) s.settings.detrend = cf::Detrend::none;
  const Values noise = dice.noise(std::ssize(s.values), is_complex<In>);
  for (std::size_t j = 0; j < noise.size(); ++j) s.values.push_back(4.0L * s.values[j] + noise[j]);
  const auto average = kind == csd && dice.one_in(2) ? cf::Average::median : cf::Average::mean;

  // Ratios are compared as the products that they came from, whose rounding is even.
  Values expected;
  Values weights;
  for (Index channel = 0; channel < s.channels; ++channel) {
    const std::vector<Values> x = s.stft(channel);
    const std::vector<Values> y = s.stft(s.channels + channel);
    const auto mean = [&](const auto& a, const auto& b) {
      return direct_csd(a, b, !is_complex<In>, s.settings.scaling, average);
    };
    const auto [xx, xy, yy] = std::array{mean(x, x), mean(x, y), mean(y, y)};
    for (std::size_t k = 0; k < xy.size(); ++k) {
      const std::array<Exact, 4> above{xy[k], std::norm(xy[k]), xy[k], yy[k]};
      const std::array<Exact, 4> below{1, xx[k] * yy[k], xx[k], std::conj(xy[k])};
      expected.push_back(above[kind]);
      weights.push_back(below[kind]);
    }
  }
  const cf::Samples arrays = s.arrays(dice, expected);
  const auto run = [&](const auto& plan) { return computed(plan, s.target, s.values, s.shifted); };
  const cf::WelchSettings settings = s.welch(average);
  const cf::Options options = s.target.options();
  Values found;
  if (kind == csd) found = run(cf::Csd<In>(arrays, settings, options));
  if (kind == coherence) found = run(cf::Coherence<In>(arrays, settings, options));
  if (kind >= h1) {
    found = run(cf::FrequencyResponse<In>(
        arrays, settings, kind == h1 ? cf::Estimator::h1 : cf::Estimator::h2, options));
  }
  for (std::size_t k = 0; k < found.size(); ++k) found[k] *= weights.at(k);
  CHECK(relative_error(found, expected) < tolerance<In>);
};

const auto check_any_stft = []<class In>(In /*sample*/, Dice& dice) {
  using T = cf::detail::PrecisionOf<In>;
  Setup s(dice, is_complex<In>, 1024);
  if (dice.one_in(4)) {
    s.settings.overlap.reset();
    s.settings.hop = dice.between(std::ssize(s.window) / 2 + 1, 3 * std::ssize(s.window));
  }
  if (dice.one_in(2)) return check_stft<In, std::complex<T>>(s, cf::Output::complex, dice);
  constexpr std::array outputs{cf::Output::magnitude, cf::Output::power, cf::Output::decibel};
  check_stft<In, T>(s, outputs[dice.between(0, 2)], dice);
};

}  // namespace

TEST_CASE("Welch's spectrum is the mean, the median or the greatest of its segments' powers") {
  on_random_signals(240, check_welch);
  on_fused_signals(check_welch);
}

TEST_CASE("two signals give their cross-spectrum, their coherence and the response between them") {
  on_random_signals(150, check_pair);
}

TEST_CASE("an STFT gives each segment's bins, magnitudes, powers or decibels") {
  on_random_signals(240, check_any_stft);
  on_fused_signals(check_any_stft);
}

TEST_CASE("an inverse STFT joins any segments as SciPy does, also those of no signal") {
  on_random_signals(180, []<class In>(In /*sample*/, Dice& dice) {
    using Out = cf::detail::Floating<In>;
    Setup s(dice, is_complex<In>, 64);
    s.settings.detrend = cf::Detrend::none;
    Values bins;
    Values expected;
    for (Index channel = 0; channel < s.channels; ++channel) {
      std::vector<Values> segments = s.stft(channel);
      for (Values& segment : segments) {
        const auto weight = static_cast<long double>(dice.between(1, 4));
        for (Exact& bin : segment) bin *= weight;
        append(bins, shown(segment, !is_complex<In>, cf::Output::complex));
      }
      append(expected, direct_istft(segments, s.window, s.settings, s.samples));
    }
    const cf::Extents out = s.shape({s.samples});
    const cf::Extents in =
        cf::Stft<In>({out}, s.settings, {.policy = cf::Policy::cpu()}).output_shape();
    const auto plan =
        cf::Stft<In>({out, dice.strides(out), dice.strides(in)}, s.settings, s.target.options())
            .inverse();
    static_assert(std::is_same_v<decltype(plan), const cf::InverseStft<Out>>);
    CHECK(relative_error(computed(plan, s.target, bins, s.shifted), expected) < tolerance<In>);
  });
}

TEST_CASE("a long signal goes in many tiles, and an offset that dwarfs it leaves no trace") {
  constexpr Index samples = 1 << 18;
  Values tone(samples);
  for (Index j = 0; j < samples; ++j) {
    tone[j] = 1000000.25L + (j % 4 == 0 ? 2 : (j % 4 == 2 ? -2 : 0));
  }
  Values expected(2049);
  expected[1024] = 2;
  expected[1023] = expected[1025] = 0.5;
  on_every_target([&](Target target) {
    target.choice.chunk_bytes *= 16;
    const cf::Welch<float> plan({{samples}}, {.segment = 4096, .scaling = cf::Scaling::spectrum},
                                target.options());
    CHECK(relative_error(computed(plan, target, tone), expected) < tolerance<float>);
  });
}

TEST_CASE("a NaN spoils the segments that hold it, and no other segment or channel") {
  on_every_target([](const Target& target) {
    Values x(2 * 1310, 1);
    x[500] = NAN;
    const cf::Stft<float, float> stft(
        {{2, 1310}}, {.segment = 131, .overlap = 0, .edges = cf::Edges::none}, target.options());
    const Values levels = computed(stft, target, x);
    for (Index segment = 0; segment < 20; ++segment) {
      CHECK(std::isnan(levels[segment * 66].real()) == (segment == 3));
    }
    for (const auto average : {cf::Average::mean, cf::Average::median, cf::Average::max}) {
      const cf::Welch<float> welch({{2, 1310}}, {.segment = 131, .average = average},
                                   target.options());
      const Values power = computed(welch, target, x);
      CHECK(std::isnan(power[65].real()));
      CHECK(power[66].real() == 0);
    }
  });
}

TEST_CASE("a tone whose square no float holds keeps its level") {
  on_every_target([](const Target& target) {
    for (const long double amplitude : {1e-22L, 1e-30L, 1e22L}) {
      Values tone(4096);
      for (int j = 0; j < 4096; ++j) tone[j] = amplitude * std::cos(std::numbers::pi * j / 4);
      const auto near = [](long double found, long double expected) {
        return std::abs(found / expected - 1) < 1e-5;
      };
      // Hann's noise bandwidth is 1.5 bins.
      const long double density = amplitude * amplitude / 2 / (1.5 * 32);
      const cf::WelchSettings settings{.sample_rate = 16384, .segment = 512};
      const auto samples = placed(narrowed<float>(tone), target.in);
      // These two give their results in pageable memory, which the direct routes do not reach.
      using cf::dispatch::RouteKind;
      Target to_host = target;
      RouteKind& kind = to_host.choice.kind;
      if (kind == RouteKind::resident || kind == RouteKind::mapped) kind = RouteKind::staged;
      const cf::Options options = to_host.options();
      CHECK(near(cf::welch(samples, settings, options).power[64], density));
      if (target.in != cf::Memory::device) {
        cf::WelchStream<float> stream(1, settings, options);
        stream.push(samples);
        CHECK(near(stream.spectrum().power[64], density));
      }
      const auto level = [&](cf::Output output) {
        const cf::Stft<float, float> stft(
            {{4096}}, {.segment = 512, .edges = cf::Edges::none, .output = output},
            target.options());
        return computed(stft, target, tone)[64].real();
      };
      CHECK(near(level(cf::Output::magnitude), amplitude / 2));
      CHECK(near(level(cf::Output::decibel), 10 * std::log10(amplitude * amplitude / 2)));
    }
  });
}
