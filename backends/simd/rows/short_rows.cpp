// Rows that fit the first levels of cache.
#include <algorithm>

#include "backends/simd/columns.hpp"
#include "backends/simd/rows/rows.hpp"
#include "backends/simd/sizes.hpp"

namespace crossfft::simd {
namespace {

Index rows_in_group(const Kernels& kernels, const RowShape& shape, Index granule) {
  const Index fitting = sizes::group_bytes / (shape.length * kernels.complex_bytes);
  return std::min(std::max(fitting / granule, Index{1}) * granule, shape.count);
}

/// For a transposing pass, or with their parts apart for a whole row.
Table vector_twiddles(const Kernels& kernels, const RowShape& shape, Index radix, bool apart) {
  const Index butterflies = shape.length / radix;
  const Index lanes = kernels.lanes;
  const Roots roots(shape.length, shape.inverse);
  Table table(kernels, core::round_up(butterflies, lanes) * radix * (apart ? 2 : 1));
  for (Index next = 0; next < butterflies; next += lanes) {
    const Index first = std::max<Index>(std::min(next, butterflies - lanes), 0);
    for (Index k = 0; k < radix; ++k) {
      for (Index lane = 0; lane < lanes; ++lane) {
        const Index vector = next * radix + k * lanes;
        const Complex w = first + lane < butterflies ? roots((first + lane) * k) * shape.scale : 0;
        if (apart) {
          table.set(2 * vector + lane, {w.real(), w.real()});
          table.set(2 * vector + lanes + lane, {w.imag(), w.imag()});
        } else {
          table.set(vector + lane, w);
        }
      }
    }
  }
  return table;
}

class WholeRows final : public Rows {
 public:
  WholeRows(const Kernels& kernels, const RowShape& shape, Index radix)
      : twiddles_(vector_twiddles(kernels, shape, radix, true)) {
    pass_ = {.kernel = kernels.radices[radix].whole[shape.length / radix],
             .inverse = shape.inverse,
             .from = {.panel = shape.in_distance},
             .to = {.panel = shape.out_distance},
             .twiddles = twiddles_.data()};
    group_ = rows_in_group(kernels, shape, 1);
    work_ = 2 * shape.length * kernels.complex_bytes;
  }

  void run(const std::byte* in, std::byte* out, Index count, std::byte* /*scratch*/,
           Prefetch* prefetch) const override {
    pass_(in, out, 0, count, prefetch);
  }

 private:
  Table twiddles_;
  Pass pass_;
};

class AcrossRows final : public Rows {
 public:
  AcrossRows(Radices& radices, const RowShape& shape)
      : kernels_(radices.kernels()),
        length_(shape.length),
        columns_(radices, {length_,
                           shape.inverse,
                           shape.scale,
                           rows_in_group(kernels_, shape, kernels_.lanes),
                           {},
                           {}}),
        in_{.from_stride = shape.in_distance, .to_stride = columns_.pitch(), .to_is_padded = true},
        out_{.to_stride = shape.out_distance, .from_is_padded = true, .places = columns_.places()} {
    group_ = rows_in_group(kernels_, shape, kernels_.lanes);
    work_ = (2 + columns_.passes()) * length_ * kernels_.complex_bytes;
    reserve(columns_.work_bytes());
  }

  void run(const std::byte* in, std::byte* out, Index count, std::byte* work,
           Prefetch* prefetch) const override {
    kernels_.transpose(in_, in, work, count, length_, prefetch);
    columns_.run(work, work, count, 1, work, prefetch);
    kernels_.transpose(out_, work, out, length_, count, prefetch);
  }

 private:
  const Kernels& kernels_;
  Index length_;
  Columns columns_;
  Transposition in_, out_;
};

class LoneRows final : public Rows {
 public:
  LoneRows(Radices& radices, const RowShape& shape)
      : columns_(radices, {shape.length, shape.inverse, shape.scale, 1,
                           Columns::Side{radices.kernels().complex_bytes, shape.in_distance},
                           Columns::Side{radices.kernels().complex_bytes, shape.out_distance}}) {
    group_ = rows_in_group(radices.kernels(), shape, 1);
    work_ = columns_.passes() * shape.length * radices.kernels().vector_bytes();
    reserve(group_ * columns_.work_bytes());
  }

  void run(const std::byte* in, std::byte* out, Index count, std::byte* work,
           Prefetch* prefetch) const override {
    columns_.run(in, out, 1, count, work, prefetch);
  }

 private:
  Columns columns_;
};

class AlongRows final : public Rows {
 public:
  AlongRows(Radices& radices, const RowShape& shape, Index radix)
      : columns_(radices,
                 {shape.length / radix,
                  shape.inverse,
                  1,
                  radix,
                  {},
                  Columns::Side{radix * radices.kernels().complex_bytes, shape.out_distance}}) {
    const Kernels& kernels = radices.kernels();
    const Index butterflies = shape.length / radix;
    twiddles_ = vector_twiddles(kernels, shape, radix, false);
    for (Index j = 0; j < butterflies; j += kernels.lanes) {
      places_.push_back(columns_.place_of_point(std::min(j, butterflies - kernels.lanes)));
    }
    first_ = {.kernel = kernels.radices[radix].transposing,
              .radix = radix,
              .butterflies = butterflies,
              .inverse = shape.inverse,
              .from = {.leg = butterflies * kernels.complex_bytes, .panel = shape.in_distance},
              .to = {.panel = columns_.work_bytes()},
              .twiddles = twiddles_.data(),
              .places = places_.data()};
    group_ = rows_in_group(kernels, shape, 1);
    work_ = (1 + columns_.passes()) * shape.length * kernels.complex_bytes;
    reserve(group_ * columns_.work_bytes());
  }

  void run(const std::byte* in, std::byte* out, Index count, std::byte* work,
           Prefetch* prefetch) const override {
    first_(in, work, 0, count, prefetch);
    columns_.run(work, out, first_.radix, count, work, prefetch);
  }

 private:
  Columns columns_;
  Table twiddles_;
  std::vector<Index> places_;
  Pass first_;
};

}  // namespace

RowsPtr whole_rows(const Kernels& kernels, const RowShape& shape, Index radix) {
  return std::make_unique<WholeRows>(kernels, shape, radix);
}

RowsPtr across_rows(Radices& radices, const RowShape& shape) {
  return std::make_unique<AcrossRows>(radices, shape);
}

RowsPtr lone_rows(Radices& radices, const RowShape& shape) {
  return std::make_unique<LoneRows>(radices, shape);
}

RowsPtr along_rows(Radices& radices, const RowShape& shape, Index radix) {
  return std::make_unique<AlongRows>(radices, shape, radix);
}

}  // namespace crossfft::simd
