#include "core/system/failure.hpp"
#include "routes/sizes.hpp"
#include "routes/steps/compose.hpp"
#include "routes/vendor_problem.hpp"

namespace crossfft::routes {
namespace {

using core::Type;

DirectSides direct_sides(const core::GpuLibrary& library, const Problem& p, Sites sites) {
  DirectSides direct{
      sites.in.aligned && may_read_directly(p) && library.reads_directly(p, sites.in.memory),
      sites.out.aligned && p.out_is_native() && library.writes_directly(p, sites.out.memory)};
  // Making bins Hermitian, or scaling results, where they lie would cross PCIe a second time.
  if (sites.in.memory != Memory::device && p.type == Type::c2r) direct.in = false;
  if (sites.out.memory != Memory::device && direct.in && p.scale != 1) direct.out = false;
  if (p.in_place && direct.out && !is_standard_in_place(p)) direct.in = false;
  return direct;
}

/// Whether the library's transform would need a second kernel, which the device's own may spare.
bool wants_scaled(const Problem& p, Sites sites) {
  return (p.scale != 1 || p.type == Type::c2r) && sites == Sites{scratch_site, scratch_site};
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

Index fourier_tile_bytes(const core::GpuLibrary& library, const Problem& problem, Sites sites) {
  if (problem.points() == 1) return sizes::gpu_step_bytes;
  const DirectSides direct = direct_sides(library, problem, sites);
  const bool repacks_nothing =
      (direct.in && direct.out) || (wants_scaled(problem, sites) && library.scales(problem));
  return std::min(library.most_bytes(problem),
                  repacks_nothing ? sizes::gpu_step_bytes : sizes::gpu_tile_bytes);
}

StepPtr fourier_step(core::Device& device, const Problem& problem, Sites sites) {
  if (problem.points() == 1) return remap_step(device, problem.in, problem.out, problem.scale);
  if (wants_scaled(problem, sites)) {
    if (StepPtr step = device.plan_scaled(problem)) return step;
  }
  core::Declined declined;
  for (const DirectSides direct : {direct_sides(device.library(), problem, sites), DirectSides{}}) {
    const Problem inner = vendor_problem(problem, direct, true);
    auto planned = device.plan_fft(inner);
    if (planned.plan) return around(device, problem, inner, sites, direct, std::move(planned.plan));
    declined = planned.declined;
    if (declined.in_any_layout) break;
  }
  if (!problem.has_half_spectrum()) core::fail(Errc::unsupported, declined.reason);
  return through_complex(device, problem);
}

}  // namespace crossfft::routes
