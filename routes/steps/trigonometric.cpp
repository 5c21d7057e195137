
#include "routes/steps/compose.hpp"

namespace crossfft::routes {
namespace {

using core::Trigonometric;
using core::Type;

/// The distance between rows, if the kernels can work on that side where it lies.
std::optional<Index> pitch_of(const Problem& problem, const Layout& side) {
  const auto many = as_many(side, problem.batch_rank);
  if (!many || many->stride != 1 || side.extents != problem.shape) return std::nullopt;
  return many->distance;
}

Problem fourier_problem(const Trigonometric& kernel) {
  Problem inner;
  inner.type = kernel.type() == 4 ? Type::c2c : (kernel.type() == 3 ? Type::c2r : Type::r2c);
  inner.inverse = inner.type == Type::c2r;
  inner.shape = {kernel.rows, kernel.fourier_length()};
  inner.batch_rank = 1;
  inner.out.element.scalar = kernel.precision;
  inner.out.extents = inner.type == Type::r2c ? core::halve_last(inner.shape) : inner.shape;
  return packed_problem(inner, true);
}

}  // namespace

StepPtr trigonometric_step(core::Device& device, const Problem& problem) {
  const Index length = problem.shape.back();
  Trigonometric kernel{Trigonometric::Stage::fold, problem.precision(), problem.kind,
                       problem.orthogonal,         problem.batch(),     length};
  kernel.scale = problem.scale;
  const Problem inner = fourier_problem(kernel);
  kernel.work_pitch = inner.item_bytes() / bytes_of(kernel.precision);

  const auto in_pitch = pitch_of(problem, problem.in);
  const auto out_pitch = pitch_of(problem, problem.out);
  const Layout rows = packed(problem.out.element, problem.shape);
  auto chain = std::make_unique<Chain>();
  const Place work = chain->temporary(kernel.rows * inner.item_bytes());
  const Place repacked = chain->temporary(in_pitch && out_pitch ? 0 : rows.span_bytes());

  if (!in_pitch) chain->add(remap_step(device, problem.in, rows), Place::input, repacked);
  kernel.signal_pitch = in_pitch.value_or(length);
  chain->add(kernel_step(device, kernel), in_pitch ? Place::input : repacked, work);

  chain->add(fourier_step(device, canonical(inner), {scratch_site, scratch_site}), work, work);

  kernel.stage = Trigonometric::Stage::unfold;
  kernel.signal_pitch = out_pitch.value_or(length);
  chain->add(kernel_step(device, kernel), work, out_pitch ? Place::output : repacked);
  if (!out_pitch) chain->add(remap_step(device, rows, problem.out), repacked, Place::output);
  return chain;
}

}  // namespace crossfft::routes
