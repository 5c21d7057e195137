// Weights and filters on the random problems, with all their layouts and routes.
#include "core/problem/validate.hpp"
#include "dispatch/profile/short_measurement.hpp"
#include "plan/plan_state.hpp"
#include "tests/support/generator.hpp"
#include "tests/support/signals.hpp"

using namespace testing;
using cf::dispatch::RouteKind;

namespace {

std::vector<Index> axes_of(const cf::Transform& t) {
  return cf::core::resolve_axes(t.axes, t.shape.size());
}

/// Near 1 in size, and exact in float.
std::vector<c128> some_factors(Dice& dice, Index count, bool is_complex) {
  std::vector<c128> factors(count);
  for (c128& z : factors) {
    z = {static_cast<double>(dice.between(64, 192)) / 128,
         is_complex ? static_cast<double>(dice.between(-64, 64)) / 128 : 0};
  }
  return factors;
}

/// Random factors for one side of a transform, in each form that a caller may give them.
class SideFactors {
 public:
  SideFactors(Dice& dice, const cf::Transform& t, const cf::Extents& shape, bool may_be_complex,
              bool per_axis)
      : axes_(axes_of(t)), is_complex_(may_be_complex && dice.one_in(2)), per_axis_(per_axis) {
    Index count = 1;
    for (const Index axis : axes_) {
      count *= shape[axis];
      if (per_axis) {
        lists_.push_back(some_factors(dice, dice.one_in(5) ? 0 : shape[axis], is_complex_));
      }
    }
    if (!per_axis) lists_.push_back(some_factors(dice, count, is_complex_));
  }

  /// Calls `use` with one of the lists, as real floats or complex doubles in that memory.
  template <class Use>
  auto with_list(std::size_t list, cf::Memory memory, const Use& use) const {
    if (is_complex_) return use(placed(lists_[list], memory));
    return use(placed(narrowed<float>({lists_[list].begin(), lists_[list].end()}), memory));
  }

  cf::Weights weights(cf::Memory memory) const {
    return with_list(0, memory, [&](const auto& first) {
      if (!per_axis_) return cf::Weights::array(first);
      if (lists_.size() == 1) return cf::Weights::per_axis(first);
      return with_list(1, memory, [&](const auto& second) {
        return lists_.size() == 2 ? cf::Weights::per_axis(first, second)
                                  : with_list(2, memory, [&](const auto& third) {
                                      return cf::Weights::per_axis(first, second, third);
                                    });
      });
    });
  }

  void apply(Array& array) const {
    std::vector<Index> position(array.shape.size());
    std::vector<Index> ascending = axes_;
    std::ranges::sort(ascending);
    for (Exact& value : array.values) {
      Index place = 0;
      for (std::size_t i = 0; i < axes_.size(); ++i) {
        place = place * array.shape[ascending[i]] + position[ascending[i]];
        if (per_axis_ && !lists_[i].empty()) value *= lists_[i][position[axes_[i]]];
      }
      if (!per_axis_) value *= lists_[0][place];
      for (std::size_t axis = position.size(); axis-- > 0;) {
        if (++position[axis] < array.shape[axis]) break;
        position[axis] = 0;
      }
    }
  }

 private:
  std::vector<Index> axes_;
  bool is_complex_, per_axis_;
  std::vector<std::vector<c128>> lists_;
};

/// Gives a case weights on neither side, one or both.
struct Weighing {
  Weighing(Dice& dice, Case& c, const cf::Extents& in_shape, const cf::Extents& out_shape,
           Index sides) {
    const auto draw = [&](const cf::Extents& shape, Element element) {
      const bool per_axis = axes_of(c.transform).size() <= 3 && dice.one_in(2);
      return SideFactors(dice, c.transform, shape, element.parts != Parts::real, per_axis);
    };
    if (sides % 2 == 1) {
      c.transform.in_weights = in.emplace(draw(in_shape, c.in)).weights(c.target.in);
    }
    if (sides >= 2) {
      c.transform.out_weights = out.emplace(draw(out_shape, c.out)).weights(c.target.out);
    }
  }

  /// Compares a plan with `unweighted`, which is the reference between the weights.
  void check(const CheckedPlan& plan, const Case& c, Index seed,
             const std::function<Array(Array)>& unweighted) const {
    const Values input = plan.noise(seed);
    Array expected{plan.input_shape(), input};
    if (in) in->apply(expected);
    expected = unweighted(expected);
    if (out) out->apply(expected);
    CHECK(relative_error(plan.compute(input).values, expected.values) < 100 * c.epsilon());
  }

