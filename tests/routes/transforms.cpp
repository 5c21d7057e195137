#include <numbers>

#include "tests/support/checked_plan.hpp"

using namespace testing;
using cf::Direction;
using cf::Kind;
using cf::Norm;

namespace {

constexpr std::array norms{Norm::backward, Norm::ortho, Norm::forward, Norm::none};

void verify_fourier_types(Element real, Element complex, cf::Transform transform,
                          const Target& target) {
  CheckedPlan({complex, complex, transform, target}).verify();
  CheckedPlan({real, complex, transform, target}).verify();
  transform.direction = Direction::inverse;
  CheckedPlan({complex, complex, transform, target}).verify();
  CheckedPlan({complex, real, transform, target}).verify();
}

}  // namespace

TEST_CASE("every short length, alone and in a batch") {
  everywhere([](Element real, Element complex, const Target& target) {
    for (Index n = 1; n <= 18; ++n) {
      verify_fourier_types(real, complex, {.shape = {1 + n % 2 * 2, n}, .axes = {1}}, target);
    }
  });
}

TEST_CASE("one to three axes, in and out of place, under each norm") {
  everywhere([](Element real, Element complex, const Target& target) {
    for (const Norm norm : norms) {
      const bool in_place = norm == Norm::ortho || norm == Norm::none;
      verify_fourier_types(real, complex,
                           {.shape = {5, 100}, .axes = {-1}, .norm = norm, .in_place = in_place},
                           target);
      verify_fourier_types(
          real, complex,
          {.shape = {3, 12, 15}, .axes = {1, 2}, .norm = norm, .in_place = !in_place}, target);
      verify_fourier_types(real, complex, {.shape = {6, 5, 8}, .norm = norm, .in_place = in_place},
                           target);
    }
  });
}

TEST_CASE("eight axes, and the last one listed is the one halved") {
  everywhere([](Element real, Element complex, const Target& target) {
    verify_fourier_types(real, complex, {.shape = {2, 3, 2, 4, 2, 3, 2, 2}}, target);
    verify_fourier_types(real, complex,
                         {.shape = {2, 5, 2, 4, 1, 3, 2, 2}, .axes = {7, 0, 5, 3, 1}}, target);
  });
}

TEST_CASE("inputs are zero-padded and cropped") {
  everywhere([](Element real, Element complex, const Target& target) {
    verify_fourier_types(real, complex, {.shape = {3, 64}, .axes = {1}, .in_shape = {3, 20}},
                         target);
    verify_fourier_types(real, complex, {.shape = {8, 9}, .in_shape = {11, 3}}, target);
  });
}

TEST_CASE("many long interleaved channels") {
  everywhere([](Element real, Element complex, const Target& target) {
    if (target.choice.kind == cf::dispatch::RouteKind::staged_whole || real.scalar == Scalar::f64) {
      return;
    }
    CheckedPlan({complex, complex, {.shape = {2048, 70}, .axes = {0}}, target}).verify();
    CheckedPlan({real, complex, {.shape = {2048, 33}, .axes = {0}}, target}).verify();
  });
}

TEST_CASE("large images, which the CPU takes by rows and then columns" *
          doctest::test_suite("once")) {
  const Target target{{cf::dispatch::RouteKind::cpu, 3}};
  CheckedPlan(
      case_of<c64>({.shape = {3, 257, 256}, .axes = {1, 2}, .direction = Direction::inverse},
                   target))
      .verify();
  CheckedPlan(
      case_of<c128>({.shape = {256, 128}, .in_place = true, .in_shape = {200, 100}}, target))
      .verify();
  CheckedPlan(case_of<double, c128>({.shape = {1024, 512}, .in_place = true}, target)).verify();
  CheckedPlan(case_of<c128, double>({.shape = {1024, 512}}, target)).verify();
}

TEST_CASE("real rows that only look padded keep their gaps") {
  on_every_target([](const Target& target) {
    for (const Index n : {6, 7, 10, 20, 21}) {
      const Index pitch = n / 2 * 2 + 2;
      CheckedPlan(
          case_of<c64, float>({.shape = {24, n}, .axes = {1}, .out_strides = {pitch, 1}}, target))
          .verify();
      CheckedPlan(
          case_of<c128, double>(
              {.shape = {24, n}, .axes = {1}, .in_strides = {pitch, 1}, .in_place = true}, target))
          .verify();
    }
  });
}

