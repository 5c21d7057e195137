#include <xtensor/xarray.hpp>
#include <xtensor/xmanipulation.hpp>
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

  const auto part = [](auto& whole) {
    return xt::view(whole, xt::range(1, 4), 0, xt::range(1, 6, 2));
  };
  cf::Plan(part(x), part(out)).execute(part(x), part(out));
  check_transform({{3, 3}}, Sides::complex, read({3, 3}, xtensor_at(part(x))),
                  read({3, 3}, xtensor_at(part(out))));

  const auto flipped = xt::flip(x, 2);
  check_transform({{4, 1, 6}}, Sides::complex, read({4, 1, 6}, xtensor_at(flipped)),
                  read(cf::fftn(flipped)));
}

TEST_CASE("a row-major xarray is a contiguous range, for a plan of any shape") {
  auto x = xt::xarray<c64>::from_shape({4, 6});
  const Values values = fill({4, 6}, xtensor_at(x)).values;
  cf::Plan<c64>({.shape = {3, 8}, .in_place = true}).execute(x);
  check_transform({{3, 8}}, Sides::complex, {{3, 8}, values},
                  {{3, 8}, read({4, 6}, xtensor_at(x)).values});
}
