// Breaks a transform into passes whose transforms are small enough to go to the GPU as chunks.
#include "core/kernels/remap.hpp"
#include "core/problem/split.hpp"
#include "routes/gpu/passes.hpp"
#include "routes/sizes.hpp"

namespace crossfft::routes {
namespace {

using core::Type;

/// Keeps only the real part of a complex number, and halves it.
template <class T>
void halve_real_part(std::byte* bin) {
  auto* const parts = reinterpret_cast<T*>(bin);
  parts[0] /= 2;
  parts[1] = 0;
}

std::unique_ptr<Route> in_passes(const Gpu& gpu, const Problem& problem, Sites sites);

class Splitter {
 public:
  Splitter(const Gpu& gpu, const Problem& problem, Sites sites)
      : gpu_(gpu), room_(gpu.device.free_memory() + gpu.arena->size()) {
    if (gpu.memory_limit > 0) room_ = std::min(room_, gpu.memory_limit);
    const bool interferes = transforms_interfere(problem);
    passes_ = std::make_unique<Passes>(gpu, problem, sites,
                                       core::Tiling(problem, interferes ? problem.batch() : 1));
    const Problem& tile = passes_->tile();
    if (interferes) {
      const Problem rest = set_input_aside(tile);
      const Place copy = passes_->temporary(rest.in);
      add_copy(tile.in, rest.in, 1, Place::input, copy);
      add(rest, copy, Place::output);
    } else if (tile.rank() > 1) {
      split_axes(tile);
    } else {
      split_length(tile);
    }
    passes_->reserve_temporaries();
  }

  std::unique_ptr<Route> take() { return std::move(passes_); }

 private:
  Sites sites_of(Place from, Place to) const {
    return {passes_->site_of(from), passes_->site_of(to)};
  }

  /// Whether every lane has room for a transform, its result and its scratch memory.
  bool is_small(Index item_bytes) const { return 4 * sizes::lanes * item_bytes <= room_; }

  void add(const Problem& pass, Place from, Place to) {
    // A split along one axis costs another trip across PCIe, so it is the last resort.
    const bool fits =
        is_small(pass.item_bytes()) || (pass.rank() == 1 && 3 * pass.item_bytes() <= room_);
    passes_->add(fits ? make_pipelined_route(gpu_, pass, sites_of(from, to))
                      : in_passes(gpu_, pass, sites_of(from, to)),
                 from, to);
  }

  void add_copy(const Layout& source, const Layout& target, double scale, Place from, Place to) {
    passes_->add([copy = core::HostRemap(source, target, scale), threads = gpu_.threads](
                     Data in, Data out) { copy.run(in, out, threads); },
                 from, to);
  }

  void split_axes(const Problem& problem) {
    std::size_t inner_rank = problem.rank() - 1;
    while (inner_rank > 1 &&
           !is_small(core::product(problem.lengths().last(inner_rank)) * problem.complex_bytes())) {
      --inner_rank;
    }
    const auto in_place = split_axes_in_place(problem, inner_rank);
    const auto [first, second] = in_place ? *in_place : core::split_axes(problem, inner_rank);
    const Place own = problem.type == Type::c2r ? Place::input : Place::output;
    const Place between = in_place ? own : passes_->temporary(first.out);
    add(first, Place::input, between);
    add(second, between, Place::output);
  }

  /// A real inverse is the real part of a complex one whose bins are doubled, but for DC and
  /// Nyquist, and zero past the half.
  void widen_input(const Problem& problem, const Layout& all, Place to) {
    const bool one_sided = problem.type == Type::c2r;
    add_copy(problem.in, all, one_sided ? 2 : 1, Place::input, to);
    if (!one_sided) return;
    const auto halve =
        problem.precision() == core::Scalar::f32 ? halve_real_part<float> : halve_real_part<double>;
    const Index nyquist =
        problem.points() % 2 == 0 ? problem.points() / 2 * problem.complex_bytes() : 0;
    passes_->add(
        [=](Data /*in*/, Data bins) {
          halve(bins.re);
          if (nyquist > 0) halve(bins.re + nyquist);
        },
        to, to);
  }

  /// Real transforms run as complex ones.
  void split_length(const Problem& problem) {
    Problem complex = problem;
    complex.type = Type::c2c;
    const Layout all = packed(complex.written_element(), problem.shape);
    Place source = Place::input;
    if (problem.in.extents != all.extents || problem.type == Type::c2r) {
      source = passes_->temporary(all);
      widen_input(problem, all, source);
      complex.in = all;
    }
    const bool crops = problem.type == Type::r2c;
    if (crops) complex.out = all;
    const bool overwrites_source = problem.in_place && source == Place::input;
    const bool in_output = !crops && !overwrites_source && problem.out.same_places(all);
    const Place between = in_output ? Place::output : passes_->temporary(all);

    const auto [first, second] = core::split_length(complex, in_output || crops);
    const core::Twiddle twiddle{problem.precision(), problem.inverse, problem.points(),
                                first.points()};
    passes_->add(make_pipelined_route(gpu_, first, sites_of(source, between), twiddle), source,
                 between);
    add(second, between, crops ? between : Place::output);
    if (crops) add_copy(all, problem.out, 1, between, Place::output);
  }

  const Gpu& gpu_;
  Index room_;
  std::unique_ptr<Passes> passes_;
};

std::unique_ptr<Route> in_passes(const Gpu& gpu, const Problem& problem, Sites sites) {
  require_room_for_one(problem);
  return can_split(problem) ? Splitter(gpu, problem, sites).take()
                            : make_pipelined_route(gpu, problem, sites);
}

/// The CPU's route of an operation, with passes through the GPU for its transforms.
class OperationInPasses final : public DeviceRoute {
 public:
  OperationInPasses(const Gpu& gpu, Cpu cpu, const Computation& work, Sites sites)
      : DeviceRoute(gpu, work, sites) {
    cpu.elsewhere = [this](const Problem& problem) { return in_passes(this->gpu(), problem, {}); };
    route_ = make_cpu_operation_route(cpu, work);
  }

  Index held_bytes() const override { return route_->held_bytes(); }

 private:
  void run_checked(Array in, Array out) const override { route_->run(in.host, out.host); }

  std::unique_ptr<Route> route_;
};

}  // namespace

bool can_split(const Computation& work) {
  const Problem& problem = work.transforms;
  return problem.rank() > 1 || transforms_interfere(work) ||
         (problem.type != Type::r2r && core::middle_factor(problem.points()) > 1);
}

std::unique_ptr<Route> make_out_of_core_route(const Gpu& gpu, const Cpu& cpu,
                                              const Computation& work, Sites sites) {
  if (work.operation) return std::make_unique<OperationInPasses>(gpu, cpu, work, sites);
  return in_passes(gpu, work.transforms, sites);
}

}  // namespace crossfft::routes
