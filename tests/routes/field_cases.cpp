// Faults that users of other libraries have met, each swept around the case they reported.
#include <algorithm>
#include <cmath>

#include "dispatch/backends.hpp"
#include "tests/support/checked_plan.hpp"

using namespace testing;
using cf::Norm;

namespace {

constexpr double five_digits = 1e-5;

bool is_finite(Exact value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }

}  // namespace

TEST_CASE("a real inverse ignores the imaginary parts of DC and Nyquist") {
  everywhere([](Element real, Element complex, const Target& target) {
    for (const Index n : {8, 1000, 1024, 8191, 8192, 16384}) {
      Values bins(n / 2 + 1);
      bins[0] = static_cast<long double>(n) * Exact{1, 100};
      CheckedPlan({complex, real, {.shape = {n}}, target}).expect(bins, Values(n, 1));
    }
    CheckedPlan({complex, real, {.shape = {8}}, target})
        .expect({0, {0, 1}, {0, 2}, {0, 3}, {0, 4}},
                {0, -1.20711, 0.5, -0.20711, 0, 0.20711, -0.5, 1.20711}, five_digits);
  });
}

TEST_CASE("a 2-D real inverse takes columns that are not Hermitian, and keeps its input") {
  everywhere([](Element real, Element complex, const Target& target) {
    const CheckedPlan checked({complex, real, {.shape = {4, 4}, .norm = Norm::none}, target});
    for (int run = 0; run < 2; ++run) {
      checked.expect({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1},
                     {58, 2, 10, 2, -24, -8, 0, 8, 6, -10, -10, -10, -24, 8, 0, -8});
    }
  });
}

TEST_CASE("an odd signal comes back at its own length") {
  everywhere([](Element real, Element complex, const Target& target) {
    const Values bins{-5, {-11, 1.73205}};
    CheckedPlan({real, complex, {.shape = {3}}, target}).expect({-9, 1, 3}, bins, five_digits);
    CheckedPlan({complex, real, {.shape = {3}}, target}).expect(bins, {-9, 1, 3}, five_digits);
  });
}

TEST_CASE("out of place, real rows are not padded") {
  everywhere([](Element real, Element complex, const Target& target) {
    const CheckedPlan checked({real, complex, {.shape = {2, 3}, .axes = {1}}, target});
    CHECK(checked.input_size() == 6);
    checked.expect({1, 2, 3, 4, 5, 6}, {6, {-1.5, 0.86603}, 15, {-1.5, 0.86603}}, five_digits);
  });
  on_every_target([](Target target) {
    if (target.choice.kind == cf::dispatch::RouteKind::staged_whole) return;
    target.choice.chunk_bytes *= 256;
    const cf::Plan<float, c64> plan({.shape = {488, 16384}, .axes = {1}}, target.options());
    cf::Buffer<c64> bins(plan.output_size(), target.out);
    plan.execute(placed(std::vector<float>(488UL * 16384, 1), target.in), bins);
    const std::vector<c64> found = fetched(bins);
    for (std::size_t row = 0; row < 488; ++row) CHECK(found[row * 8193] == c64(16384));
  });
}

TEST_CASE("in place, real rows have a length apart from their padding") {
  everywhere([](Element real, Element complex, const Target& target) {
    CheckedPlan({real, complex, {.shape = {2, 4}, .in_strides = {6, 1}, .in_place = true}, target})
        .expect({0, 1, 2, 3, 4, 5, 6, 7}, {28, {-4, 4}, -4, -16, 0, 0});
    if (real.scalar == Scalar::f64) return;
    const CheckedPlan forward(
        {real, complex, {.shape = {512, 510}, .in_strides = {512, 1}, .in_place = true}, target});
    const Values signal = forward.noise(1);
    CheckedPlan(
        {complex, real, {.shape = {512, 510}, .out_strides = {512, 1}, .in_place = true}, target})
        .expect(forward.compute(signal).values, signal);
  });
}

TEST_CASE("one plan takes real data that is and is not aligned for complex") {
  on_every_target([](const Target& target) {
    constexpr Index slab = Index{35} * 35 * 35;
    const cf::Plan<double, c128> plan({.shape = {35, 35, 35}}, target.options());
    const auto ones = placed(std::vector<double>(2 * slab, 1), target.in);
    for (const Index start : {Index{0}, slab}) {
      auto bins = placed(std::vector<c128>(plan.output_size(), NAN), target.out);
      plan.execute(ones.view().subview(start, slab), bins);
      std::vector<c128> found = fetched(bins);
      found[0] -= slab;
      CHECK(std::all_of(found.begin(), found.end(), [](c128 bin) { return std::abs(bin) < 1e-9; }));
    }
  });
}

TEST_CASE("a negative stride is refused") {
  everywhere([](Element real, Element complex, const Target& target) {
    for (const Element in : {real, complex}) {
      check_refused("negative stride -1", [&] {
        CheckedPlan({in, complex, {.shape = {4}, .in_strides = {-1}}, target});
      });
      check_refused("negative stride -1", [&] {
        CheckedPlan({complex, in, {.shape = {4}, .out_strides = {-1}}, target});
      });
    }
  });
}

