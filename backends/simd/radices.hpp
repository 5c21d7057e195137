// Which radices a column's length is best split into.
#pragma once

#include <map>
#include <vector>

#include "backends/simd/kernels.hpp"

namespace crossfft::simd {

[[nodiscard]] inline bool has_fixed_radix(const Kernels& kernels, Index radix) {
  return radix <= largest_fixed_radix && kernels.radices[radix].plain != nullptr;
}

/// Costs count vector operations, of which a core does about two in a cycle.
constexpr double call_cost = 30;

/// The kernels of one instruction set, and what they cost.
class Radices {
 public:
  explicit Radices(const Kernels& kernels) : kernels_(&kernels) {}

  const Kernels& kernels() const { return *kernels_; }
  double vectors(Index columns) const {
    return static_cast<double>(core::ceil_div(columns, kernels_->lanes));
  }

  /// For each point, with twiddles.
  double pass_cost(Index radix) const;
  /// Of a vector, in a square.
  double transposing_cost() const;
  /// Of a vector of columns; infinite if the length has a prime factor that no kernel takes.
  double column_cost(Index length);

  /// In the order of the passes.
  std::vector<Index> of(Index length);

 private:
  struct Split {
    double cost;
    Index radix;
  };
  Split best_split(Index length);

  const Kernels* kernels_;
  std::map<Index, Split> known_;
};

}  // namespace crossfft::simd