TEST_CASE("the advanced layouts of cufftPlanMany") {
  everywhere([](Element real, Element complex, const Target& target) {
    for (const bool in_place : {false, true}) {
      const cf::Many shifting{{5}, {10}, 2, 11, {8}, 1, 10, 2, Direction::natural, in_place};
      const cf::Many embedded{{4, 6},  {5, 8}, 1, 50, {4, 7}, 3, 90, 3, Direction::natural,
                              in_place};
      const cf::Many interleaved{{22}, {22}, 7, 1, {22}, 7, 1, 7, Direction::natural, in_place};
      for (const cf::Many& many : {shifting, embedded, interleaved}) {
        verify_fourier_types(real, complex, cf::from_many(many), target);
      }
    }
  });
}

TEST_CASE("every DCT and DST, both ways and under each norm") {
  everywhere([](Element real, Element /*complex*/, const Target& target) {
    for (int kind = 1; kind <= 8; ++kind) {
      for (int i = 0; i < 8; ++i) {
        const cf::Extents shape = i % 3 == 0 ? cf::Extents{3, 131 + i} : cf::Extents{2, 5, 2 + i};
        CheckedPlan({real,
                     real,
                     {.shape = shape,
                      .axes = i % 3 == 2 ? cf::Extents{1, 2} : cf::Extents{-1},
                      .direction = i < 4 ? Direction::forward : Direction::inverse,
                      .norm = norms[i % 4],
                      .kind = static_cast<Kind>(kind)},
                     target})
            .verify();
      }
    }
  });
}

TEST_CASE("split arrays and int16 samples") {
  on_every_target([](const Target& target) {
    const cf::Transform frames{.shape = {11, 16}, .axes = {1}};
    CheckedPlan(case_of<cf::Split<std::int16_t>, cf::Split<float>>(frames, target)).verify();
    CheckedPlan(case_of<cf::ComplexInt16, c64>(frames, target)).verify();
    CheckedPlan(case_of<std::int16_t, c64>(frames, target)).verify();
    CheckedPlan(case_of<std::int16_t, c64>({.shape = {3}}, target))
        .expect({-32768, -32768, -32768}, {-98304, 0});
    CheckedPlan(case_of<cf::Split<double>>({.shape = {11, 16}, .in_place = true}, target)).verify();
    CheckedPlan(case_of<double, cf::Split<double>>(frames, target)).verify();
    CheckedPlan(case_of<cf::Split<float>, float>(frames, target)).verify();
  });
}

TEST_CASE("inverse() restores the signal into its own layout") {
  on_every_target([](const Target& target) {
    for (const Norm norm : {Norm::backward, Norm::ortho, Norm::forward}) {
      const cf::Plan<double, c128> forward(
          {.shape = {3, 7}, .axes = {1}, .norm = norm, .in_strides = {20, 2}}, target.options());
      std::vector<double> signal(forward.input_size());
      for (Index i = 0; i < 21; ++i) signal[i / 7 * 20 + i % 7 * 2] = std::sin(i * i);
      cf::Buffer<c128> bins(forward.output_size(), target.out);
      auto restored = placed(std::vector<double>(signal.size()), target.in);
      forward.execute(placed(signal, target.in), bins);
      forward.inverse().execute(bins, restored);
      const std::vector<double> found = fetched(restored);
      for (std::size_t i = 0; i < signal.size(); ++i) CHECK(std::abs(found[i] - signal[i]) < 1e-14);
    }
  });
}

TEST_CASE("a tone of a million points lands in its bin, for each kind of length") {
  on_every_target([](Target target) {
    if (target.choice.kind == cf::dispatch::RouteKind::staged_whole) return;
    target.choice.chunk_bytes *= 256;
    for (const Index n : {1 << 20, 1000000, 262147}) {
      const Index rows = n < 1000000 ? 4 : 1;
      const auto bin_of = [](Index row) { return 12345 + row; };
      std::vector<c64> tones(rows * n);
      for (Index i = 0; i < rows * n; ++i) {
        tones[i] =
            std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(i % n * bin_of(i / n) % n) /
                                static_cast<double>(n));
      }
      const cf::Transform transform{.shape = {rows, n}, .axes = {1}, .norm = Norm::forward};
      cf::Buffer<c64> spectra(rows * n, target.out);
      cf::Plan<c64>(transform, target.options()).execute(placed(tones, target.in), spectra);
      const std::vector<c64> found = fetched(spectra);
      double squares = 0;
      for (Index i = 0; i < rows * n; ++i) {
        squares += std::norm(c128(found[i]) - (i % n == bin_of(i / n) ? 1.0 : 0.0));
      }
      CHECK(std::sqrt(squares) <= error_bound(transform, 0x1p-23));
    }
  });
}
