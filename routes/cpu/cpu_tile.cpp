#include "routes/cpu/cpu_tile.hpp"

#include <numbers>

#include "routes/sizes.hpp"

namespace crossfft::routes {
namespace {

bool weighs_input(const Problem& p) {
  return p.orthogonal && (p.kind == Kind::dct1 || p.kind == Kind::dct3 || p.kind == Kind::dst3);
}

bool weighs_output(const Problem& p) {
  return p.orthogonal && (p.kind == Kind::dct1 || p.kind == Kind::dct2 || p.kind == Kind::dst2);
}

/// Whether each point of a transform would cost a cache miss of its own.
bool is_scattered(const Problem& problem, const Layout& side) {
  const Layout item = merged(side.axes(problem.batch_rank, side.rank()));
  return item.strides.back() > 1 && side.span_bytes() > sizes::cpu_strided_bytes;
}

}  // namespace

DirectSides CpuTile::direct_sides(const Problem& p, Sites sites) {
  DirectSides direct{
      sites.in.aligned && may_read_directly(p) && !weighs_input(p) && !is_scattered(p, p.in),
      sites.out.aligned && p.out_is_native() && !is_scattered(p, p.out)};
  if (p.in_place && direct.out && !is_standard_in_place(p)) direct.in = false;
  return direct;
}

CpuTile::CpuTile(const Cpu& cpu, const Problem& problem, DirectSides direct, bool streaming,
                 int threads)
    : threads_(threads) {
  Problem inner;
  const auto plan = [&](DirectSides sides) {
    direct = sides;
    inner = vendor_problem(problem, sides, false);
    return cpu.engine.plan_fft(inner, threads, cpu.effort);
  };
  core::Planned<core::CpuFft> planned = plan(direct);
  if (!planned.plan && !planned.declined.in_any_layout) planned = plan({});
  if (!planned.plan) {
    instead_ = cpu.general.plan_whole(problem, threads);
    scratch_bytes_ = instead_->scratch_bytes();
    return;
  }
  fft_ = std::move(planned.plan);

  // Scaling rides on a copy where there is one.
  const bool scales_first = !direct.in && (direct.out || streaming);
  if (!direct.in) gather_.emplace(problem.in, inner.in, scales_first ? problem.scale : 1);
  if (!direct.out || (!scales_first && problem.scale != 1)) {
    finish_.emplace(inner.out, problem.out, scales_first ? 1 : problem.scale, streaming);
  }
  if (weighs_input(problem)) in_weights_ = end_weights(problem, inner.in, true);
  if (weighs_output(problem)) out_weights_ = end_weights(problem, inner.out, false);

  out_is_direct_ = direct.out;
  is_plain_ = !gather_ && !finish_ && out_weights_.empty();
  result_offset_ = direct.in ? 0 : inner.in.storage_bytes();
  scratch_bytes_ = result_offset_ + (direct.out ? 0 : inner.out.storage_bytes());
}

std::vector<CpuTile::EndWeight> CpuTile::end_weights(const Problem& problem, const Layout& side,
                                                     bool input) {
  const double weight = input ? std::numbers::sqrt2 : 1 / std::numbers::sqrt2;
  const bool sine = problem.kind >= Kind::dst1;
  std::vector<EndWeight> weights;
  for (std::size_t axis = problem.batch_rank; axis < side.rank(); ++axis) {
    Layout face = side;
    face.extents[axis] = 1;
    const Index last = (side.extents[axis] - 1) * side.strides[axis] * bytes_of(side.element);
    if (!sine) weights.push_back({0, {face, face, weight}});
    if (sine || problem.kind == Kind::dct1) weights.push_back({last, {face, face, weight}});
  }
  return weights;
}

void CpuTile::run_composed(Data in, Data out, std::byte* scratch) const {
  if (instead_) return instead_->enqueue(in, out, scratch, nullptr);
  const Data source = gather_ ? Data{scratch} : in;
  const Data result = out_is_direct_ ? out : Data{scratch + result_offset_};
  if (gather_) gather_->run(in, source, threads_);
  for (const EndWeight& end : in_weights_) {
    end.scale.run(source + end.offset, source + end.offset, 1);
  }
  fft_->run(source.re, result.re);
  for (const EndWeight& end : out_weights_) {
    end.scale.run(result + end.offset, result + end.offset, 1);
  }
  if (finish_) finish_->run(result, out, threads_);
}

}  // namespace crossfft::routes
