// Defines what <crossfft/mpi.hpp> declares.
#include <algorithm>

#include "interop/mpi/layout/boxes.hpp"
#include "interop/mpi/state.hpp"

namespace crossfft::detail {
namespace {

using mpi::Index;
using mpi::refuse;

std::optional<mpi::Box> box_from(const BoxRecord& box) {
  if (box.is_given == 0) return {};
  return mpi::Box{core::list(box.start), core::list(box.shape), core::list(box.strides)};
}

mpi::Distribution distribution_from(const DistributionRecord& given) {
  const auto d = core::upgraded(given, "the distribution");
  return {core::enumerator(d.decomposition, mpi::Decomposition::pencils, "decomposition"),
          core::enumerator(d.transposed, mpi::Transposed::input, "transposed"),
          core::list(d.grid),
          core::not_negative(d.chunk_bytes, "chunk_bytes"),
          box_from(d.input_box),
          box_from(d.output_box),
          {core::enumerator(d.within_node, mpi::WithinNode::messages, "within_node"),
           core::enumerator(d.messages, mpi::Messages::host, "messages"),
           core::not_negative(d.node_ranks, "node_ranks")}};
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

}  // namespace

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
  std::optional<mpi::Problem> checked;
  all.together([&] { checked.emplace(in, out, whole, spread, all.size()); });
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): or else every rank has thrown
  mpi::Problem problem = std::move(*checked);
  if (spread.input_box) problem.in = side_of_boxes(all, problem, true, *spread.input_box);
  if (spread.output_box) problem.out = side_of_boxes(all, problem, false, *spread.output_box);
  state_ = std::make_shared<DistributedState>(ranks, std::move(problem), std::move(own));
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
  return std::make_shared<mpi::Box>(box_of(state().problem(), input, rank));
}

std::size_t DistributedHandle::input_size() const {
  return state().problem().view_size(true, own_rank());
}
std::size_t DistributedHandle::output_size() const {
  return state().problem().view_size(false, own_rank());
}

const Extents& DistributedHandle::grid() const { return state().problem().grid; }
int DistributedHandle::device() const { return state().options().policy.device(); }

std::shared_ptr<const mpi::Exchange> DistributedHandle::settled_exchange() const {
  const mpi::Way& way = state().usual().way();
  return std::make_shared<mpi::Exchange>(mpi::Exchange{
      way.within_node, way.messages == Memory::device ? mpi::Messages::device : mpi::Messages::host,
      state().problem().exchange.node_ranks});
}

const std::string& DistributedHandle::exchange_reason() const {
  return state().usual().way().reason;
}

std::size_t DistributedHandle::step_count() const { return state().usual().decisions().size(); }

const Decision& DistributedHandle::decision(Count step) const {
  static const Decision idle{Backend::cpu, "cpu", "this rank has nothing to transform"};
  const auto& steps = state().usual().decisions();
  if (step == 0 && steps.empty()) return idle;
  if (step < 0 || step >= std::ssize(steps)) {
    refuse("step is ", Index{step}, ", but this rank has ", steps.size());
  }
  return *steps[step];
}

Backend DistributedHandle::backend() const {
  const Backend first = decision().backend;
  const auto& steps = state().usual().decisions();
  const auto differs = [&](const Decision* step) { return step->backend != first; };
  return std::any_of(steps.begin(), steps.end(), differs) ? Backend::both : first;
}

void DistributedHandle::run(const RawView& in, const RawView& out) const {
  state().run(in, out, false);
}

void DistributedHandle::run_in_place(const RawView& data, std::size_t element_bytes) const {
  const mpi::Problem& problem = state().problem();
  const auto seen_as = [&](Element element) {
    return RawView{data.data, data.count * element_bytes / interop::bytes_of(element), data.memory};
  };
  state().run(seen_as(problem.in.element), seen_as(problem.out.element), true);
}

DistributedHandle DistributedHandle::inverted() const {
  DistributedHandle inverse;
  inverse.state_ = std::make_shared<DistributedState>(
      state().all().handle(), state().problem().inverse(), state().options());
  return inverse;
}

}  // namespace crossfft::detail
