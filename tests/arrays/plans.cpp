// Plans of every kind, on arrays that have a shape.
#include "tests/arrays/indexed.hpp"
#include "tests/arrays/mdspan.hpp"

using namespace testing;

namespace {

/// Two arrays of 4 x 6 with gaps: one column-major, and one row-major.
template <class In, class Out = In>
struct Pair {
  std::vector<In> source = std::vector<In>(64);
  std::vector<Out> target = std::vector<Out>(64);
  Mdspan<In> in{source.data(), {4, 6}, {1, 5}};
  Mdspan<Out> out{target.data(), {4, 6}, {8, 1}};
  Array input = fill({4, 6}, in);
};

}  // namespace

TEST_CASE("a plan takes its layout from arrays, and runs on them in every way") {
  Pair<c64> a;
  const cf::Plan plan(a.in, a.out, {.axes = {1}});
  static_assert(std::same_as<decltype(plan), const cf::Plan<c64>>);
  CHECK(plan.input_strides() == cf::Extents{1, 5});
  CHECK(plan.output_strides() == cf::Extents{8, 1});
  const auto check_and_clear = [&] {
    check_transform({{4, 6}, {1}}, Sides::complex, a.input, read({4, 6}, a.out));
    a.target.assign(64, 0);
  };
  plan.execute(a.in, a.out);
  check_and_clear();
  plan.submit(a.in, Mdspan<c64>(a.out)).wait();
  check_and_clear();
  plan.execute(a.in, {a.target.data(), 64});
  check_and_clear();
}

TEST_CASE("shaped arrays lie on the device if the call says so") {
  if (cf::gpu_count() == 0) return skip("it needs a GPU");
  Pair<c64> a;
  cf::Buffer<c64> from(64, cf::Memory::device), to(64, cf::Memory::device);
  cf::copy(a.source, from);
  cf::fill(to, 0);
  const auto in = cf::on_device(Mdspan<const c64>{from.data(), {4, 6}, {1, 5}});
  const auto out = cf::with_shape(to, {4, 6}, {8, 1});
  const cf::Plan plan(in, out);
  CHECK(plan.decision().route == "resident");
  plan.execute(in, out, cf::Stream{});
  check_transform({{4, 6}}, Sides::complex, a.input, read(cf::row_major_copy(out)));
  check_transform({{4, 6}}, Sides::complex, a.input, read(cf::fftn(in)));
  check_refused("but the plan reads", [&] { plan.execute(out, out, cf::Stream{}); });
}

TEST_CASE("real transforms take their length from the real array") {
  Pair<float, c64> a;
  a.in.extents = {4, 5};
  a.out.extents = {4, 3};
  const Array input = read({4, 5}, a.in);
  cf::Plan(a.in, a.out).execute(a.in, a.out);
  check_transform({{4, 5}}, Sides::from_real, input, read({4, 3}, a.out));
  cf::NdArray<float> back({4, 5});
  cf::Plan(a.out, back).execute(a.out, back);
  CHECK(relative_error(read(back).values, input.values) < 1e-6);

  const cf::Plan<float, c64> padding(a.in, {.shape = {4, 8}});
  cf::NdArray<c64> bins(padding.output_shape());
  padding.execute(a.in, bins);
  check_transform({{4, 8}}, Sides::from_real, input, read(bins));

  check_refused("output has shape {4, 3}, but this transform needs shape {3, 5}",
                [&] { cf::Plan(a.in, a.out, {.axes = {0}}); });
  check_refused("do not tell the real side's length", [&] { cf::Plan(a.out, a.source); });
  check_refused("leave them out", [&] { cf::transform_of(a.in, {.in_strides = {1, 5}}); });
}

TEST_CASE("an array whose layout is not the plan's is refused, with both layouts") {
  Pair<c64> a;
  const cf::Plan<c64> plan({.shape = {4, 6}});
  check_refused(
      "input has shape {4, 6} with strides {1, 5}, but the plan reads shape {4, 6} with strides "
      "{6, 1}; plan with in_strides {1, 5}",
      [&] { plan.execute(a.in, a.target); });
  check_refused("plan with out_strides {8, 1}", [&] { plan.submit(a.source, a.out).wait(); });
  check_refused("input has shape {6, 4}", [&] {
    plan.execute(cf::NdArray<c64>({6, 4}), a.target);
  });
  check_refused("has shape {24}", [&] { plan.execute(cf::with_shape(a.source, {24}), a.target); });
  check_refused("has shape {0}", [&] { plan.execute(cf::NdArray<c64>(), a.target); });
  check_refused("has 9 axes", [&] {
    plan.execute(cf::with_shape(a.source, {1, 1, 1, 1, 1, 1, 1, 4, 6}), a.target);
  });
  const Mdspan<c64> flipped{&a.source[18], {4, 6}, {-6, 1}};
  check_refused("strides must be 0 or more", [&] { plan.execute(flipped, a.target); });
  check_refused("must be 0 or more", [&] { cf::transform_of(flipped); });
  check_refused("holds 64 elements, but shape {9, 8}", [&] { cf::with_shape(a.source, {9, 8}); });
  check_refused("needs a packed, row-major array", [&] { cf::with_shape(a.in, {24}); });
  CHECK(a.target == std::vector<c64>(64));
}

TEST_CASE("axes of one element, and the strides of an empty array, count for nothing") {
  Pair<c64> a;
  const Mdspan<c64, 4> in{a.source.data(), {1, 4, 1, 6}, {-7, 1, 0, 5}};
  cf::Plan(a.in, a.out).execute(in, a.out);
  check_transform({{4, 6}}, Sides::complex, a.input, read({4, 6}, a.out));
  CHECK(cf::strides_of(in) == cf::Extents{4, 1, 30, 5});

  const Mdspan<c64> empty{nullptr, {0, 6}, {0, 0}};
  const cf::Plan plan(empty, empty, {.axes = {1}});
  plan.execute(empty, empty);
  CHECK(plan.output_size() == 0);
}

