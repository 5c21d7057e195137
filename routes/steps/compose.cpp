#include "routes/steps/compose.hpp"

#include "core/problem/split.hpp"
#include "routes/sizes.hpp"

namespace crossfft::routes {
namespace {

std::size_t most_axes(const core::Device& device, const Problem& problem) {
  return problem.type == core::Type::r2r ? 1 : device.library().figures().max_rank;
}

StepPtr with_input_set_aside(core::Device& device, const Problem& problem, Sites sites,
                             Index tile_limit) {
  const Problem rest = set_input_aside(problem);
  auto chain = std::make_unique<Chain>();
  const Place copy = chain->temporary(rest.in.span_bytes());
  chain->add(remap_step(device, problem.in, rest.in), Place::input, copy);
  chain->add(compose(device, rest, {scratch_site, sites.out}, tile_limit), copy, Place::output);
  return chain;
}

StepPtr in_two_passes(core::Device& device, const Problem& problem, Sites sites, Index tile_limit) {
  const auto [first, second] = split_axes(problem, most_axes(device, problem));
  auto chain = std::make_unique<Chain>();
  const Place between = chain->temporary(first.out.span_bytes());
  chain->add(compose(device, first, {sites.in, scratch_site}, tile_limit), Place::input, between);
  chain->add(compose(device, second, {scratch_site, sites.out}, tile_limit), between,
             Place::output);
  return chain;
}

}  // namespace

StepPtr compose(core::Device& device, const Problem& problem, Sites sites, Index tile_limit) {
  if (transforms_interfere(problem)) {
    return with_input_set_aside(device, problem, sites, tile_limit);
  }

  const bool is_fourier =
      problem.type != core::Type::r2r && problem.rank() <= most_axes(device, problem);
  const Index tile_bytes = std::min(
      is_fourier ? fourier_tile_bytes(device.library(), problem, sites) : sizes::gpu_tile_bytes,
      tile_limit);
  const Index run_bytes = tile_limit < sizes::gpu_tile_bytes / 8 ? 0 : sizes::gpu_run_bytes;
  const core::Tiling tiling(problem, items_per_tile(problem, tile_bytes, run_bytes));
  sites = sites.aligned_if(tiling.keeps_alignment(problem.complex_bytes()));

  return loop_step(tiling, [&](const Problem& tile) {
    if (is_fourier) return fourier_step(device, tile, sites);
    if (tile.rank() == 1) return trigonometric_step(device, tile);
    return in_two_passes(device, tile, sites, tile_limit);
  });
}

}  // namespace crossfft::routes
