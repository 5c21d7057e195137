// Transforms of contiguous rows, and the planner that picks an algorithm for them.
#pragma once

#include <memory>
#include <utility>

#include "backends/simd/radices.hpp"
#include "core/problem/problem.hpp"
#include "core/step.hpp"

namespace crossfft::simd {

struct RowShape {
  Index length = 1;
  bool inverse = false;
  double scale = 1;
  Index count = 1;                          ///< the most rows that are at hand at once
  Index in_distance = 0, out_distance = 0;  ///< bytes
  bool in_place = false;
  int threads = 1;  ///< for each row
  /// The spectrum is that of real points, so the second half of it may be left out.
  bool is_one_sided = false;

  Index inputs() const { return is_one_sided && inverse ? length / 2 + 1 : length; }
  Index outputs() const { return is_one_sided && !inverse ? length / 2 + 1 : length; }
};

/// It leaves the input as it is, unless that is the output.
class Rows : public core::Interface {
 public:
  /// Of at most `group()` rows. Scratch memory is aligned to a cache line.
  virtual void run(const std::byte* in, std::byte* out, Index count, std::byte* scratch,
                   Prefetch* prefetch) const = 0;

  Index group() const { return group_; }
  /// What its kernels write for each row, by which a Prefetch is paced.
  Index work() const { return work_; }
  Index scratch_bytes() const { return scratch_bytes_; }

 protected:
  /// Returns its offset in the scratch memory.
  Index reserve(Index bytes) {
    return std::exchange(scratch_bytes_, scratch_bytes_ + core::round_up(bytes, line_bytes));
  }

  Index group_ = 1, work_ = 0;

 private:
  Index scratch_bytes_ = 0;
};
using RowsPtr = std::unique_ptr<const Rows>;

/// Chooses by counting operations, so a plan is made at once and is the same every time.
class Planner {
 public:
  explicit Planner(core::Scalar precision);

  /// Widest first. Narrower vectors suit what cannot fill the widest.
  std::span<Radices> widths() { return widths_; }
  const Kernels& kernels() const { return widths_.front().kernels(); }

  RowsPtr complex_rows(const RowShape& shape);
  /// For each row.
  double complex_cost(const RowShape& shape) { return choose(shape).cost; }

 private:
  enum class Method { whole, along, across, lone, four_step, bluestein };
  struct Choice {
    void improve(const Choice& other) {
      if (other.cost < cost) *this = other;
    }

    double cost;
    Method method = Method::bluestein;
    Radices* radices = nullptr;
    Index factor = 0;  ///< the first radix or length, or Bluestein's length
  };

  Choice choose(const RowShape& shape);
  Choice choose_factored(const RowShape& shape);
  Choice choose_convolution(const RowShape& shape);
  static Choice along(Radices& radices, const RowShape& shape);
  static Choice across(Radices& radices, const RowShape& shape);
  static Choice lone(Radices& radices, const RowShape& shape);
  static Choice as_matrix(Radices& radices, const RowShape& shape);

  std::vector<Radices> widths_;
};

// The algorithms.

/// Rows are transposed into columns, and back.
RowsPtr across_rows(Radices& radices, const RowShape& shape);
/// Each row is a single column, which leaves the other lanes idle.
RowsPtr lone_rows(Radices& radices, const RowShape& shape);
/// A first pass of that radix turns each row into as many columns.
RowsPtr along_rows(Radices& radices, const RowShape& shape, Index radix);
/// Both passes in one kernel.
RowsPtr whole_rows(const Kernels& kernels, const RowShape& shape, Index radix);
/// A row as a matrix of that height: its columns, and then its rows.
RowsPtr four_step(Radices& radices, const RowShape& shape, Index height);
/// As a convolution of that length.
RowsPtr bluestein(Planner& planner, const RowShape& shape, Index convolved);
/// Forward from reals, or inverse to them.
RowsPtr real_rows(Planner& planner, const RowShape& shape);
RowsPtr trigonometric_rows(Planner& planner, const RowShape& shape, Kind kind, bool orthogonal);

}  // namespace crossfft::simd
