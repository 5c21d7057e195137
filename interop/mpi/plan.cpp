// Defines what <crossfft/mpi.hpp> declares.
#include <algorithm>

#include "interop/mpi/node.hpp"
#include "interop/mpi/program.hpp"

namespace crossfft::detail {
namespace {

using mpi::Index;
using mpi::refuse;

mpi::Distribution distribution_from(const DistributionRecord& given) {
  const auto d = core::upgraded(given, "the distribution");
  return {core::enumerator(d.decomposition, mpi::Decomposition::pencils, "decomposition"),
          core::enumerator(d.transposed, mpi::Transposed::input, "transposed"), core::list(d.grid),
          core::not_negative(d.chunk_bytes, "chunk_bytes")};
}

Options options_from(const OptionsRecord& given) {
  const auto o = core::upgraded(given, "the plan's Options");
  return {*o.policy,
          static_cast<Memory>(o.memory),
          static_cast<Effort>(o.effort),
          o.threads,
          o.expected_runs,
          o.may_overwrite_input != 0,
          o.device_memory_limit,
          o.workspace != nullptr ? *o.workspace : Workspace(),
          static_cast<Engine>(o.engine)};
}

void check_view(const RawView& view, std::size_t needed, const mpi::Block& block,
                Index number_bytes, const std::string& name) {
  if (view.memory < Memory::host || view.memory > Memory::device) {
    refuse(name, " names no kind of Memory");
  }
  if (view.count < needed) {
    refuse(name, " holds ", view.count, " elements, but this rank needs ", needed);
  }
  if (block.bytes() == 0) return;
  if (view.data == nullptr) refuse(name, " is a null pointer");
  if (!core::is_aligned(view.data, number_bytes)) {
    refuse(name, " starts at an address that is not a multiple of the size of its numbers");
  }
}

}  // namespace

class DistributedState {
 public:
  /// Collective.
  DistributedState(MPI_Comm ranks, mpi::Problem problem, Options options)
      : all_(mpi::Group::copy_of(ranks)),
        problem_(std::move(problem)),
        first_line_(all_.split(all_.rank() % problem_.grid(1))),
        second_line_(all_.split(all_.rank() / problem_.grid(1))),
        context_{problem_, std::move(options), all_.rank(), first_line_, second_line_, 0, false} {
    const mpi::NodeShare share = share_node(all_);
    all_.together([&] {
      Options& own = context_.options;
      own.policy = own.policy.for_worker(share.worker);
      if (own.threads == 0 || own.threads > share.cores) own.threads = share.cores;
      context_.uses_gpu = would_use_gpu();
    });
    const bool any_uses_gpu = all_.most(context_.uses_gpu ? 1 : 0) > 0;
    const Index chunk_bytes = problem_.distribution.chunk_bytes;
    context_.chunk_bytes =
        chunk_bytes > 0 ? chunk_bytes : usual_chunk_bytes(problem_, any_uses_gpu);
    all_.together([&] { usual_ = &program(context_.options.memory, context_.options.memory); });
  }

  const mpi::Group& all() const { return all_; }
  const mpi::Problem& problem() const { return problem_; }
  const Options& options() const { return context_.options; }
  const std::vector<const Decision*>& decisions() const { return usual_->decisions(); }

  /// `check` may throw on this rank alone.
  template <class Check>
  void run(const RawView& in, const RawView& out, const Check& check) {
    mpi::Program* chosen = nullptr;
    all_.together([&] {
      check();
      check_views(in, out);
      chosen = &program(in.memory, out.memory);
      for (const bool input : {true, false}) {
        const RawView& view = input ? in : out;
        const auto bytes = static_cast<std::size_t>(problem_.side(input, all_.rank()).bytes());
        if (bytes == 0 || !chosen->uses_gpu()) continue;
        check_memory(options().policy.device(), {view.data, bytes, view.memory}, 1,
                     input ? "input" : "output");
      }
    });
    all_.agree(chosen->run(in, out));
  }

 private:
  /// Settles whether buffers are pinned, which would start CUDA, by the rows of this rank's box.
  bool would_use_gpu() const {
    const mpi::Region box = problem_.region(mpi::Problem::natural(), all_.rank());
    const Transform rows{.shape = {box[0].size * box[1].size, problem_.transform.shape.back()},
                         .axes = {1},
                         .kind = problem_.transform.kind};
    return interop::decide(problem_.in, problem_.out, rows, options()).backend != Backend::cpu;
  }

  mpi::Program& program(Memory in, Memory out) {
    return programs_.try_emplace({in, out}, context_, in, out).first->second;
  }

