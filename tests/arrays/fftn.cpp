#include "tests/arrays/indexed.hpp"
#include "tests/arrays/mdspan.hpp"

using namespace testing;

namespace {

/// Settings for an array of 3 x 4 x 5, and the transforms that NumPy makes of them.
struct FftnCase {
  cf::FftnSettings settings;
  cf::Extents shape, axes, shape_from_bins;
};

template <class T>
Mdspan<T, 3> strided_volume(std::vector<T>& storage, bool reversed) {
  storage.resize(80);
  return {storage.data() + (reversed ? 3 : 0), {3, 4, 5}, {25, reversed ? -1 : 1, 5}};
}

}  // namespace

TEST_CASE("fftn and its kin follow NumPy's lengths, axes and norms, for any strides") {
  const std::vector<FftnCase> cases{
      {{}, {3, 4, 5}, {0, 1, 2}, {3, 4, 8}},
      {{.axes = {-1, 0}, .norm = cf::Norm::ortho}, {3, 4, 5}, {2, 0}, {4, 4, 5}},
      {{.axes = {1}, .norm = cf::Norm::forward}, {3, 4, 5}, {1}, {3, 6, 5}},
      {{.lengths = {6, 3}}, {3, 6, 3}, {1, 2}, {3, 6, 3}},
      {{.lengths = {1, 7}, .axes = {2, 1}, .norm = cf::Norm::none}, {3, 7, 1}, {2, 1}, {3, 7, 1}}};
  std::vector<float> reals;
  std::vector<c128> complexes;
  for (const bool reversed : {false, true}) {
    const auto x = strided_volume(reals, reversed);
    const auto z = strided_volume(complexes, reversed);
    const Array real = fill({3, 4, 5}, x), complex = fill({3, 4, 5}, z);
    for (const FftnCase& c : cases) {
      const cf::Transform there{c.shape, c.axes, cf::Direction::forward, c.settings.norm};
      cf::Transform back{c.shape, c.axes, cf::Direction::inverse, c.settings.norm};
      check_transform(there, Sides::complex, complex, read(cf::fftn(z, c.settings)));
      check_transform(there, Sides::complex, real, read(cf::fftn(x, c.settings)));
      check_transform(there, Sides::from_real, real, read(cf::rfftn(x, c.settings)));
      check_transform(back, Sides::complex, complex, read(cf::ifftn(z, c.settings)));
      check_transform(back, Sides::complex, real, read(cf::ifftn(x, c.settings)));
      back.shape = c.shape_from_bins;
      check_transform(back, Sides::to_real, complex, read(cf::irfftn(z, c.settings)));
    }
    CHECK(read({3, 4, 5}, z).values == complex.values);
    CHECK(read(cf::row_major_copy(x)).values == real.values);
  }
}

TEST_CASE("fftn takes ranges, int16 and its own results, and indexes them by axis") {
  const std::vector<std::int16_t> adc{1, 2, 3, 4, 5, 6};
  check_transform({{6}}, Sides::complex, {{6}, {1, 2, 3, 4, 5, 6}}, read(cf::fftn(adc)));
  const cf::NdArray<c64> bins = cf::rfftn(cf::with_shape(adc, {2, 3}));
  CHECK(std::abs(bins(1, 0) - c64(-9)) < 1e-5);
  const cf::NdArray<float> back = cf::irfftn(bins, {.lengths = {2, 3}});
  CHECK(relative_error(read(back).values, {1, 2, 3, 4, 5, 6}) < 1e-6);
  CHECK(cf::fftn(cf::NdArray<float>({0, 4}), {.axes = {1}}).shape() == cf::Extents{0, 4});
}

TEST_CASE("fftn refuses settings that have no meaning") {
  const cf::NdArray<c64> x({2, 1});
  check_refused("names axis 2", [&] { cf::fftn(x, {.axes = {2}}); });
  check_refused("lengths {2, 2, 2} has 3 entries", [&] { cf::fftn(x, {.lengths = {2, 2, 2}}); });
  check_refused("lengths is {0}", [&] { cf::fftn(x, {.lengths = {0}}); });
  check_refused("set lengths", [&] { cf::irfftn(x); });
  check_refused("at least 1 point", [] { cf::fftn(cf::NdArray<c64>()); });
  check_refused("has no axes", [] { cf::fftn(cf::NdArray<c64>(cf::Extents())); });
  check_error(cf::Errc::out_of_memory, "an array of that shape", [&] {
    cf::fftn(x, {.lengths = {1 << 23, 1 << 23}});
  });
}

TEST_CASE("an array of several axes is shifted along each, and is no single signal") {
  std::vector<float> columns{1, 4, 2, 5, 3, 6};
  const cf::NdArray<float> shifted = cf::fftshift(cf::with_shape(columns, {2, 3}, {1, 2}));
  CHECK(std::vector(shifted.begin(), shifted.end()) == std::vector<float>{6, 4, 5, 3, 1, 2});
  const cf::NdArray<float> back = cf::ifftshift(shifted);
  CHECK(std::vector(back.begin(), back.end()) == std::vector<float>{1, 2, 3, 4, 5, 6});
  check_refused("this takes one signal", [&] { cf::rfft(back); });
  CHECK(cf::rfft(cf::NdArray<float>({1, 8})).size() == 5);
}