TEST_CASE("in place, one array must lie as both sides do, and hold a real row's padding") {
  Pair<c64> a;
  cf::Plan(a.in, a.in).execute(a.in);
  check_transform({{4, 6}}, Sides::complex, a.input, read({4, 6}, a.in));
  check_refused("but the plan writes", [&] {
    cf::Plan<c64>({.shape = {4, 6}, .in_strides = {1, 5}, .in_place = true}).execute(a.in);
  });
  check_refused("in_place is not set", [&] { cf::Plan(a.in, a.out).execute(a.in); });

  cf::NdArray<float> padded({4, 8});
  const Mdspan<float> samples{padded.data(), {4, 6}, {8, 1}};
  const Mdspan<c64> bins{cf::as_complex(padded.data()), {4, 4}, {4, 1}};
  const cf::Plan plan(samples, bins);
  for (int way = 0; way < 3; ++way) {
    const Array input = fill({4, 6}, samples);
    if (way == 0) plan.execute(padded);
    if (way == 1) plan.execute(bins);
    if (way == 2) plan.execute(samples, bins);
    check_transform({{4, 6}}, Sides::from_real, input, read({4, 4}, bins));
  }
  check_refused("real rows are padded", [&] { plan.execute(samples); });
}

TEST_CASE("each part of a split array is checked") {
  Pair<float> re, im;
  const cf::Plan<cf::Split<float>, c64> plan(cf::transform_of(re.in));
  cf::NdArray<c64> bins({4, 6});
  plan.execute({re.in, im.in}, bins);
  const Array input = read({4, 6}, [&](const Indices& i) { return c64(re.in(i), im.in(i)); });
  check_transform({{4, 6}}, Sides::complex, input, read(bins));
  check_refused("input's imaginary part has shape", [&] { plan.execute({re.in, im.out}, bins); });
}

TEST_CASE("a filter takes shaped data and a shaped response") {
  Pair<c64> a, response;
  cf::Filter<c64> filter(cf::transform_of(a.in, a.out), response.in);
  filter.execute(a.in, a.out);
  Array product = reference({{4, 6}}, false, false, a.input);
  for (std::size_t i = 0; i < 24; ++i) product.values[i] *= response.input.values[i];
  const cf::Transform back{{4, 6}, {}, cf::Direction::inverse};
  check_transform(back, Sides::complex, product, read({4, 6}, a.out));

  cf::Filter<c64> in_place(cf::transform_of(a.in, a.in), std::vector<c64>(24));
  in_place.set_response(response.in);
  in_place.execute(a.in);
  check_transform(back, Sides::complex, product, read({4, 6}, a.in));

  check_refused("but the plan writes", [&] { filter.execute(a.in, response.in); });
  check_refused("response has shape {6, 4}, but the plan needs shape {4, 6}", [&] {
    filter.set_response(cf::NdArray<float>({6, 4}));
  });
}

TEST_CASE("spectral plans take shaped signals and kernels") {
  Pair<float> a, kernel;
  kernel.in.extents = {3, 2};
  const cf::Convolver<float> blur(cf::samples_of(a.in, a.out), kernel.in, {.mode = cf::Mode::same});
  blur.execute(a.in, a.out);
  const Array expected =
      direct_convolution(a.input, read({3, 2}, kernel.in), cf::Mode::same, false);
  CHECK(relative_error(read({4, 6}, a.out).values, expected.values) < 1e-5);
  check_refused("but the plan reads", [&] { blur.submit(kernel.out, a.out).wait(); });
  CHECK(cf::Convolver<float>({{3, 6}}, kernel.in, {.per_channel = true}).output_shape() ==
        cf::Extents{3, 7});

  // A signal is wholly coherent with itself.
  const cf::Coherence<float> coherence(cf::samples_of(a.in), {.segment = 4});
  cf::NdArray<float> values(coherence.output_shape());
  coherence.execute(a.in, a.in, values);
  CHECK(relative_error(read(values).values, Values(12, 1)) < 1e-5);
  check_refused("y has shape", [&] { coherence.execute(a.in, a.out, values); });
}

TEST_CASE("a kernel for each channel is refused if it is transposed") {
  check_refused("needs shape {6, 2}", [] {
    cf::Convolver<float>({{6, 8}}, cf::NdArray<float>({2, 6}),
                         {.kernel_shape = {2}, .per_channel = true});
  });
}

TEST_CASE("members can be named with views for parameters, and joined by a derived class's") {
  using Plan = cf::Plan<c64>;
  struct Counting : Plan {
    using Plan::execute;
    using Plan::Plan;
    static long execute(cf::View<const c64> /*in*/, cf::View<c64> /*out*/, long n) { return n; }
  };
  void (Plan::*const execute)(cf::View<const c64>, cf::View<c64>) const = &Plan::execute;
  void (Plan::*const queue)(cf::View<c64>, cf::Stream) const = &Plan::execute;
  const auto submit = &cf::Welch<float>::submit;
  static_assert(!std::is_constructible_v<Plan, int, int>);

  const Counting plan({.shape = {2}});
  std::vector<c64> in{3, 1}, out(2);
  (plan.*execute)(in, out);
  CHECK(out == std::vector<c64>{4, 2});
  CHECK(plan.execute(in, out, 7) == 7);
  CHECK((queue != nullptr && submit != nullptr));
}
