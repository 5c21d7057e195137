// A signal fed to a stream in blocks of any size gives the result of the whole.
#include "tests/support/signals.hpp"

using namespace testing;

namespace {

cf::Options options() {
  return {.policy = subject() == Subject::cpu ? cf::Policy::cpu() : cf::Policy::gpu()};
}

/// From {channels, items, inner} to {items, channels, inner}.
Values interleaved(const Values& values, Index channels, Index inner = 1) {
  const Index items = std::ssize(values) / channels / inner;
  Values result;
  for (const Index offset : offsets_of({items, channels, inner}, {inner, items * inner, 1})) {
    result.push_back(values[offset]);
  }
  return result;
}

/// Calls `push` with blocks of random sizes, empty ones among them.
template <class In, class Push>
void in_blocks(const Values& values, Index item, Dice& dice, const Push& push) {
  const std::vector<In> all = narrowed<In>(values);
  for (cf::View<const In> rest(all); !rest.empty();) {
    const Index count = std::min<Index>(item * dice.between(0, dice.one_in(2) ? 3 : 60),
                                        static_cast<Index>(rest.size()));
    push(rest.subview(0, count));
    rest = rest.subview(count);
  }
}

/// Twice, since a stream that has finished starts afresh.
template <class In, class Out>
void check_stream(cf::detail::SpectralStream<In, Out>& stream, const Values& values, Index item,
                  const Values& expected, Dice& dice) {
  for (int round = 0; round < 2; ++round) {
    Values found;
    const auto keep = [&](const std::vector<Out>& results) {
      found.insert(found.end(), results.begin(), results.end());
    };
    in_blocks<In>(values, item, dice, [&](cf::View<const In> block) { keep(stream.push(block)); });
    keep(stream.finish());
    CHECK(relative_error(found, expected) < 4 * tolerance<In>);
  }
}

cf::StftSettings short_segments(Dice& dice, std::vector<double>& window) {
  for (;;) {
    cf::StftSettings settings = dice.segments(window);
    if (window.size() <= 24) return settings;
  }
}

}  // namespace

TEST_CASE("a stream of spectra, and its inverse, do not depend on the blocks") {
  on_random_signals(96, []<class In>(In /*sample*/, Dice& dice) {
    std::vector<double> window;
    cf::StftSettings settings = short_segments(dice, window);
    settings.detrend = cf::Detrend::none;
    const Index channels = dice.between(1, 3);
    const Values values = dice.noise(
        channels * dice.between(settings.edges == cf::Edges::zeros ? 1 : 24, 150), is_complex<In>);
    Values bins;
    Values joined;
    for (Index channel = 0; channel < channels; ++channel) {
      const auto segments = direct_stft(part_of(values, channel, channels), window, settings);
      for (const Values& segment : segments) {
        append(bins, shown(segment, !is_complex<In>, cf::Output::complex));
      }
      append(joined, direct_istft(segments, window, settings));
    }
    cf::StftStream<In> forward(channels, settings, options());
    const Index count = std::ssize(forward.segmentation().frequencies);
    check_stream(forward, interleaved(values, channels), channels,
                 interleaved(bins, channels, count), dice);
    CHECK(forward.decision().backend ==
          (subject() == Subject::cpu ? cf::Backend::cpu : cf::Backend::gpu));
    cf::InverseStftStream<cf::detail::Floating<In>> inverse(channels, settings, options());
    check_stream(inverse, interleaved(bins, channels, count), channels * count,
                 interleaved(joined, channels), dice);
  });
}

TEST_CASE("nor do segments with gaps between them") {
  on_random_signals(24, []<class In>(In /*sample*/, Dice& dice) {
    std::vector<double> window;
    cf::StftSettings settings = short_segments(dice, window);
    settings.overlap.reset();
    settings.hop = dice.between(25, 70);
    const Values values = dice.noise(dice.between(24, 400), is_complex<In>);
    Values bins;
    for (const Values& segment : direct_stft(values, window, settings)) {
      append(bins, shown(segment, !is_complex<In>, cf::Output::complex));
    }
    cf::StftStream<In> stream(1, settings, options());
    check_stream(stream, values, 1, bins, dice);
  });
}

