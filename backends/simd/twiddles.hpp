// Roots of unity, and the tables in which kernels find them.
#pragma once

#include <complex>
#include <vector>

#include "backends/simd/kernels.hpp"
#include "core/system/host.hpp"

namespace crossfft::simd {

using Complex = std::complex<double>;

/// The nth roots, each within about half a unit in the last place, from 2 sqrt(n) sines and
/// cosines.
class Roots {
 public:
  Roots(Index n, bool inverse);

  /// exp(-2 pi i k / n), or for an inverse its conjugate, for k below n.
  Complex operator()(Index k) const {
    const auto& [high, low] = coarse_[k >> shift_];
    const Complex step = fine_[k & ((Index{1} << shift_) - 1)];
    return high + (low + Complex(high.real() * step.real() - high.imag() * step.imag(),
                                 high.real() * step.imag() + high.imag() * step.real()));
  }

 private:
  int shift_;
  std::vector<std::pair<Complex, Complex>> coarse_;  // each as the sum of two
  std::vector<Complex> fine_;                        // less one, which keeps their digits
};

/// Complex numbers in the kernels' precision, with a vector of zeros after them to read into.
class Table {
 public:
  Table() = default;
  Table(const Kernels& kernels, Index count);

  void set(Index index, Complex value) {
    if (is_single_) {
      reinterpret_cast<std::complex<float>*>(memory_.get())[index] = value;
    } else {
      reinterpret_cast<Complex*>(memory_.get())[index] = value;
    }
  }

  /// Null if it is empty.
  std::byte* data() const { return memory_.get(); }

 private:
  bool is_single_ = false;
  core::HostMemory memory_;
};

}  // namespace crossfft::simd
