#include "backends/simd/columns.hpp"

#include <utility>

#include "backends/simd/sizes.hpp"

namespace crossfft::simd {
namespace {

/// Its roots are every `step`th of the whole length's.
Table twiddles_for(const Kernels& kernels, const Pass& pass, const Roots& roots, Index step,
                   double scale) {
  Table table(kernels, pass.butterflies * pass.radix);
  for (Index j = 0; j < pass.butterflies; ++j) {
    for (Index k = 0; k < pass.radix; ++k) {
      table.set(j * pass.radix + k, roots(j * k * step) * scale);
    }
  }
  return table;
}

Table roots_for_odd_radix(const Kernels& kernels, Index radix) {
  const Index half = radix / 2;
  const Roots roots(radix, true);
  Table table(kernels, core::round_up(half, odd_radix_unroll) * half);
  Index next = 0;
  for (Index first = 1; first <= half; first += odd_radix_unroll) {
    for (Index j = 1; j <= half; ++j) {
      for (Index k = first; k < first + odd_radix_unroll; ++k) {
        table.set(next++, roots(j * k % radix));
      }
    }
  }
  return table;
}

}  // namespace

Columns::Columns(Radices& radices, const Shape& shape)
    : kernels_(radices.kernels()),
      pitch_(core::round_up(shape.width, kernels_.lanes) * kernels_.complex_bytes) {
  add_passes(radices.of(shape.length), shape);
  if (shape.from) read_from(*shape.from, shape.length);
  if (shape.to) write_to(*shape.to, shape.length);
  if (shape.from && shape.to && is_one_call()) work_bytes_ = 0;
  add_tables(shape);
}

/// All in place in the work array, to begin with.
void Columns::add_passes(const std::vector<Index>& radices, const Shape& shape) {
  Index length = shape.length;
  places_ = {0};
  for (const Index radix : radices) {
    length /= radix;
    Index leg = length * pitch_;
    if (passes_.empty()) {
      // A gap keeps the legs from evicting each other. Whoever writes the points must allow for it.
      const bool aliases = sizes::aliases(leg) && radix * leg > sizes::first_level_bytes;
      const bool may_pad = shape.from || (shape.to && length % kernels_.lanes == 0);
      if (aliases && length > 1 && may_pad) leg += pitch_;
      work_bytes_ = radix * leg;
    }
    const Pass::Side side{leg, pitch_, passes_.empty() ? work_bytes_ : passes_.back().to.leg, true};
    passes_.push_back({.radix = radix,
                       .butterflies = length,
                       .inverse = shape.inverse,
                       .from = side,
                       .to = side});
    // A last pass that writes the bins out needs only the place of each butterfly.
    if (length == 1 && shape.to && !shape.to->is_cold) break;
    const std::size_t known = places_.size();
    places_.resize(known * radix);
    for (std::size_t k = known; k < places_.size(); ++k) places_[k] = places_[k - known] + leg;
  }
  passes_.back().places = places_.data();
  inner_end_ = passes_.size();
}

void Columns::read_from(const Side& from, Index length) {
  if (from.is_cold) {
    for (Index j = 0; j < length; ++j) point_places_.push_back(place_of_point(j));
    gather_ = {point_places_.data(), from.stride, length};
    return;
  }
  Pass& first = passes_.front();
  first.from = {first.butterflies * from.stride, from.stride, from.panel};
}

void Columns::write_to(const Side& to, Index length) {
  if (to.is_cold) {
    scatter_ = {places_.data(), to.stride, length};
    return;
  }
  Pass& last = passes_[--inner_end_];
  last.butterflies = length / last.radix;
  last.to = {last.butterflies * to.stride, to.stride, to.panel};
  if (inner_end_ > 0) last.from.panel = work_bytes_;
}

void Columns::add_tables(const Shape& shape) {
  const Roots roots(shape.length, shape.inverse);
  Index step = 1;
  for (Pass& pass : passes_) {
    const double scale = &pass == &passes_.front() ? shape.scale : 1;
    if (&pass != &passes_.back() || scale != 1) {
      pass.twiddles = tables_.emplace_back(twiddles_for(kernels_, pass, roots, step, scale)).data();
    }
    step *= pass.radix;
    if (pass.radix <= largest_fixed_radix) {
      const Kernels::Radix& fixed = kernels_.radices[pass.radix];
      pass.kernel = pass.twiddles != nullptr ? fixed.twiddled : fixed.plain;
    }
    if (pass.kernel == nullptr) {
      pass.kernel = kernels_.odd_radix;
      pass.roots = tables_.emplace_back(roots_for_odd_radix(kernels_, pass.radix)).data();
    }
  }
}

void Columns::run_passes(const std::byte* from, std::byte* to, Index columns, Index panels,
                         std::byte* work, Prefetch* prefetch) const {
  const Index padded = (columns + kernels_.lanes - 1) & -kernels_.lanes;
  const auto width_at = [&](const Pass::Side& side) { return side.is_padded ? padded : columns; };
  const Pass& first = passes_.front();
  if (gather_.rows > 0) kernels_.gather(gather_, std::exchange(from, work), work, columns);
  if (inner_end_ > 0) first(from, work, width_at(first.from), panels, prefetch);
  if (inner_end_ > 1) {
    const bool is_dense = first.to.leg == first.butterflies * pitch_;
    for (Index panel = 0; panel < (is_dense ? 1 : panels); ++panel) {
      descend(1, work + panel * work_bytes_, padded, first.radix * (is_dense ? panels : 1),
              prefetch);
    }
  }
  if (inner_end_ < passes_.size()) {
    passes_.back()(work, to, width_at(passes_.back().to), panels, prefetch);
  }
  if (scatter_.rows > 0) kernels_.scatter(scatter_, work, to, columns);
}

void Columns::descend(std::size_t level, std::byte* work, Index columns, Index blocks,
                      Prefetch* prefetch) const {
  const Pass& pass = passes_[level];
  if (level + 1 == inner_end_) return pass(work, work, columns, blocks, prefetch);
  const Index together = blocks * pass.from.panel <= sizes::first_level_bytes ? blocks : 1;
  for (; blocks > 0; blocks -= together, work += pass.from.panel) {
    pass(work, work, columns, together, prefetch);
    descend(level + 1, work, columns, together * pass.radix, prefetch);
  }
}

}  // namespace crossfft::simd