TEST_CASE("a broadcast input is read as often as it is named, and never overwritten") {
  everywhere([](Element real, Element complex, const Target& target) {
    const Values rows{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    const Exact up{-2, 2};
    const Exact down{-2, -2};
    CheckedPlan({complex, complex, {.shape = {3, 4}, .axes = {0}, .in_strides = {0, 1}}, target})
        .expect(rows, {0, 3, 6, 9, 0, 0, 0, 0, 0, 0, 0, 0});
    CheckedPlan({complex, complex, {.shape = {3, 4}, .axes = {1}, .in_strides = {0, 1}}, target})
        .expect(rows, {6, up, -2, down, 6, up, -2, down, 6, up, -2, down});
    CheckedPlan({.in = complex,
                 .out = real,
                 .transform = {.shape = {6, 64}, .in_strides = {0, 1}},
                 .target = target,
                 .may_overwrite_input = true})
        .verify();
  });
}

TEST_CASE("an empty batch does nothing, and an empty transform is refused") {
  on_every_target([](const Target& target) {
    const cf::Plan<c64> plan({.shape = {10, 0, 5}, .axes = {2}}, target.options());
    CHECK(plan.output_size() == 0);
    std::vector<c64> nothing;
    CHECK_NOTHROW(plan.execute(nothing, nothing));
    check_refused("length 0", [&] {
      cf::Plan<c64>({.shape = {10, 0, 5}, .axes = {1}}, target.options());
    });
  });
}

TEST_CASE("rows of a real inverse stay apart") {
  everywhere([](Element real, Element complex, const Target& target) {
    for (const Index n : {8, 9, 131, 256}) {
      const Index batch = 2 + n % 3;
      Values bins(batch * (n / 2 + 1));
      bins[0] = static_cast<long double>(n) * Exact{0.5, 1};
      Values signals(n, 0.5);
      signals.resize(batch * n);
      CheckedPlan({complex, real, {.shape = {batch, n}, .axes = {1}}, target})
          .expect(bins, signals);
    }
  });
}

TEST_CASE("a NaN spoils its own transform and no other") {
  everywhere([](Element real, Element complex, const Target& target) {
    const auto check_rows = [](const Case& c, Index spoilt) {
      const std::string description = c.text();
      INFO(description);
      const CheckedPlan checked(c);
      const Index batch = c.transform.shape[0];
      Values input = checked.noise(1);
      input[spoilt * std::ssize(input) / batch + 1] = NAN;
      const Values found = checked.compute(input).values;
      const Index size = std::ssize(found) / batch;
      for (Index row = 0; row < batch; ++row) {
        CHECK(std::all_of(found.begin() + row * size, found.begin() + (row + 1) * size,
                          is_finite) == (row != spoilt));
      }
    };
    for (const Index n : {27, 127, 131, 243, 1009, 1024, 19683}) {
      if (n > 10000 && real.scalar == Scalar::f64) continue;
      const cf::Transform rows{.shape = {4, n}, .axes = {1}};
      check_rows({real, complex, rows, target}, 0);
      check_rows({complex, real, rows, target}, 3);
      check_rows({real, real, {.shape = {4, n}, .axes = {1}, .kind = cf::Kind::dct2}, target}, 1);
    }
    check_rows({real, complex, {.shape = {3, 3, 131}, .axes = {1, 2}}, target}, 1);
  });
}

TEST_CASE("a loud row does not drown a quiet one") {
  everywhere([](Element real, Element complex, const Target& target) {
    for (const Index n : {81, 1009, 4099}) {
      const cf::Transform rows{.shape = {2, n}, .axes = {1}};
      const CheckedPlan checked({real, complex, rows, target});
      Values input = checked.noise(1);
      for (Index j = 0; j < n; ++j) input[j] *= 0x1p40L;
      checked.expect(input, reference(rows, true, false, {rows.shape, input}).values);
    }
  });
}

TEST_CASE("measuring a plan touches no data") {
  on_every_target([](const Target& target) {
    const auto ones = placed(std::vector<double>(18, 1), target.in);
    cf::Options options = target.options();
    options.effort = cf::Effort::measure;
    cf::Buffer<c128> bins(10, target.out);
    cf::Plan<double, c128>({.shape = {18}}, options).execute(ones, bins);
    CHECK(fetched(ones) == std::vector<double>(18, 1));
    const std::vector<c128> found = fetched(bins);
    for (std::size_t k = 0; k < 10; ++k) CHECK(std::abs(found[k] - (k == 0 ? 18.0 : 0.0)) < 1e-13);
  });
}

TEST_CASE("threads that share a transform with padded rows leave its input alone" *
          doctest::test_suite("once")) {
  const Target two{{cf::dispatch::RouteKind::cpu, 2}};
  CheckedPlan(case_of<c128>({.shape = {2, 524288}, .in_strides = {524304, 1}}, two)).verify();
  CheckedPlan(case_of<c64>({.shape = {2, 1048576}, .in_shape = {2, 1048608}}, two)).verify();
}