  void check_views(const RawView& in, const RawView& out) const {
    const mpi::Block source = problem_.side(true, all_.rank());
    const mpi::Block target = problem_.side(false, all_.rank());
    const Index number_bytes = interop::bytes_of(problem_.in.scalar);
    check_view(in, problem_.view_size(true, all_.rank()), source, number_bytes, "input");
    check_view(out, problem_.view_size(false, all_.rank()), target, number_bytes, "output");
    const auto distance = static_cast<Index>(reinterpret_cast<std::uintptr_t>(out.data) -
                                             reinterpret_cast<std::uintptr_t>(in.data));
    if (problem_.transform.in_place) {
      if (distance == 0 && in.memory == out.memory) return;
      refuse("in_place is set, but input and output are different arrays");
    }
    if (source.bytes() > 0 && target.bytes() > 0 && distance < source.bytes() &&
        distance > -target.bytes()) {
      refuse("input and output overlap; use separate arrays, or set in_place");
    }
  }

  mpi::Group all_;
  mpi::Problem problem_;
  mpi::Group first_line_, second_line_;
  mpi::Context context_;
  std::map<std::pair<Memory, Memory>, mpi::Program> programs_;
  const mpi::Program* usual_ = nullptr;
};

DistributedHandle::DistributedHandle(MPI_Comm ranks, Element in, Element out,
                                     const TransformRecord& transform,
                                     const DistributionRecord& distribution,
                                     const OptionsRecord& options) {
  const auto all = mpi::Group::copy_of(ranks);
  Transform whole;
  mpi::Distribution spread;
  Options own;
  all.together([&] {
    whole = core::read_transform(transform);
    spread = distribution_from(distribution);
    own = options_from(options);
  });
  all.require_same(arguments_of(in, out, whole, spread));
  std::optional<mpi::Problem> problem;
  all.together([&] { problem.emplace(in, out, whole, spread, all.size()); });
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): or else every rank has thrown
  state_ = std::make_shared<DistributedState>(ranks, std::move(*problem), std::move(own));
}

DistributedState& DistributedHandle::state() const {
  if (!state_) refuse("the plan is empty: it was default-constructed or moved from");
  return *state_;
}

int DistributedHandle::own_rank() const { return state().all().rank(); }

std::shared_ptr<const mpi::Box> DistributedHandle::box(bool input, std::int64_t rank) const {
  if (rank < 0 || rank >= state().all().size()) {
    refuse("rank is ", rank, ", but must be from 0 to ", state().all().size() - 1);
  }
  const mpi::Block block = state().problem().side(input, rank);
  auto held = std::make_shared<mpi::Box>();
  for (int axis = 0; axis < 3; axis += state().problem().is_2d() ? 2 : 1) {
    held->start.push_back(block.region[axis].start);
    held->shape.push_back(block.region[axis].size);
    held->strides.push_back(block.strides()[axis] / block.element_bytes);
  }
  return held;
}

std::size_t DistributedHandle::input_size() const {
  return state().problem().view_size(true, own_rank());
}
std::size_t DistributedHandle::output_size() const {
  return state().problem().view_size(false, own_rank());
}

const Extents& DistributedHandle::grid() const { return state().problem().distribution.grid; }
int DistributedHandle::device() const { return state().options().policy.device(); }
std::size_t DistributedHandle::step_count() const { return state().decisions().size(); }

const Decision& DistributedHandle::decision(Count step) const {
  static const Decision idle{Backend::cpu, "cpu", "this rank has nothing to transform"};
  const auto& steps = state().decisions();
  if (step == 0 && steps.empty()) return idle;
  if (step < 0 || step >= std::ssize(steps)) {
    refuse("step is ", Index{step}, ", but this rank has ", steps.size());
  }
  return *steps[step];
}

Backend DistributedHandle::backend() const {
  const Backend first = decision().backend;
  const auto& steps = state().decisions();
  const auto differs = [&](const Decision* step) { return step->backend != first; };
  return std::any_of(steps.begin(), steps.end(), differs) ? Backend::both : first;
}

void DistributedHandle::run(const RawView& in, const RawView& out) const {
  state().run(in, out, [] {});
}

void DistributedHandle::run_in_place(const RawView& data, std::size_t element_bytes) const {
  const mpi::Problem& problem = state().problem();
  const auto seen_as = [&](Element element) {
    return RawView{data.data, data.count * element_bytes / interop::bytes_of(element), data.memory};
  };
  state().run(seen_as(problem.in), seen_as(problem.out), [&] {
    if (problem.transform.in_place) return;
    refuse("the plan was given one array, but in_place is not set; pass an input and an output");
  });
}

DistributedHandle DistributedHandle::inverted() const {
  DistributedHandle inverse;
  inverse.state_ = std::make_shared<DistributedState>(
      state().all().handle(), state().problem().inverse(), state().options());
  return inverse;
}

}  // namespace crossfft::detail
