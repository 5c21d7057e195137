#include "routes/steps/fourier.hpp"

#include "backends/cuda/row_mixing.hpp"
#include "core/problem/primes.hpp"
#include "core/system/failure.hpp"
#include "routes/sizes.hpp"
#include "routes/vendor_problem.hpp"

namespace crossfft::routes {
namespace {

using core::Type;

bool is_strided_well(const Problem& p, const Layout& side, Site site) {
  if (site.memory != Memory::device) return false;
  const bool short_channels = p.rank() == 1 && p.points() <= sizes::gpu_strided_points &&
                              p.batch_rank > 0 && side.strides[p.batch_rank - 1] == 1;
  return short_channels || side.span_bytes() <= sizes::gpu_strided_bytes;
}

/// Real transforms use their arrays as work space, so they get only layouts known to keep gaps.
/// cuFFT reads and writes past real rows that lie as in place, whether or not they are.
bool suits_vendor(const Problem& p, const Layout& side, Site site) {
  const auto many = as_many(side, p.batch_rank);
  if (!site.aligned || !many) return false;
  if (side.same_places(packed(side.element, side.extents))) return true;
  if (p.type == Type::c2c) return many->stride == 1 || is_strided_well(p, side, site);
  const bool real = side.element.parts == core::Parts::real;
  const Problem padded = packed_problem(p, true);
  if (real && side.same_places(p.type == Type::r2c ? padded.in : padded.out)) {
    return p.in_place && is_standard_in_place(p);
  }
  return p.type == Type::r2c && many->stride == 1 && p.rank() == 1 &&
         (!real || many->distance % 2 == 0);
}

DirectSides direct_sides(const Problem& p, Sites sites) {
  DirectSides direct{may_read_directly(p) && suits_vendor(p, p.in, sites.in),
                     p.out_is_native() && suits_vendor(p, p.out, sites.out)};
  // Across the link, every byte must be read once or written once.
  const bool single_pass = p.rank() == 1 && p.item_bytes() <= sizes::gpu_single_pass_bytes;
  if (sites.in.memory != Memory::device &&
      (p.type == Type::c2r || (p.rank() > 1 && core::largest_prime_factor(p.points()) > 7))) {
    direct.in = false;
  }
  if (sites.out.memory != Memory::device && (!single_pass || (direct.in && p.scale != 1))) {
    direct.out = false;
  }
  if (p.in_place && direct.out && !is_standard_in_place(p)) direct.in = false;
  return direct;
}

/// For packed bins, in rows of `row_stride`.
core::Hermitian hermitian(const Problem& p, Index row_stride, bool completes) {
  const auto lengths = p.lengths();
  const Index planes = p.rank() > 2 ? lengths[0] : 1;
  const Index rows = p.rank() > 1 ? lengths[p.rank() - 2] : 1;
  return {p.precision(), p.batch(), planes, rows, lengths.back(), planes * rows * row_stride,
          row_stride,    completes};
}

/// A real transform as a complex one: twice the work, but every row on its own.
StepPtr through_complex(core::Device& device, const Problem& p) {
  Problem complex = p;
  complex.type = Type::c2c;
  complex.out.extents = p.shape;
  complex.scale = 1;
  complex = packed_problem(complex, true);
  const Layout& all = complex.in;
  Layout read = all;
  read.extents = p.read_extents();

  auto chain = std::make_unique<Chain>();
  const Place work = chain->temporary(all.span_bytes());
  chain->add(remap_step(device, p.in, read), Place::input, work);
  if (p.type == Type::c2r) {
    chain->add(kernel_step(device, hermitian(p, p.shape.back(), true)), work, work);
  }
  const Site site{Memory::device};
  chain->add(fourier_step(device, canonical(complex), {site, site}), work, work);
  chain->add(remap_step(device, all, p.out, p.scale), work, Place::output);
  return chain;
}

StepPtr around(core::Device& device, const Problem& p, const Problem& inner, Sites sites,
               DirectSides direct, StepPtr fft) {
  if (direct.in && direct.out && p.scale == 1 && p.type != Type::c2r) return fft;

  auto chain = std::make_unique<Chain>();
  const Index bytes =
      std::max(direct.in ? 0 : inner.in.span_bytes(), direct.out ? 0 : inner.out.span_bytes());
  const Place work = chain->temporary(bytes);
  const Place source = direct.in ? Place::input : work;
  const Place result = direct.out ? Place::output : work;

  // Scaling rides on a copy where there is one.
  const bool scales_first = !direct.in && direct.out;
  const double first_scale = scales_first ? p.scale : 1;
  if (p.type == Type::c2r && p.rank() == 1 && !direct.in && sites.in.aligned &&
      p.in.same_places(packed(p.read_element(), p.read_extents()))) {
    chain->add(
        kernel_step(device, core::RealBins{p.precision(), p.batch(), p.points(), first_scale}),
        Place::input, work);
  } else {
    if (!direct.in) {
      chain->add(remap_step(device, p.in, filled_input(inner), first_scale), Place::input, work);
    }
    if (p.type == Type::c2r) {
      chain->add(kernel_step(device, hermitian(p, p.shape.back() / 2 + 1, false)), source, source);
    }
  }
  chain->add(std::move(fft), source, result);
  if (!direct.out || (!scales_first && p.scale != 1)) {
    chain->add(remap_step(device, inner.out, p.out, p.scale), result, Place::output);
  }
  return chain;
}

}  // namespace

Index fourier_tile_bytes(const Problem& problem, Sites sites) {
  const DirectSides direct = direct_sides(problem, sites);
  if (problem.points() == 1) return sizes::gpu_call_bytes;
  if (may_mix_rows(problem)) return sizes::gpu_tile_bytes / 2;  // small enough to be tried
  return direct.in && direct.out ? sizes::gpu_call_bytes : sizes::gpu_tile_bytes;
}

StepPtr fourier_step(core::Device& device, const Problem& problem, Sites sites) {
  if (problem.points() == 1) return remap_step(device, problem.in, problem.out, problem.scale);
  if (problem.has_half_spectrum() && (problem.shape.back() == 1 || surely_mixes_rows(problem))) {
    return through_complex(device, problem);
  }

  std::string reason;
  for (const DirectSides direct : {direct_sides(problem, sites), DirectSides{}}) {
    const Problem inner = vendor_problem(problem, direct, true);
    auto planned = device.plan_fft(inner);
    reason = planned.reason;
    if (!planned.plan) continue;
    if (may_mix_rows(problem) && mixes_rows(device, inner, *planned.plan)) break;
    return around(device, problem, inner, sites, direct, std::move(planned.plan));
  }
  if (!problem.has_half_spectrum()) core::fail(Errc::unsupported, reason);
  return through_complex(device, problem);
}

}  // namespace crossfft::routes
