#include "dispatch/cost/workload.hpp"

#include <algorithm>
#include <bit>

#include "core/operation.hpp"
#include "core/problem/primes.hpp"
#include "dispatch/backends.hpp"

namespace crossfft::dispatch {
namespace {

using core::Type;

// Libraries have a kernel for each length up to about this.
constexpr Index longest_short = 128;

double stages_of(std::uint64_t n) { return static_cast<double>(std::bit_width(n)) - 0.5; }

/// What would take as long to move each way. PCIe is a little faster when it goes one way only.
Index both_ways_bytes(const Computation& work) {
  const Index in = work.in.bytes();
  const Index out = work.out.bytes();
  return std::max((in + out) / 2, std::max(in, out) / 4 * 3);
}

}  // namespace

Workload::Workload(const Computation& work, const core::CpuEngine& engine)
    : type(work.transforms.type == Type::r2r ? Type::r2c : work.transforms.type),
      precision(work.transforms.precision()),
      points(work.transforms.points()),
      batch(work.transforms.batch()),
      part_items(batch / batch_parts(work)),
      item_bytes(work.transforms.item_bytes()),
      moved_item_bytes(std::max<Index>(both_ways_bytes(work) / batch, 1)),
      repacking_weight(work.operation != nullptr ? 1 : engine.repacking_weight(work.transforms)),
      is_operation(work.operation != nullptr),
      kind_weight(work.transforms.type == Type::r2r ? engine.trigonometric_weight() : 1) {
  const Problem& problem = work.transforms;
  const bool is_power = std::has_single_bit(static_cast<std::uint64_t>(points));
  if (problem.rank() == 1) {
    family = is_power ? Family::power : Family::smooth;
  } else {
    family = is_power ? Family::power_grid : Family::smooth_grid;
  }
  const bool is_odd_real = type != Type::c2c && problem.shape.back() % 2 == 1;

  for (const Index& length : problem.lengths()) {
    const bool is_real_axis = problem.is_real_along(length);
    smooth_weight +=
        engine.length_weight(length, is_real_axis, precision) / static_cast<double>(problem.rank());
    const auto note = [&](std::uint64_t prime) {
      const bool is_real = is_real_axis && length == static_cast<Index>(prime);
      if (rough_count < rough.size()) {
        rough[rough_count++] = {static_cast<Index>(prime), is_real,
                                is_real ? 1 : engine.prime_weight(static_cast<Index>(prime))};
      }
      smooth_part = std::max(smooth_part - stages_of(prime) / stages_of(points), 0.0);
    };
    auto rest = static_cast<std::uint64_t>(length);
    rest >>= std::countr_zero(rest);
    core::divide_out<3, 5, 7, 11, 13>(rest, [](std::uint64_t) {});
    if (rest > 1) {
      core::divide_out<17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97>(
          rest, note);
    }
    if (rest > 1) note(rest);
  }

  const auto factors = std::span(rough).first(rough_count);
  const auto is_convolved = [](const RoughFactor& factor) { return factor.prime > longest_short; };
  const bool is_prime = rough_count == 1 && rough.front().prime == points;
  // Threads share a volume by whole planes, as well as they do a grid whose rows are aligned.
  shared_like = is_prime ? Family::prime : (problem.rank() > 2 ? Family::power_grid : family);
  is_like_family = (batch == 1 || points > longest_short) &&
                   (is_prime || std::ranges::all_of(factors, is_convolved));

  repacked_sides =
      (problem.in.element != problem.read_element() || problem.in.strides.back() != 1 ? 1 : 0) +
      (!problem.out_is_native() || problem.out.strides.back() != 1 ? 1 : 0);
  if (is_operation) {
    repacked_sides = 2;  // a kernel before the transforms and one after
    transforms = work.operation->transforms();
  }
  const bool is_scaled = problem.scale != 1;
  scaling_weight = is_scaled && type != Type::c2r ? engine.scaling_weight() : 0;
  const int own_kernels = problem.type == Type::r2r ? 2 : (type == Type::c2r || is_scaled ? 1 : 0);
  const int passes = std::max(static_cast<int>(problem.rank()),
                              item_bytes > gpu_figures().single_pass_bytes ? 2 : 1);
  const bool is_long_convolution = std::ranges::any_of(factors, is_convolved) &&
                                   item_bytes > gpu_figures().single_pass_bytes / 4;
  extra_kernels = own_kernels + repacked_sides + transforms * passes + transforms - 2 +
                  (rough_count > 0 && is_odd_real ? 2 : 0) + (is_long_convolution ? 4 : 0);

  const core::GpuLibrary& library = platform().library();
  if (is_operation && work.operation->is_fusible() && library.fuses(problem)) {
    extra_kernels = 0;
  } else if (is_operation) {
    gpu_passes = 2 * transforms;  // the kernels around a transform take about as long as it does
  } else if (own_kernels > 0 && library.scales(problem)) {
    mapped_kernels = std::exchange(extra_kernels, 0);
  }
}

}  // namespace crossfft::dispatch
