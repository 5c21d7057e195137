#include <Eigen/Core>
#include <unsupported/Eigen/CXX11/Tensor>

#include "tests/arrays/indexed.hpp"

using namespace testing;

namespace {

template <class M>
auto matrix_at(M&& m) {
  return [&m](const Indices& i) -> decltype(auto) { return m(i[0], i[1]); };
}

template <class M>
Array read_matrix(M&& m) {
  return read({m.rows(), m.cols()}, matrix_at(m));
}

}  // namespace

TEST_CASE("Eigen's matrices, blocks, transposes and maps are transformed as they are indexed") {
  Eigen::MatrixXcf m(6, 8), out(6, 8);
  const Array input = fill({6, 8}, matrix_at(m));
  cf::Plan(m, out, {.axes = {1}}).execute(m, out);
  check_transform({{6, 8}, {1}}, Sides::complex, input, read_matrix(out));

  const cf::Plan blocks(m.block(1, 2, 4, 3).transpose(), out.block(2, 1, 3, 4));
  blocks.submit(m.block(1, 2, 4, 3).transpose(), out.block(2, 1, 3, 4)).wait();
  check_transform({{3, 4}}, Sides::complex, read_matrix(m.block(1, 2, 4, 3).transpose()),
                  read_matrix(out.block(2, 1, 3, 4)));

  using Rows = Eigen::Array<c64, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::Map<const Rows, 0, Eigen::Stride<16, 2>> map(m.data(), 3, 5);
  check_transform({{3, 5}}, Sides::complex, read_matrix(map), read(cf::fftn(map)));
  check_transform({{6, 8}}, Sides::from_real, read_matrix(m.imag()), read(cf::rfftn(m.imag())));

  check_refused("has shape {6, 8} with strides {1, 6}", [&] {
    cf::Plan<c64>({.shape = {6, 8}}).execute(m, out);
  });
}

TEST_CASE("Eigen's vectors have one axis, and a packed one is a contiguous range") {
  Eigen::MatrixXcf m(6, 8);
  fill({6, 8}, matrix_at(m));
  Eigen::VectorXcf v(8);
  cf::Plan(m.row(2), v).execute(m.row(2), v);
  const Array row{{8}, read_matrix(m.row(2)).values};
  check_transform({{8}}, Sides::complex, row, {{8}, Values(v.data(), v.data() + 8)});
  check_refused("with strides {6}", [&] { cf::Plan<c64>({.shape = {8}}).execute(m.row(2), v); });

  const Array column{{2, 3}, read_matrix(m.col(1)).values};
  cf::Plan<c64>({.shape = {2, 3}}).execute(m.col(1), v);
  check_transform({{2, 3}}, Sides::complex, column, {{2, 3}, Values(v.data(), v.data() + 6)});
  const std::vector<c64> bins = cf::fft(m.col(1));
  check_transform({{6}}, Sides::complex, {{6}, column.values},
                  {{6}, Values(bins.begin(), bins.end())});
}

TEST_CASE("Eigen's tensors are transformed as they are indexed") {
  const auto check = [](auto&& t) {
    const Array input =
        fill({2, 3, 4}, [&](const Indices& i) -> float& { return t(i[0], i[1], i[2]); });
    check_transform({{2, 3, 4}}, Sides::from_real, input, read(cf::rfftn(t)));
  };
  Eigen::Tensor<float, 3> tensor(2, 3, 4);
  check(tensor);
  check(Eigen::TensorMap<Eigen::Tensor<float, 3, Eigen::RowMajor>>(tensor.data(), 2, 3, 4));
}
