// What the fused kernels promise beyond their values, which the other files check.
#include "tests/support/checked_plan.hpp"
#include "tests/support/signals.hpp"

using namespace testing;
using cf::Memory;
using cf::dispatch::RouteKind;

TEST_SUITE_BEGIN("device");

namespace {

const Target resident{{RouteKind::resident}, Memory::device, Memory::device};

/// Which of the equal rows hold a NaN, as a digit for each.
std::string spoilt_rows(const Values& values, Index rows) {
  std::string digits;
  for (Index row = 0; row < rows; ++row) {
    const Values part = part_of(values, row, rows);
    digits +=
        std::ranges::any_of(part, [](Exact z) { return std::isnan(std::norm(z)); }) ? '1' : '0';
  }
  return digits;
}

}  // namespace

TEST_CASE("scaled rows of every power of two take one kernel") {
  Dice dice(1);
  for (Index length = 2; length <= 16384; length *= 2) {
    for (int type = 0; type < 6; ++type) {
      const bool is_real = type % 3 > 0;
      if ((length == 16384 && !is_real) || (sanitized && !dice.one_in(4))) continue;
      const Element complex{type < 3 ? Scalar::f32 : Scalar::f64, Parts::interleaved};
      const Element real{complex.scalar, Parts::real};
      const Index rows = dice.between(1, 2) + (subject() == Subject::gpu ? 1 << 16 : 1024) / length;
      Case c{type % 3 == 1 ? real : complex,
             type % 3 == 2 ? real : complex,
             {.shape = {rows, length},
              .axes = {1},
              .norm = cf::Norm::ortho,
              .in_place = dice.one_in(3)},
             resident};
      if (!is_real && !dice.one_in(3)) c.transform.direction = cf::Direction::inverse;
      if (!c.transform.in_place && dice.one_in(2)) c.transform.out_strides = {length + 6, 1};
      const FusedKernels kernels;
      CheckedPlan(c).verify();
      if (subject() == Subject::simulated) CHECK(kernels.launches() == 1);
      kernels.check_used();
    }
  }
}

TEST_CASE("in a fused kernel no NaN, and no rounding, crosses between rows or channels") {
  const FusedKernels kernels;
  constexpr Index rows = 5;
  for (const Index length : {64, 256, 2048}) {
    CAPTURE(length);
    const Values quiet = Dice(1).noise(rows * length, false);
    const cf::Samples channels{{rows, length}};
    const auto check_results = [&](const auto& results_of) {
      Values x = quiet;
      x[length + 3] = NAN;
      x[3 * length + 5] = 1e15;
      const Values found = results_of(x);
      const Values alone = results_of(quiet);
      CHECK(spoilt_rows(found, rows) == "01000");
      for (const Index row : {0, 2, 4}) {
        CHECK(part_of(found, row, rows) == part_of(alone, row, rows));
      }
    };
    const auto check = [&](const auto& plan) {
      check_results([&](const Values& x) { return computed(plan, resident, x); });
    };
    check(cf::Welch<float>(channels, {.segment = 64}, resident.options()));
    check(cf::Stft<float, float>({{rows * length}},
                                 {.segment = length, .overlap = 0, .edges = cf::Edges::none},
                                 resident.options()));
    check(cf::Filter<float>({.shape = {rows, length}, .axes = {1}},
                            std::vector<float>(length / 2 + 1, 2), resident.options()));
    check(cf::Convolver<float>(channels, std::vector<float>(length / 2 + 1, 1), {},
                               resident.options()));
    const CheckedPlan scaled(
        case_of<float, c64>({{rows, length}, {1}, {}, cf::Norm::ortho}, resident));
    check_results([&](const Values& x) { return scaled.compute(x).values; });
    if (subject() == Subject::simulated) break;
  }
  kernels.check_used();
}

TEST_CASE("a fused spectrum loses no level to an offset, or to the range of a float") {
  const FusedKernels kernels;
  for (const auto& [offset, amplitude] :
       {std::pair{1000000.25L, 2.0L}, {0.0L, 0x1p-100L}, {0.0L, 0x1p80L}}) {
    Values tone(1024);
    for (int j = 0; j < 1024; ++j) tone[j] = offset + (j % 2 == 1 ? 0 : (1 - j % 4) * amplitude);
    // Zero-padded, which the mean must not count.
    const std::vector<double> power =
        cf::welch(placed(narrowed<float>(tone), Memory::device),
                  {.segment = 192, .scaling = cf::Scaling::spectrum, .fft_length = 256})
            .power;
    const long double expected = amplitude * amplitude / 2;
    CHECK(std::abs(power[64] / expected - 1) < 1e-5);
    CHECK(power[0] / expected < 1e-10);
  }
  kernels.check_used();
}

TEST_CASE("rows that a GPU's shared memory cannot hold go in separate steps") {
  if (subject() == Subject::gpu) return skip("only the simulated device can be made smaller");
  const FusedKernels kernels(48 * 1024);
  const Values x = Dice(1).noise(8192, true);
  const cf::Filter<c64> filter({.shape = {8192}}, std::vector<float>(8192, 1), resident.options());
  CHECK(relative_error(computed(filter, resident, x), x) < tolerance<float>);
  CHECK(kernels.launches() == 0);
}

TEST_SUITE_END();
