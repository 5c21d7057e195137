#include "interop/mpi/state.hpp"

namespace crossfft::detail {
namespace {

using mpi::Index;
using mpi::refuse;

void check_view(const RawView& view, std::size_t needed, const mpi::Block& block,
                const std::string& name) {
  if (view.memory < Memory::host || view.memory > Memory::device) {
    refuse(name, " names no kind of Memory");
  }
  if (view.count < needed) {
    refuse(name, " holds ", view.count, " elements, but this rank needs ", needed);
  }
  if (block.bytes() == 0) return;
  if (view.data == nullptr) refuse(name, " is a null pointer");
  if (!core::is_aligned(view.data, core::bytes_of(block.element.scalar))) {
    refuse(name, " starts at an address that is not a multiple of the size of its numbers");
  }
}

const char* name_of(const mpi::Way& way) {
  if (way.within_node == mpi::WithinNode::cuda_ipc) return "CUDA IPC";
  return way.shares() ? "a shared window" : "buffers on the GPU";
}

}  // namespace

DistributedState::DistributedState(MPI_Comm ranks, mpi::Problem problem, Options options)
    : problem_(std::move(problem)),
      ranks_(ranks, problem_.exchange.node_ranks),
      context_{problem_, ranks_, std::move(options)} {
  Options& own = context_.options;
  all().together([&] {
    own.policy = own.policy.for_worker(ranks_.node.rank());
    if (own.threads == 0 || own.threads > ranks_.cores) own.threads = ranks_.cores;
    context_.prefers_gpu = would_use_gpu();
  });
  usual_ = &program({own.memory, own.memory});
}

DistributedState::~DistributedState() {
  const auto shares = [](const auto& entry) { return entry.second->shares_memory(); };
  if (std::ranges::any_of(programs_, shares)) {
    ranks_.near.part(std::uncaught_exceptions() > exceptions_);
  }
}

/// Settles whether buffers are pinned, which would start CUDA, by the rows of an even share.
bool DistributedState::would_use_gpu() const {
  const Index length = problem_.transform.shape.back();
  const mpi::Region array = problem_.array(problem_.element());
  const Index rows = count_of(array) / array[mpi::last_axis].size;
  const Transform share{.shape = {core::ceil_div(rows, all().size()), length},
                        .axes = {1},
                        .kind = problem_.transform.kind};
  return interop::decide(problem_.in.element, problem_.out.element, share, options()).backend !=
         Backend::cpu;
}

Index DistributedState::bytes(bool input, int rank) const {
  return problem_.side(input).block(rank).bytes();
}

mpi::Program& DistributedState::program(mpi::Sites own) {
  // An empty side lies nowhere, so it counts as being where the others are.
  std::vector<mpi::Sites> sites = all().gather(own);
  bool all_on_device =
      count_of(problem_.array(problem_.element())) > 0 || sites[0].in == Memory::device;
  for (int rank = 0; rank < all().size(); ++rank) {
    if (bytes(true, rank) > 0 && sites[rank].in != Memory::device) all_on_device = false;
    if (bytes(false, rank) > 0 && sites[rank].out != Memory::device) all_on_device = false;
  }
  for (int rank = 0; rank < all().size(); ++rank) {
    const Memory usual = all_on_device ? Memory::device : Memory::host;
    if (bytes(true, rank) == 0) sites[rank].in = usual;
    if (bytes(false, rank) == 0) sites[rank].out = usual;
  }
  if (!programs_.contains(sites)) {
    programs_.emplace(sites, make_program(sites[all().rank()], all_on_device));
  }
  return *programs_[sites];
}

std::unique_ptr<mpi::Program> DistributedState::make_program(mpi::Sites own,
                                                             bool all_on_device) const {
  core::Device* gpu = nullptr;
  all().together([&] {
    if (context_.prefers_gpu || own.in == Memory::device || own.out == Memory::device) {
      gpu = &companion::gpu(options().policy.device());
    }
  });
  mpi::Needs arrays;
  const Index in = bytes(true, all().rank());
  const Index out = bytes(false, all().rank());
  arrays.add(in, own.in);
  arrays.add(problem_.transform.in_place ? std::max<Index>(out - in, 0) : out, own.out);
  ranks_.require_room(arrays, gpu, "the input and output");

  std::string obstacles;
  std::vector<mpi::Way> ways = ways_to_try(ranks_, problem_.exchange, all_on_device);
  for (std::size_t i = 0;; ++i) {
    std::unique_ptr<mpi::Program> made;
    try {
      ways[i].reason += obstacles;
      made = std::make_unique<mpi::Program>(context_, ways[i], own, gpu, arrays);
      all().together([&] { made->plan_transforms(); });
      return made;
    } catch (const Error& error) {
      // Another way helps the transforms only if it leaves them more of the GPU.
      const bool may_help =
          !made || (error.code() == Errc::out_of_memory && ways[i].buffers == Memory::device);
      const std::string_view cause = core::cause(error.what());
      if (!may_help || i + 1 == ways.size()) all().fail(error.code(), core::text(cause, obstacles));
      obstacles += core::text("; ", name_of(ways[i]), " could not be had: ", cause);
    }
  }
}

void DistributedState::check_views(const RawView& in, const RawView& out) const {
  const mpi::Block source = problem_.in.block(all().rank());
  const mpi::Block target = problem_.out.block(all().rank());
  check_view(in, problem_.view_size(true, all().rank()), source, "input");
  check_view(out, problem_.view_size(false, all().rank()), target, "output");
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

void DistributedState::run(const RawView& in, const RawView& out, bool is_one_array) {
  all().together([&] {
    if (is_one_array && !problem_.transform.in_place) {
      refuse("the plan was given one array, but in_place is not set; pass an input and an output");
    }
    check_views(in, out);
    // A copy would not notice that a view lies elsewhere than it says, but crash.
    const bool uses_gpu =
        context_.prefers_gpu || in.memory == Memory::device || out.memory == Memory::device;
    for (const bool input : {true, false}) {
      const RawView& view = input ? in : out;
      const auto span = static_cast<std::size_t>(bytes(input, all().rank()));
      if (span == 0 || !uses_gpu) continue;
      check_memory(options().policy.device(), {view.data, span, view.memory}, 1,
                   input ? "input" : "output");
    }
  });
  all().agree(program({in.memory, out.memory}).run(in, out));
}

}  // namespace crossfft::detail