TEST_CASE("streamed averages do not depend on the blocks, however short the signal") {
  on_random_signals(48, []<class In>(In /*sample*/, Dice& dice) {
    const Index channels = dice.between(1, 3);
    const Index samples = dice.between(2, dice.one_in(4) ? 15 : 400);
    const Values values = dice.noise(channels * samples, is_complex<In>);
    const cf::WelchSettings settings{
        .segment = 16,
        .window = cf::Window::rectangular,
        .average = channels != 2 && dice.one_in(2) ? cf::Average::max : cf::Average::mean};
    const auto csd = [&](Index x, Index y) {
      const auto segments = [&](Index channel) {
        return direct_stft(
            part_of(values, channel, channels),
            std::vector<double>(std::min<Index>(samples, 16), 1),
            {.detrend = settings.detrend, .scaling = settings.scaling, .edges = cf::Edges::none});
      };
      return direct_csd(segments(x), segments(y), !is_complex<In>, settings.scaling,
                        settings.average);
    };
    const auto check_twice = [&](auto stream, const Values& expected, auto result) {
      for (int round = 0; round < 2; ++round, stream.reset()) {
        in_blocks<In>(interleaved(values, channels), channels, dice,
                      [&](cf::View<const In> block) { stream.push(block); });
        const auto found = result(stream);
        CHECK(relative_error({found.begin(), found.end()}, expected) < tolerance<In>);
      }
    };
    Values powers;
    for (Index channel = 0; channel < channels; ++channel) append(powers, csd(channel, channel));
    check_twice(cf::WelchStream<In>(channels, settings, options()), powers,
                [](const auto& stream) { return stream.spectrum().power; });
    if (channels != 2) return;
    check_twice(cf::CrossStream<In>(settings, options()), csd(0, 1),
                [](const auto& stream) { return stream.csd().values; });
  });
}

TEST_CASE("a streamed filter does not depend on the blocks") {
  on_random_signals(72, []<class In>(In /*sample*/, Dice& dice) {
    using Out = cf::detail::Floating<In>;
    const cf::ConvolverSettings settings{static_cast<cf::Mode>(dice.between(0, 2)), dice.one_in(2)};
    const Index channels = dice.between(1, 3);
    const Index taps = dice.between(1, 20);
    const Index samples = dice.between(settings.mode == cf::Mode::valid ? taps : 1, 200);
    const Array kernel{{taps, 1}, dice.noise(taps, is_complex<In>)};
    const Values values = dice.noise(channels * samples, is_complex<In>);
    Values expected;
    for (Index channel = 0; channel < channels; ++channel) {
      append(expected, direct_convolution({{samples, 1}, part_of(values, channel, channels)},
                                          kernel, settings.mode, settings.correlate)
                           .values);
    }
    cf::ConvolverStream<In> stream(channels, narrowed<Out>(kernel.values), settings, options());
    check_stream(stream, interleaved(values, channels), channels, interleaved(expected, channels),
                 dice);
  });
}

TEST_CASE("nor does a long kernel in partitions, prepared or not, and no output comes late" *
          doctest::test_suite("once")) {
  on_random_signals(48, []<class In>(In /*sample*/, Dice& dice) {
    using Out = cf::detail::Floating<In>;
    const cf::ConvolverSettings settings{
        static_cast<cf::Mode>(dice.between(0, 2)), dice.one_in(2), {}, dice.one_in(2)};
    const Index channels = dice.between(1, 3);
    const Index kernels = settings.per_channel ? channels : 1;
    const Index taps = dice.one_in(4) ? dice.between(1, 600) : dice.between(1100, 7000);
    const Index samples = taps + dice.between(0, 5000);
    // Mostly zeros, which the reference skips.
    Values kernel = dice.noise(kernels * taps, is_complex<In>);
    for (Index j = 0; j < kernels * taps; ++j) {
      if ((j + 1) % taps > 1 && !dice.one_in(taps / 16 + 1)) kernel[j] = 0;
    }
    const Values values = dice.noise(channels * samples, is_complex<In>);
    Values expected;
    for (Index channel = 0; channel < channels; ++channel) {
      append(expected, direct_convolution({{samples}, part_of(values, channel, channels)},
                                          {{taps}, part_of(kernel, channel % kernels, kernels)},
                                          settings.mode, settings.correlate)
                           .values);
    }

    cf::ConvolverStream<In> stream(channels, narrowed<Out>(kernel), settings,
                                   {.policy = cf::Policy::cpu()});
    if (dice.one_in(2)) stream.prepare(dice.between(1, 70));
    const std::vector<In> all = narrowed<In>(interleaved(values, channels));
    for (int round = 0; round < 2; ++round) {
      std::vector<Out> found(expected.size());
      std::size_t given = 0;
      for (std::size_t taken = 0; taken < all.size();) {
        const auto count = std::min<std::size_t>(
            channels * dice.between(0, dice.one_in(40) ? 900 : 32), all.size() - taken);
        given +=
            stream.push_into(std::span(all).subspan(taken, count), std::span(found).subspan(given));
        taken += count;
        if (settings.mode == cf::Mode::full) REQUIRE(given == taken);
      }
      CHECK(given + stream.finish_into(std::span(found).subspan(given)) == found.size());
      CHECK(relative_error({found.begin(), found.end()}, interleaved(expected, channels)) <
            4 * tolerance<In>);
    }
  });
}