  std::optional<SideFactors> in, out;
};

void check_weights(Case c, Index seed) {
  Dice dice(seed);
  const auto plain = cf::core::validate(c.in, c.out, c.transform, false);
  const Weighing weighing(dice, c, plain.in.shape, plain.out.shape, dice.between(1, 3));
  weighing.check(CheckedPlan(c), c, seed, [&](const Array& input) {
    return reference(c.transform, c.in.parts == Parts::real, c.out.parts == Parts::real, input,
                     c.digits());
  });
}

/// The filter whose forward transform is the case's, or undoes it.
void make_round_trip(Case& c, Dice& dice) {
  cf::Transform& t = c.transform;
  if (c.out.parts == Parts::real && c.in.parts != Parts::real) {
    c.in = c.out;
    t.in_strides = t.in_shape = {};
  }
  c.in = cf::core::unsplit(c.in);
  c.out.parts = c.in.parts;
  t.direction = cf::Direction::natural;
  t.out_strides = dice.strides(t.shape);
  if (t.in_place && t.in_shape.empty() && dice.one_in(2)) t.in_strides = t.out_strides;
  t.in_place = t.in_place && c.target.choice.kind != RouteKind::shared;
  c.may_overwrite_input = false;
}

void check_filter(Case c, Index seed) {
  Dice dice(seed);
  make_round_trip(c, dice);
  const cf::Transform& t = c.transform;
  const bool is_real = c.in.parts == Parts::real;
  const bool real_bins = t.kind != cf::Kind::none;
  cf::Extents bins = t.shape;
  Index& last = bins[axes_of(t).back()];
  if (is_real && !real_bins) last = last / 2 + 1;
  const Weighing weighing(dice, c, t.in_shape.empty() ? t.shape : t.in_shape, t.shape,
                          dice.one_in(3) ? dice.between(1, 3) : 0);

  // The first response is replaced, so that a stale copy of it would show.
  const auto any_response = [&] { return SideFactors(dice, t, bins, !real_bins, false); };
  const CheckedPlan plan(c, any_response().with_list(0, c.target.in, [&](const auto& values) {
    return cf::detail::filter_plan(c.in, cf::detail::record(t), cf::detail::numbers(values),
                                   cf::detail::record(c.options()));
  }));
  const SideFactors response = any_response();
  response.with_list(0, c.target.out, [&](const auto& values) {
    cf::detail::set_response(plan, cf::detail::numbers(values));
  });
  weighing.check(plan, c, seed, [&](const Array& input) {
    Array spectrum = reference(t, is_real, real_bins, input, c.digits());
    response.apply(spectrum);
    const cf::Transform back{.shape = t.shape,
                             .axes = t.axes,
                             .direction = cf::Direction::inverse,
                             .norm = t.norm,
                             .kind = t.kind};
    return reference(back, real_bins, is_real, spectrum, c.digits());
  });
}

/// Only so few of the large cases, which mostly test the transforms.
constexpr Index large_seed_step = 50;

void on_random_cases(Size size, Index usual_count, void (*check)(Case, Index)) {
  on_seeds(usual_count, [&](Index seed) {
    if (size == Size::large && (seed - setting("CROSSFFT_TEST_SEED", 1)) % large_seed_step != 0) {
      return;
    }
    Case c = random_case(seed, size);
    if (c.target.choice.kind != RouteKind::out_of_core) c.device_memory_limit = 0;
    if (c.device_memory_limit > 0) {
      c.device_memory_limit = std::max(c.device_memory_limit, 64 * c.problem().item_bytes());
    }
    const std::string description = c.text();
    INFO(description);
    CHECK_NOTHROW(check(c, seed));
  });
}

}  // namespace

TEST_CASE("weights multiply either side of random problems") {
  on_random_cases(Size::small, sanitized ? 150 : 500, check_weights);
}

TEST_CASE("a filter is a transform, a product and the way back, whatever its layout") {
  on_random_cases(Size::small, sanitized ? 150 : 500, check_filter);
}

TEST_CASE("weights and filters do so for large problems on many threads" *
          doctest::test_suite("large")) {
  on_random_cases(Size::large, (sanitized ? 1 : 5) * large_seed_step, check_weights);
  on_random_cases(Size::large, (sanitized ? 1 : 5) * large_seed_step, check_filter);
}

TEST_CASE("filters of packed and of padded rows are fused at every length") {
  on_fused_signals([]<class In>(In /*sample*/, Dice& dice) {
    using Out = cf::detail::Floating<In>;
    const Index length = dice.fused_length();
    const Index rows = dice.between(1, 3) + 1024 / length;
    const Index given = dice.one_in(2) ? length : dice.between(1, length);
    const cf::Transform t{.shape = {rows, length}, .axes = {1}, .in_shape = {rows, given}};
    const Values x = dice.noise(rows * given, is_complex<In>);
    Array spectrum = reference(t, !is_complex<In>, false, {{rows, given}, x});
    const SideFactors response(dice, t, spectrum.shape, true, false);
    response.apply(spectrum);
    const Array expected =
        reference({t.shape, t.axes, cf::Direction::inverse}, false, !is_complex<Out>, spectrum);
    const Target target = dice.target(rows);
    const auto filter = response.with_list(0, target.in, [&](const auto& values) {
      return cf::Filter<In>(t, values, target.options());
    });
    CHECK(relative_error(computed(filter, target, x, dice.one_in(3)), expected.values) <
          tolerance<In> / 4);
  });
}

