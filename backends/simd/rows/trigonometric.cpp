// DCTs and DSTs: fold each row, take a Fourier transform, and unfold it.
#include "backends/simd/rows/rows.hpp"
#include "backends/simd/rows/runs.hpp"
#include "backends/simd/twiddles.hpp"
#include "core/kernels/row_kernels.hpp"

namespace crossfft::simd {
namespace {

/// Looks up the rotations that a GPU computes.
template <class T>
struct TabledRotation {
  core::Pair<T> operator()(core::Pair<T> z, Index units) const {
    const core::Pair<T> w = table[(units < 0 ? -units : units) >> shift];
    const T sine = units < 0 ? -w.im : w.im;
    return {z.re * w.re - z.im * sine, z.re * sine + z.im * w.re};
  }

  const core::Pair<T>* table;
  int shift;
};

template <class T, int Type>
class TrigonometricRows final : public Rows {
 public:
  TrigonometricRows(Planner& planner, const RowShape& shape, const core::Trigonometric& kernel)
      : shape_(shape), kernel_(kernel) {
    const Index points = kernel.fourier_length();
    const Index pitch =
        core::round_up((Type == 4 ? 2 * points : points + 2) * Index{sizeof(T)}, line_bytes);
    kernel_.work_pitch = pitch / Index{sizeof(T)};
    const RowShape inner{points, Type == 3, 1, shape.count, pitch, pitch, true, shape.threads};
    fft_ = Type == 4 ? planner.complex_rows(inner) : real_rows(planner, inner);
    group_ = fft_->group();
    work_ = fft_->work();
    reserve(fft_->scratch_bytes());
    folded_ = reserve(group_ * pitch);
    // Angles count eighths of a turn over the length.
    const Index n = shape.length;
    if (Type != 1) {
      fold_table_ = rotations(planner.kernels(), Type == 4 ? n : n / 2 + 1, fold_shift, 0);
    }
    if (Type == 4) unfold_table_ = rotations(planner.kernels(), n, 1, 1);
  }

  void run(const std::byte* in, std::byte* out, Index count, std::byte* scratch,
           Prefetch* prefetch) const override {
    std::byte* const work = scratch + folded_;
    visit<core::FoldRows>(const_cast<std::byte*>(in), shape_.in_distance, work, count, fold_table_,
                          fold_shift);
    fft_->run(work, work, count, scratch, prefetch);
    visit<core::UnfoldRows>(out, shape_.out_distance, work, count,
                            Type == 4 ? unfold_table_ : fold_table_, 1);
  }

 private:
  static constexpr int fold_shift = Type == 4 ? 2 : 1;

  Table rotations(const Kernels& kernels, Index count, int shift, Index first) const {
    const Roots roots(8 * shape_.length, true);
    Table table(kernels, count);
    for (Index j = 0; j < count; ++j) table.set(j, roots(first + (j << shift)));
    return table;
  }

  template <template <class, int, class> class Operation>
  void visit(std::byte* signal, Index distance, std::byte* work, Index count, const Table& table,
             int shift) const {
    core::Trigonometric kernel = kernel_;
    kernel.signal_pitch = distance / Index{sizeof(T)};
    const Operation<T, Type, TabledRotation<T>> whole(
        kernel, signal, work, {reinterpret_cast<const core::Pair<T>*>(table.data()), shift});
    in_runs(count, whole.columns(), shape_.threads,
            [&whole](Index row, Index first, Index columns) {
              const auto op = whole;  // which no store can change
              for (Index j = first; j < first + columns; ++j) op.store(row, j, op.load(row, j));
            });
  }

  RowShape shape_;
  core::Trigonometric kernel_;
  RowsPtr fft_;
  Index folded_ = 0;
  Table fold_table_, unfold_table_;
};

template <class T, int Type = 1>
RowsPtr of_type(Planner& planner, const RowShape& shape, const core::Trigonometric& kernel) {
  if constexpr (Type < 4) {
    if (kernel.type() != Type) return of_type<T, Type + 1>(planner, shape, kernel);
  }
  return std::make_unique<TrigonometricRows<T, Type>>(planner, shape, kernel);
}

}  // namespace

RowsPtr trigonometric_rows(Planner& planner, const RowShape& shape, Kind kind, bool orthogonal) {
  const core::Trigonometric kernel{.precision = planner.kernels().precision,
                                   .kind = kind,
                                   .orthogonal = orthogonal,
                                   .length = shape.length,
                                   .scale = shape.scale};
  return kernel.precision == core::Scalar::f32 ? of_type<float>(planner, shape, kernel)
                                               : of_type<double>(planner, shape, kernel);
}

}  // namespace crossfft::simd
