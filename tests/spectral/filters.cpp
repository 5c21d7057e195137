// Convolution and correlation against direct sums, on every route.
#include "tests/support/signals.hpp"

using namespace testing;

namespace {

/// An image of one column stands for a signal.
template <class In, class Out>
void check_filter(Dice& dice, const std::vector<Index>& size, std::vector<Index> kernel_size,
                  bool is_image) {
  const Target target = dice.target();
  const Index channels = dice.between(1, 3);
  const bool fits = (size[0] - kernel_size[0]) * (size[1] - kernel_size[1]) >= 0;
  cf::ConvolverSettings settings{static_cast<cf::Mode>(dice.between(0, fits ? 2 : 1)),
                                 dice.one_in(2)};
  if (is_image) settings.kernel_shape = kernel_size;
  const Array kernel{kernel_size, dice.noise(kernel_size[0] * kernel_size[1], is_complex<Out>)};
  const Values values = dice.noise(channels * size[0] * size[1], is_complex<In>);
  Array one;
  Values expected;
  for (Index channel = 0; channel < channels; ++channel) {
    one = direct_convolution({size, part_of(values, channel, channels)}, kernel, settings.mode,
                             settings.correlate);
    append(expected, one.values);
  }
  const auto shape = [&](cf::Extents extents) {
    if (!is_image) extents.pop_back();
    if (channels > 1) extents.insert(extents.begin(), channels);
    return extents;
  };
  const cf::Convolver<In, Out> plan(
      {shape(size), dice.strides(shape(size)), dice.strides(shape(one.shape))},
      placed(narrowed<Out>(kernel.values), target.in), settings, target.options());
  CHECK(plan.output_shape() == shape(one.shape));
  CHECK(relative_error(computed(plan, target, values, dice.one_in(2)), expected) <
        4 * tolerance<In>);
}

template <class In>
void check_either_kernel(Dice& dice, const std::vector<Index>& size,
                         const std::vector<Index>& kernel_size, bool is_image) {
  using Complex = std::complex<cf::detail::PrecisionOf<In>>;
  (dice.one_in(4) ? check_filter<In, Complex>
                  : check_filter<In, cf::detail::Floating<In>>)(dice, size, kernel_size, is_image);
}

}  // namespace

TEST_CASE("a signal is filtered in every mode, whether it or the kernel is the longer") {
  on_random_signals(180, []<class In>(In /*sample*/, Dice& dice) {
    const Index samples = dice.between(1, dice.is_large() ? 200000 : (dice.one_in(2) ? 30 : 12000));
    check_either_kernel<In>(dice, {samples, 1}, {dice.between(1, 24), 1}, false);
  });
}

TEST_CASE("an image is filtered in strips") {
  on_random_signals(120, []<class In>(In /*sample*/, Dice& dice) {
    const Index most_rows = dice.is_large() ? 3000 : (dice.one_in(2) ? 6 : 150);
    const std::vector<Index> size{dice.between(1, most_rows), dice.between(1, 12)};
    check_either_kernel<In>(dice, size, {dice.between(1, 10), dice.between(1, 7)}, true);
  });
}

TEST_CASE("a long kernel delays a long signal") {
  Dice dice(1);
  const Values x = dice.noise(100000, false);
  std::vector<float> delay(4097);
  delay[4000] = 1;
  Values expected(4000);
  append(expected, x);
  expected.resize(104096);
  on_every_target([&](const Target& target) {
    CHECK(relative_error(
              computed(cf::Convolver<float>({{x.size()}}, delay, {}, target.options()), target, x),
              expected) < tolerance<float>);
  });
}

TEST_CASE("a NaN spoils the same outputs of a convolution on every route: those of its blocks") {
  Values x(6000, 1);
  x[2100] = NAN;
  constexpr Index hop = 2048 - 199;
  on_every_target([&](const Target& target) {
    const Values y =
        computed(cf::Convolver<float>({{6000}}, std::vector<float>(200, 1), {}, target.options()),
                 target, x);
    Index wrong = 0;
    for (Index j = 0; j < std::ssize(y); ++j) {
      wrong += std::isnan(y[j].real()) == (j / hop == 1) ? 0 : 1;
    }
    CHECK(wrong == 0);
  });
}
