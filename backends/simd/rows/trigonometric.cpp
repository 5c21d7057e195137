// DCTs and DSTs: fold each row, take a Fourier transform, and unfold it.
#include "backends/simd/rows/rows.hpp"
#include "backends/simd/rows/runs.hpp"
#include "backends/simd/twiddles.hpp"
#include "core/kernels/row_kernels.hpp"

namespace crossfft::simd {
namespace {

/// Looks up the rotations that a GPU computes. Past the first table's end, a second turns further.
template <class T>
struct TabledRotation {
  static constexpr Index period = 4096;

  static core::Pair<T> product(core::Pair<T> z, core::Pair<T> w) {
    return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
  }

  core::Pair<T> operator()(core::Pair<T> z, Index units) const {
    const auto size = static_cast<std::size_t>(units < 0 ? -units : units);
    core::Pair<T> w = fine[size % period];
    if (size >= period) w = product(w, coarse[size / period]);
    return product(z, {w.re, units < 0 ? -w.im : w.im});
  }

  const core::Pair<T>*fine, *coarse;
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
    if (Type == 1) return;
    // Angles count eighths of a turn over the length.
    const Roots roots(8 * shape.length, true);
    const Index end = (Type == 4 ? 4 : 1) * shape.length + 1;
    const auto table = [&](Index count, Index step) {
      Table made(planner.kernels(), count);
      for (Index j = 0; j < count; ++j) made.set(j, roots(j * step));
      return made;
    };
    fine_ = table(std::min(end, Rotation::period), 1);
    coarse_ = table(core::ceil_div(end, Rotation::period), Rotation::period);
  }

  void run(const std::byte* in, std::byte* out, Index count, std::byte* scratch,
           Prefetch* prefetch) const override {
    std::byte* const work = scratch + folded_;
    visit<core::FoldRows>(const_cast<std::byte*>(in), shape_.in_distance, work, count);
    fft_->run(work, work, count, scratch, prefetch);
    visit<core::UnfoldRows>(out, shape_.out_distance, work, count);
  }

 private:
  using Rotation = TabledRotation<T>;

  template <template <class, int, class> class Operation>
  void visit(std::byte* signal, Index distance, std::byte* work, Index count) const {
    core::Trigonometric kernel = kernel_;
    kernel.signal_pitch = distance / Index{sizeof(T)};
    const Rotation rotation{reinterpret_cast<const core::Pair<T>*>(fine_.data()),
                            reinterpret_cast<const core::Pair<T>*>(coarse_.data())};
    const Operation<T, Type, Rotation> whole(kernel, signal, work, rotation);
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
  Table fine_, coarse_;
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
