#include <xtensor/xarray.hpp>
#include <xtensor/xstrided_view.hpp>
#include <xtensor/xtensor.hpp>
#include <xtensor/xview.hpp>

#include "tests/arrays/indexed.hpp"

using namespace testing;

namespace {

template <class X>
auto xtensor_at(X&& x) {
  return [&x](const Indices& i) -> decltype(auto) { return x.element(i.begin(), i.end()); };
}

}  // namespace

TEST_CASE("xtensor's arrays and views are transformed as they are indexed") {
  auto x = xt::xarray<c64, xt::layout_type::column_major>::from_shape({4, 1, 6});
  auto out = xt::xarray<c64>::from_shape({4, 1, 6});
  const Array input = fill({4, 1, 6}, xtensor_at(x));
  cf::Plan(x, out).execute(x, out);
  check_transform({{4, 1, 6}}, Sides::complex, input, read({4, 1, 6}, xtensor_at(out)));
  check_refused("plan with in_strides {1, 24, 4}", [&] {
    cf::Plan<c64>({.shape = {4, 1, 6}}).execute(x, out);
  });

  // Every other column, from the first or the second on.
  const auto part = [&](std::size_t first) {
    return xt::strided_view(x, std::vector<std::size_t>{4, 3}, std::vector<std::ptrdiff_t>{1, 8},
                            4 * first, xt::layout_type::dynamic);
  };
  const Array odd = read({4, 3}, [&](const Indices& i) { return x(i[0], 0, 2 * i[1] + 1); });
  cf::Plan(part(1), part(0)).execute(part(1), part(0));
  check_transform({{4, 3}}, Sides::complex, odd,
                  read({4, 3}, [&](const Indices& i) { return x(i[0], 0, 2 * i[1]); }));
}

TEST_CASE("a row-major xarray is a contiguous range, for a plan of any shape") {
  auto x = xt::xarray<c64>::from_shape({4, 6});
  const Values values = fill({4, 6}, xtensor_at(x)).values;
  cf::Plan<c64>({.shape = {3, 8}, .in_place = true}).execute(x);
  check_transform({{3, 8}}, Sides::complex, {{3, 8}, values},
                  {{3, 8}, read({4, 6}, xtensor_at(x)).values});
}

TEST_CASE("a row of a row-major xtensor is read and written where it lies") {
  xt::xtensor<c64, 2> x = {{1, 1}, {5, 5}};
  auto row = xt::row(x, 1);
  CHECK(cf::fft(row)[0] == c64(10));
  cf::Plan<c64>({.shape = {2}, .in_place = true}).execute(row);
  CHECK(std::vector<c64>(x.begin(), x.end()) == std::vector<c64>{1, 1, 10, 0});
}

TEST_CASE("a plan that was made for columns refuses rows of that shape") {
  auto rows = xt::xarray<c64>::from_shape({4, 6});
  auto out = rows;
  const cf::Plan plan(xt::xarray<c64, xt::layout_type::column_major>::from_shape({4, 6}), out);
  check_refused("plan with in_strides {6, 1}", [&] { plan.execute(rows, out); });
}
