// Filters, weights and a kernel for each channel, as a program meets them.
#include <crossfft/spectral.hpp>

#include "tests/support/check.hpp"

using namespace testing;

namespace {

template <class T>
void check_near(const std::vector<T>& found, const std::vector<T>& expected) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) CHECK(std::abs(found[i] - expected[i]) < 1e-5);
}

}  // namespace

TEST_CASE("a filter takes a response of any floating type, and says what shape it needs") {
  cf::Filter<std::int16_t> filter({.shape = {2, 4}, .axes = {1}}, std::array{1.0, 0.0, 0.0});
  CHECK(filter.response_shape() == cf::Extents{3});
  const std::vector<std::int16_t> rows{1, 2, 3, 6, 0, 0, 8, 0};
  std::vector<float> out(8);
  filter.execute(rows, out);
  check_near(out, {3, 3, 3, 3, 2, 2, 2, 2});

  filter.set_response(std::vector<c64>{1, {0, -1}, -1});  // a delay of one sample
  filter.submit(rows, out).wait();
  check_near(out, {6, 1, 2, 3, 0, 0, 0, 8});
  cf::Filter<float>({.shape = {8}, .in_place = true}, std::vector<float>(5, -1)).submit(out).wait();
  check_near(out, {-6, -1, -2, -3, 0, 0, 0, -8});
  CHECK(cf::Filter<double>({.shape = {6, 9, 4}, .axes = {2, 0}}, std::vector<float>(16))
            .response_shape() == cf::Extents{4, 4});
}

TEST_CASE("a window goes before a plan's transform, and weights after it") {
  check_near(cf::Window(cf::Window::hann).values(4), {0, 0.5, 1, 0.5});
  const cf::Plan<float, c64> plan(
      {.shape = {4},
       .in_weights = cf::Weights::per_axis(cf::Window().values(4)),
       .out_weights = cf::Weights::array(std::vector<c64>{1, {0, 1}, 5})});
  std::vector<c64> bins(3);
  plan.execute(std::vector<float>(4, 1), bins);
  check_near(bins, {2, {0, -1}, 0});
  check_refused("has weights, which inverse() does not undo", [&] { plan.inverse(); });
}

TEST_CASE("each channel can have a kernel of its own") {
  cf::ConvolverStream<float> stereo(2, std::vector<float>{1, 10, 2, 0}, {.per_channel = true});
  check_near(stereo.push(std::vector<float>{1, 3, 2, 4}), {1, 6, 12, 8});
  const cf::Convolver<float> none({{0, 100}}, {}, {.kernel_shape = {3}, .per_channel = true});
  CHECK(none.output_shape() == cf::Extents{0, 102});
}

TEST_CASE("factors that do not fit are refused, with what would") {
  const std::vector<float> eight(8);
  const auto plan = [](const cf::Weights& in, const cf::Weights& out) {
    cf::Plan<float, c64>(
        {.shape = {3, 4, 8}, .axes = {1, 2}, .in_weights = in, .out_weights = out});
  };
  check_refused("in_weights has 1 vector, but needs one for each transformed axis, 2",
                [&] { plan(cf::Weights::per_axis(eight), {}); });
  check_refused("out_weights has 8 values for axis 2, but that side has 5 there",
                [&] { plan({}, cf::Weights::per_axis(std::vector<double>(), eight)); });
  check_refused("in_weights holds 8 values, but needs 32",
                [&] { plan(cf::Weights::array(eight), {}); });
  check_refused("in_weights is complex, but that side of the plan is real",
                [&] { plan(cf::Weights::array(std::vector<c64>(32)), {}); });

  check_refused("the response holds 8 values, but needs 5",
                [&] { cf::Filter<float>({.shape = {8}}, eight); });
  check_refused("the bins of a DCT or DST are real", [] {
    cf::Filter<float>({.shape = {8}, .kind = cf::Kind::dct2}, std::vector<c64>(8));
  });
  check_refused("a filter goes forward and then back", [&] {
    cf::Filter<c64>({.shape = {8}, .direction = cf::Direction::inverse}, eight);
  });
  check_refused("the plan is empty", [&] { cf::Filter<float>().set_response(eight); });

  check_refused("8 taps do not divide among 3 channels", [&] {
    cf::Convolver<float>({{3, 100}}, eight, {.per_channel = true});
  });
  check_refused("each channel's kernel has 4 taps", [&] {
    cf::Convolver<float>({{2, 9, 9}}, eight, {.kernel_shape = {2, 4}, .per_channel = true});
  });
  check_refused("has 4 values, not 8", [] { cf::Window::custom({1, 2, 3, 4}).values(8); });
}

TEST_CASE("the GPU's memory is offered just where there is a GPU") {
  CHECK((cf::device_if_available() == cf::Memory::device) == (cf::gpu_count() > 0));
  setenv("CROSSFFT_POLICY", "cpu", 1);
  CHECK(cf::device_if_available() == cf::Memory::host);
  unsetenv("CROSSFFT_POLICY");
}