TEST_CASE("a window is fused with the rows that it weighs, at every length") {
  on_fused_signals([]<class In>(In /*sample*/, Dice& dice) {
    const Index length = dice.fused_length();
    const Index rows = dice.between(1, 3) + 1024 / length;
    const cf::Extents given{rows, dice.one_in(2) ? length : dice.between(1, length + 9)};
    Case c = case_of<In, c64>(
        {.shape = {rows, length}, .axes = {1}, .norm = cf::Norm::ortho, .in_shape = given},
        dice.target(rows));
    c.asserts_route = false;
    const SideFactors window(dice, c.transform, given, false, dice.one_in(2));
    c.transform.in_weights = window.weights(cf::Memory::host);
    const CheckedPlan plan(c);
    const Values x = plan.noise(1);
    Array weighed{given, x};
    window.apply(weighed);
    plan.expect(x, reference(c.transform, !is_complex<In>, false, weighed).values);
  });
}

TEST_CASE("kernels for more channels than the GPU holds leave a free policy on the CPU" *
          doctest::test_suite("device")) {
  const cf::Convolver<float> plan(
      {{256, 4096}}, std::vector<float>(256 * 33, 1), {.per_channel = true},
      {.policy = cf::Policy::by_size(), .device_memory_limit = 1 << 20});
  CHECK(plan.backend() == cf::Backend::cpu);
  CHECK(says(plan.decision(), "device_memory_limit"));
}

TEST_CASE("a filter that does not fit the GPU goes through it in passes" *
          doctest::test_suite("device")) {
  constexpr Index side = 512;
  const Values x = Dice(1).noise(side * side, false);
  // A delay by one row.
  std::vector<c128> response;
  for (Index row = 0; row < side; ++row) {
    response.resize(response.size() + side / 2 + 1,
                    std::polar(1.0, -2 * M_PI * static_cast<double>(row) / side));
  }
  const cf::Filter<float> filter({.shape = {side, side}}, response,
                                 {.policy = cf::Policy::gpu(), .device_memory_limit = side * side});
  CHECK(filter.decision().route == "out_of_core");
  Values expected = x;
  std::rotate(expected.begin(), expected.end() - side, expected.end());
  CHECK(relative_error(computed(filter, {{RouteKind::out_of_core}}, x), expected) <
        tolerance<float>);
}

TEST_CASE("a new response reaches every route that the filter has prepared" *
          doctest::test_suite("device")) {
  cf::Filter<float> filter({.shape = {64}}, std::vector<float>(33, 2),
                           {.policy = cf::Policy::by_size()});
  const auto gain_in = [&](cf::Memory memory) {
    const auto ones = placed(std::vector<float>(64, 1), memory);
    cf::Buffer<float> out(64, memory);
    filter.execute(ones, out);
    return fetched(out)[7];
  };
  CHECK(gain_in(cf::Memory::host) == doctest::Approx(2));
  CHECK(gain_in(cf::Memory::device) == doctest::Approx(2));
  filter.set_response(std::vector<double>(33, 5));
  check_refused("the response holds 64 values, but needs 33",
                [&] { filter.set_response(std::vector<float>(64)); });
  CHECK(filter.decision(cf::Memory::host).backend == cf::Backend::cpu);
  CHECK(gain_in(cf::Memory::host) == doctest::Approx(5));
  CHECK(gain_in(cf::Memory::device) == doctest::Approx(5));
}

TEST_CASE("a filter is predicted to cross PCIe once, and to transform twice" *
          doctest::test_suite("once")) {
  const cf::Transform images{.shape = {16, 1024, 1024}, .axes = {1, 2}};
  const cf::Options options{cf::Policy::cpu()};
  const auto seconds = [](const cf::detail::PlanHandle& plan, cf::Backend backend, int cores) {
    const auto estimates = cf::dispatch::built_in_model(16)->estimate(
        plan.state().description().work, cf::Memory::host, cores);
    return fastest(estimates, backend)->seconds;
  };
  const cf::Plan<float, c64> forward(images, options);
  const cf::Filter<float> filter(images, std::vector<float>(1024 * 513), options);
  CHECK(seconds(filter, cf::Backend::gpu, 16) < 1.2 * seconds(forward, cf::Backend::gpu, 16));
  CHECK(seconds(filter, cf::Backend::cpu, 1) > 1.7 * seconds(forward, cf::Backend::cpu, 1));
}
