// Convolution and correlation against direct sums, on every route.
#include "tests/support/signals.hpp"

using namespace testing;

namespace {

/// A long kernel is mostly zeros, which the reference skips.
Values taps_of(Dice& dice, Index count, bool is_complex) {
  Values taps = dice.noise(count, is_complex);
  for (Index j = 1; j < count - 1 && count > 100; ++j) {
    if (!dice.one_in(count / 8)) taps[j] = 0;
  }
  return taps;
}

template <class In, class Out>
void check_convolver(Dice& dice, const std::vector<Index>& size,
                     const std::vector<Index>& kernel_size) {
  const Index channels = dice.between(1, 4);
  const bool fits = std::ranges::equal(size, kernel_size, std::less_equal()) ||
                    std::ranges::equal(size, kernel_size, std::greater_equal());
  cf::ConvolverSettings settings{
      static_cast<cf::Mode>(dice.between(0, fits ? 2 : 1)), dice.one_in(2), {}, dice.one_in(2)};
  if (size.size() > 1) settings.kernel_shape = kernel_size;
  const Index kernels = settings.per_channel ? channels : 1;
  const Target target = dice.target(channels / kernels);
  Values taps;
  for (Index i = 0; i < kernels; ++i) {
    append(taps, taps_of(dice, cf::core::product(kernel_size), is_complex<Out>));
  }
  const Values values = dice.noise(channels * cf::core::product(size), is_complex<In>);
  Array one;
  Values expected;
  for (Index channel = 0; channel < channels; ++channel) {
    one = direct_convolution({size, part_of(values, channel, channels)},
                             {kernel_size, part_of(taps, channel % kernels, kernels)},
                             settings.mode, settings.correlate);
    append(expected, one.values);
  }
  const auto shape = [batch = dice.batch(channels)](const cf::Extents& extents) {
    return joined(batch, extents);
  };
  const cf::Convolver<In, Out> plan(
      {shape(size), dice.strides(shape(size)), dice.strides(shape(one.shape))},
      placed(narrowed<Out>(taps), target.in), settings, target.options());
  CHECK(plan.output_shape() == shape(one.shape));
  CHECK(relative_error(computed(plan, target, values, dice.one_in(2)), expected) <
        4 * tolerance<In>);
}

template <class In>
void check_either_kernel(Dice& dice, const std::vector<Index>& size,
                         const std::vector<Index>& kernel_size) {
  using Complex = std::complex<cf::detail::PrecisionOf<In>>;
  (dice.one_in(4) && dice.fused_length() <= 8192
       ? check_convolver<In, Complex>
       : check_convolver<In, cf::detail::Floating<In>>)(dice, size, kernel_size);
}

}  // namespace

TEST_CASE("a signal is filtered in every mode, whether it or the kernel is the longer") {
  on_random_signals(180, []<class In>(In /*sample*/, Dice& dice) {
    const Index samples = dice.between(1, dice.is_large() ? 200000 : (dice.one_in(2) ? 30 : 12000));
    check_either_kernel<In>(dice, {samples}, {dice.between(1, 24)});
  });
  on_fused_signals([]<class In>(In /*sample*/, Dice& dice) {
    const Index block = dice.fused_length();
    const Index taps = dice.between(block / 8 + 2, block / 4 + 1);
    check_either_kernel<In>(dice, {std::max<Index>(block, 2048) + dice.between(0, 2000)}, {taps});
  });
}

TEST_CASE("an image is filtered in strips, and a volume in slabs") {
  on_random_signals(150, []<class In>(In /*sample*/, Dice& dice) {
    const Index most_rows = dice.is_large() ? 3000 : (dice.one_in(2) ? 6 : 150);
    std::vector<Index> size{dice.between(1, most_rows), dice.between(1, 12)};
    std::vector<Index> kernel_size{dice.between(1, 10), dice.between(1, 7)};
    if (dice.one_in(3)) {
      size.push_back(dice.between(1, 5));
      kernel_size.push_back(dice.between(1, 3));
    }
    check_either_kernel<In>(dice, size, kernel_size);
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
