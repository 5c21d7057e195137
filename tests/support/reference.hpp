// What NumPy and SciPy define, in a wider precision and with nothing of the library's.
#pragma once

#include <complex>
#include <crossfft/transform.hpp>
#include <vector>

namespace testing {

using Index = std::int64_t;
using Exact = std::complex<long double>;
using Values = std::vector<Exact>;

/// A packed, row-major array.
struct Array {
  std::vector<Index> shape;
  Values values;
};

/// Double is several times as fast as long double, and exact enough to judge a result in float.
enum class Digits { all, of_double };

/// The sum that defines the forward transform, term by term.
Values direct_dft(const Values& x);

/// The same by factors and Bluestein's convolution, for lengths at which the sum is too slow.
Values fast_dft(Values x, Digits digits = Digits::all);

Array reference(const crossfft::Transform& transform, bool real_input, bool real_output,
                Array input, Digits digits = Digits::all);

/// The largest relative L2 error among the transforms of the batch. NaN if any is.
double worst_error(const crossfft::Transform& transform, const Array& found, const Array& expected);

/// The promised bound on that error.
double error_bound(const crossfft::Transform& transform, double epsilon);

}  // namespace testing
