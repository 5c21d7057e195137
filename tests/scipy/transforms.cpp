#include <array>

#include "tests/scipy/oracle.hpp"

using namespace testing;

namespace {

// In the order of cf::Norm.
constexpr std::array norms{"backward", "ortho", "forward"};

template <class In, class Out>
void check_transform(const std::string& function, cf::Transform transform,
                     const std::string& more = {}) {
  cf::Extents lengths;
  for (const std::int64_t axis : transform.axes) lengths.push_back(transform.shape[axis]);
  for (std::size_t norm = 0; norm < norms.size(); ++norm) {
    transform.norm = static_cast<cf::Norm>(norm);
    check_plan<In, Out>(cf::Plan<In, Out>(transform),
                        text(function, "(x, s=", listed(lengths), ", axes=", listed(transform.axes),
                             ", norm='", norms[norm], "'", more, ')'));
  }
}

template <class T>
void check_fourier_types(cf::Transform transform) {
  using Z = std::complex<T>;
  check_transform<Z, Z>("numpy.fft.fftn", transform);
  check_transform<T, Z>("numpy.fft.rfftn", transform);
  transform.direction = cf::Direction::inverse;
  check_transform<Z, Z>("numpy.fft.ifftn", transform);
  check_transform<Z, T>("numpy.fft.irfftn", transform);
}

template <class T>
void check_trigonometric(const std::string& name, int type) {
  const cf::Kind first = name == "dct" ? cf::Kind::dct1 : cf::Kind::dst1;
  for (cf::Transform transform : {cf::Transform{.shape = {2, 17}, .axes = {1}},
                                  cf::Transform{.shape = {4, 2, 6}, .axes = {0, 2}},
                                  cf::Transform{.shape = {8}, .axes = {0}, .in_shape = {5}}}) {
    transform.kind = static_cast<cf::Kind>(static_cast<int>(first) + type - 1);
    check_transform<T, T>(text("fft.", name, 'n'), transform, text(", type=", type));
    transform.direction = cf::Direction::inverse;
    check_transform<T, T>(text("fft.i", name, 'n'), transform, text(", type=", type));
  }
}

}  // namespace

TEST_CASE_TEMPLATE("complex and real transforms are NumPy's", T, float, double) {
  for (const int n : {1, 2, 15, 64, 127}) check_fourier_types<T>({.shape = {2, n}, .axes = {1}});
  check_fourier_types<T>({.shape = {12, 5}, .axes = {0}});
  check_fourier_types<T>({.shape = {6, 5, 8}, .axes = {0, 1, 2}});
  check_fourier_types<T>({.shape = {7, 2, 3, 4}, .axes = {3, 0}});
}

TEST_CASE_TEMPLATE("inputs are padded and cropped as NumPy's are", T, float, double) {
  check_fourier_types<T>({.shape = {3, 32}, .axes = {1}, .in_shape = {3, 10}});
  check_fourier_types<T>({.shape = {3, 9}, .axes = {1}, .in_shape = {3, 20}});
  check_fourier_types<T>({.shape = {8, 9}, .axes = {0, 1}, .in_shape = {11, 3}});
}

TEST_CASE_TEMPLATE("DCTs, and DSTs of types 1 and 4, are SciPy's", T, float, double) {
  for (const int type : {1, 2, 3, 4}) check_trigonometric<T>("dct", type);
  for (const int type : {1, 4}) check_trigonometric<T>("dst", type);
}

TEST_CASE_TEMPLATE("DSTs of types 2 and 3 are SciPy's", T, float, double) {
  if (!holds("numpy.isclose(numpy.linalg.norm(fft.dst([1, 0, 0], norm='ortho')), 1)")) {
    return skip("this SciPy's \"ortho\" is not orthonormal for them, as in release 1.11");
  }
  for (const int type : {2, 3}) check_trigonometric<T>("dst", type);
}

TEST_CASE("one-call transforms and the helpers for bins are NumPy's") {
  for (const int n : {6, 7}) {
    const std::vector x = noise<double>(n);
    const std::vector z = noise<c128>(n);
    check_same(cf::fft(x), "numpy.fft.fft(x)", x);
    check_same(cf::ifft(z), "numpy.fft.ifft(x)", z);
    check_same(cf::rfft(x), "numpy.fft.rfft(x)", x);
    for (const int length : {4, 2 * n - 2, 2 * n - 1, 20}) {
      check_same(cf::irfft(z, length), text("numpy.fft.irfft(x, ", length, ')'), z);
    }
    check_same(cf::full_spectrum(cf::rfft(x), n), "numpy.fft.fft(x)", x);
    check_same(cf::fftfreq(n, 0.2), text("numpy.fft.fftfreq(", n, ", 0.2)"));
    check_same(cf::rfftfreq(n, 0.2), text("numpy.fft.rfftfreq(", n, ", 0.2)"));
    check_same(cf::fftshift(x), "numpy.fft.fftshift(x)", x);
    check_same(cf::ifftshift(x), "numpy.fft.ifftshift(x)", x);

    const cf::Extents shape{3, n};
    const std::vector image = noise<double>(3 * n);
    check_same({cf::fftshift(image, shape), shape}, "numpy.fft.fftshift(x)", {image, shape});
    check_same({cf::ifftshift(image, shape, {-1}), shape}, "numpy.fft.ifftshift(x, -1)",
               {image, shape});
  }
}
