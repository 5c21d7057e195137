#include <array>
#include <list>
#include <span>

#include "tests/support/check.hpp"

using namespace testing;
using cf::Extents;

namespace {

/// Has data() and size(), like a row of a column-major matrix, and is no contiguous range.
struct StridedRow {
  c64* data() const;
  std::size_t size() const;
};

struct Float2 {
  float x, y;
};

template <class... Arguments>
constexpr bool executes = requires(const cf::Plan<c64>& plan) {
  plan.execute(std::declval<Arguments>()...);
};

template <class Plan>
constexpr bool has_inverse = requires(const Plan& plan) {
  plan.inverse();
};

using Vector = std::vector<c64>;
static_assert(executes<Vector, Vector&> && executes<const Vector&, std::span<c64>> &&
              executes<cf::Buffer<c64>&, cf::View<c64>>);
static_assert(!executes<Vector&, Vector> && !executes<Vector&, cf::Buffer<c64>> &&
              !executes<Vector&, const Vector&>);
static_assert(!executes<Vector, Vector&, cf::Stream> && executes<Vector&, Vector&, cf::Stream>);
static_assert(!executes<StridedRow&, Vector&> && !executes<std::list<c64>&, Vector&> &&
              !executes<std::vector<c128>&, Vector&>);
static_assert(has_inverse<cf::Plan<float, c64>> && !has_inverse<cf::Plan<std::int16_t, c64>>);
static_assert(std::is_nothrow_move_assignable_v<cf::Plan<c64>> &&
              std::is_nothrow_move_assignable_v<cf::Buffer<c64>>);

}  // namespace

TEST_CASE("a plan reports the layout in force") {
  const cf::Plan<float, c64> plan({.shape = {64, 1024}, .axes = {1}, .in_strides = {2048, 1}},
                                  {.policy = cf::Policy::cpu()});
  CHECK(plan.input_size() == 63 * 2048 + 1024);
  CHECK(plan.output_size() == 64 * 513);
  CHECK(plan.output_shape() == Extents{64, 513});
  CHECK(plan.output_strides() == Extents{513, 1});
  CHECK(plan.inverse().output_strides() == Extents{2048, 1});
  CHECK(plan.inverse().input_shape() == Extents{64, 513});

  const cf::Plan<double, c128> padded({.shape = {3, 5}, .in_place = true});
  CHECK(padded.input_strides() == Extents{6, 1});
  CHECK(padded.input_size() == 18);
  CHECK(padded.inverse().output_size() == 18);
}

TEST_CASE("extents come from any integer types") {
  const std::size_t rows = 2;
  const std::array<unsigned short, 2> listed{2, 3};
  CHECK(Extents{rows, 3} == Extents(listed));
  CHECK(cf::Plan<c64>({.shape = listed, .axes = std::vector<int>{-1}}, {.threads = rows})
            .input_size() == 6);
}

TEST_CASE("in place, one array serves as both types") {
  const cf::Plan<float, c64> plan({.shape = {4}, .in_place = true});
  std::vector<float> data{1, 2, 3, 4, NAN, NAN};
  plan.execute(data);
  const cf::View<c64> bins = cf::as_complex(data);
  CHECK(Vector(bins.begin(), bins.end()) == Vector{10, {-2, 2}, -2});
  plan.inverse().execute(bins, data);
  CHECK(std::vector(data.begin(), data.begin() + 4) == std::vector<float>{1, 2, 3, 4});
}

TEST_CASE("split arrays are passed as a pair") {
  const std::vector<std::int16_t> re{1, 0};
  const std::vector<std::int16_t> im{0, 2};
  std::vector<float> out_re(2);
  std::vector<float> out_im(2);
  cf::Plan<cf::Split<std::int16_t>, cf::Split<float>>({.shape = {2}})
      .execute({re, im}, {out_re, out_im});
  CHECK(out_re == std::vector<float>{1, 1});
  CHECK(out_im == std::vector<float>{2, -2});
  cf::Plan<cf::Split<float>>({.shape = {2}, .in_place = true}).inverse().execute({out_re, out_im});
  CHECK(out_im == std::vector<float>{0, 2});
}

TEST_CASE("other spellings of complex are adapted") {
  std::vector<Float2> pairs{{1, 2}, {3, 4}};
  cf::Plan<c64>({.shape = {2}, .in_place = true}).execute(cf::as_complex(pairs));
  CHECK(pairs[1].y == -2);
}

TEST_CASE("plans and buffers move, and empty ones say so") {
  cf::Plan<c64> plan({.shape = {4}});
  cf::Buffer<c64> buffer(4, cf::Memory::pinned);
  CHECK(reinterpret_cast<std::uintptr_t>(buffer.data()) % 64 == 0);
  const cf::Plan<c64> moved = std::exchange(plan, {});
  cf::Buffer<c64> kept = std::exchange(buffer, {});
  moved.execute(Vector(4, 1), kept);
  CHECK(kept[0] == c64(4));
  CHECK(kept.memory() == cf::Memory::pinned);
  check_refused("the plan is empty", [&] { plan.execute(Vector(4), kept); });
  check_refused("the plan is empty", [&] { plan.decision(); });
  check_refused("holds 0 elements", [&] { moved.execute(kept, buffer); });
}

TEST_CASE("from_many spells out an advanced layout") {
  const cf::Transform t = cf::from_many(
      {.n = {4, 6}, .inembed = {5, 8}, .istride = 2, .idist = 100, .onembed = {4, 6}, .batch = 3});
  CHECK(t.shape == Extents{3, 4, 6});
  CHECK(t.axes == Extents{1, 2});
  CHECK(t.in_strides == Extents{100, 16, 2});
  CHECK(t.out_strides == Extents{24, 6, 1});
  CHECK(t.norm == cf::Norm::none);
  CHECK(cf::from_many({.n = {8}, .batch = 2}).in_strides.empty());
  check_refused("istride is 2 but inembed is empty",
                [] { cf::from_many({.n = {8}, .istride = 2}); });
  check_refused("odist is 9 but onembed is empty",
                [] { cf::from_many({.n = {8}, .odist = 9, .batch = 2}); });
  check_refused("has 1 entries", [] { cf::from_many({.n = {8, 8}, .inembed = {8}}); });
}

TEST_CASE("one-call transforms take int16, and refuse a length of 0") {
  CHECK(cf::rfft(std::vector<std::int16_t>{3, 1}) == Vector{4, 2});
  check_refused("empty", [] { cf::fft(Vector{}); });
  check_refused("n is 0", [] { cf::irfft(Vector{1}, 0); });
}

TEST_CASE("fast lengths have no prime factor above 7") {
  CHECK(cf::next_fast_length(997) == 1000);
  CHECK(cf::next_fast_length(1024) == 1024);
  CHECK(cf::next_fast_length(11) == 12);
}

TEST_CASE("the helpers refuse sizes that have no meaning") {
  check_refused("n is 0", [] { cf::next_fast_length(0); });
  check_refused("spacing is 0", [] { cf::fftfreq(4, 0); });
  check_refused("holds 3 elements", [] { cf::fftshift(std::vector<int>(3), {2, 2}); });
  check_refused("holds 2 bins", [] { cf::full_spectrum(Vector(2), 4); });
}
