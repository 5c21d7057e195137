#include "interop/mpi/program.hpp"

#include <thread>

namespace crossfft::mpi {
namespace {

using core::MiB;

// A CPU's chunk stays in the cache. A GPU's is long enough to overlap upload and download or, if it
// stays on the GPU, to repay the ranks' meeting.
constexpr Index thread_chunk_bytes = 4 * MiB;
constexpr Index pcie_chunk_bytes = 32 * MiB;
constexpr Index device_chunk_bytes = 256 * MiB;

// How often MPI is called while other threads transform.
constexpr std::chrono::microseconds polling_interval{50};

bool is_callers(Store store) { return store == Store::input || store == Store::output; }

}  // namespace

Program::Program(const Context& context, const Way& way, Sites sites, core::Device* gpu,
                 Needs arrays)
    : context_(context),
      way_(way),
      gpu_(gpu),
      stores_(context.problem, context.ranks, way, sites, gpu),
      requests_(context.ranks.all) {
  const Group& all = context.ranks.all;
  const Index threads = context.options.threads;
  const Index host_chunk_bytes = gpu != nullptr ? pcie_chunk_bytes : threads * thread_chunk_bytes;
  // A window's pages count twice in a rank's resident size, since it also reads as many of others'.
  const Chunking chunking{
      way.within_node == WithinNode::shared_memory ? 4 : 2,
      all.most(way.buffers == Memory::device ? device_chunk_bytes : host_chunk_bytes),
      !way.shares() || context.ranks.near.size() < all.size()};
  all.together([&] {
    copier_ = companion::make_copier(gpu, static_cast<int>(threads));
    for (Phase& phase : schedule(context.problem, chunking)) stages_.push_back({std::move(phase)});
    for (Stage& stage : stages_) prepare(stage);
  });
  stores_.allocate(arrays, context.options.device_memory_limit);
  all.together([&] {
    std::optional<core::DeviceScope> scope;
    if (gpu != nullptr) {
      scope.emplace(*gpu);
      copy_queue_ = make_queue(*gpu, true);
      if (way.buffers == Memory::device) transform_queue_ = make_queue(*gpu, true);
    }
    for (Stage& stage : stages_) {
      for (Step& step : stage.steps) {
        for (auto& [traffic, batch] : step.transfers) batch = requests_.prepare(traffic.messages);
      }
    }
  });
}

void Program::prepare(Stage& stage) {
  const Phase& phase = stage.phase;
  for (const Action& action : phase.actions) {
    Step& step = stage.steps.emplace_back(Step{&action});
    for (Index round = 0; round < phase.rounds; ++round) {
      if (action.is_exchange()) {
        step.transfers.push_back({traffic_of({phase, action, stage.exchanges, round},
                                             context_.problem, context_.ranks, stores_, *copier_),
                                  Batch()});
      } else {
        step.transforms.push_back(
            {phase.chunk_of(action.from.division[context_.ranks.all.rank()], round),
             stores_.arrays(phase, action.from, round).front(),
             stores_.arrays(phase, action.to, round).front()});
      }
    }
    if (action.is_exchange()) ++stage.exchanges;
  }
}

void Program::plan_transforms() {
  for (Stage& stage : stages_) {
    for (Step& step : stage.steps) {
      for (LocalTransform& local : step.transforms) {
        if (count_of(local.region) == 0) continue;
        local.plan = &plan_for(*step.action, local, stage.phase.rounds);
        const Decision& decision =
            local.plan->decision(local.from.area->memory, local.to.area->memory);
        if (&local == &step.transforms.front()) decisions_.push_back(&decision);
      }
    }
  }
}

const interop::AnyPlan& Program::plan_for(const Action& action, const LocalTransform& local,
                                          Index rounds) {
  interop::AnyPlan& plan = plans_[{&action, extents_of(local.region)}];
  if (plan) return plan;

  const Transform& whole = context_.problem.transform;
  Transform part{
      .shape = extents_of(local.region),
      .direction = whole.direction,
      .norm = whole.norm,
      .in_strides = local.from.block.element_strides(),
      .out_strides = local.to.block.element_strides(),
      .in_place = action.from.store == action.to.store ||
                  (whole.in_place && is_callers(action.from.store) && is_callers(action.to.store)),
      .kind = whole.kind};
  for (int axis = 0; axis < axis_count; ++axis) {
    if (action.axes[axis]) part.axes.push_back(axis);
  }
  if (action.axes[last_axis]) part.shape.back() = whole.shape.back();

  const Memory from = local.from.area->memory;
  const Memory to = local.to.area->memory;
  Options options = context_.options;
  options.memory =
      from == Memory::device || to == Memory::device ? Memory::device : std::min(from, to);
  options.expected_runs = std::min<Index>(options.expected_runs, 1 << 30) * rounds;
  options.may_overwrite_input |= action.from.store != Store::input;
  if (options.device_memory_limit > 0) {
    options.device_memory_limit = options.device_memory_limit - stores_.device_bytes();
  }
  return plan = {action.from.element, action.to.element, part, options};
}

std::exception_ptr Program::run(const detail::RawView& in, const detail::RawView& out) {
  stores_.bind(in.data, out.data);
  std::optional<core::DeviceScope> scope;  // which an MPI that knows CUDA needs too
  if (gpu_ != nullptr) attempt([&] { scope.emplace(*gpu_); });
  for (Stage& stage : stages_) run(stage);
  return std::exchange(failure_, nullptr);
}

// A pipeline: whatever follows an exchange works a round behind what comes before it. So a chunk
// travels while its successor is transformed.
void Program::run(Stage& stage) {
  const Index rounds = stage.phase.rounds;
  for (Index tick = 0; tick < rounds + stage.exchanges; ++tick) {
    Index round = tick;
    for (Step& step : stage.steps) {
      const bool has_chunk = round >= 0 && round < rounds;
      if (!step.action->is_exchange()) {
        if (has_chunk) transform(step.transforms[round]);
        continue;
      }
      if (round >= 1 && round <= rounds) receive(step.transfers[round - 1]);
      if (has_chunk) send(step.transfers[round]);
      --round;
    }
  }
  finish(transform_queue_);
  if (stage.exchanges > 0) meet();  // before the next stage fills the buffers
}

void Program::transform(const LocalTransform& local) {
  if (local.plan == nullptr) return;
  const auto view = [&](const Array& array, std::size_t count) {
    const Address address = array.address_of(local.region);
    return detail::Operand{{*address.array + address.offset, count, array.area->memory}};
  };
  const detail::Operand in = view(local.from, local.plan->input_size());
  const detail::Operand out = view(local.to, local.plan->output_size());
  const auto have_arrived = [&] {
    return std::ranges::count_if(in_flight_, &Batch::is_done) == std::ssize(in_flight_);
  };
  attempt([&] {
    const Stream stream{transform_queue_.get()};
    if (transform_queue_ || have_arrived()) {
      return local.plan->run(in, out, transform_queue_ ? &stream : nullptr);
    }
    const Task task = local.plan->start(in, out);
    while (!task.ready() && !have_arrived()) std::this_thread::sleep_for(polling_interval);
    task.wait();
  });
}

// A rank comes to a meeting with all its work done. So after one, the half of a buffer that was
// read before it may be filled again.
void Program::send(Transfer& transfer) {
  finish(transform_queue_);
  copy(transfer.traffic.packing);
  finish(copy_queue_);
  transfer.batch.start();
  in_flight_.push_back(&transfer.batch);
  meet();
  copy(transfer.traffic.reading);
}

void Program::receive(Transfer& transfer) {
  transfer.batch.wait();
  std::erase(in_flight_, &transfer.batch);
  copy(transfer.traffic.unpacking);
  finish(copy_queue_);
}

void Program::copy(const std::vector<Copier::Job>& jobs) {
  attempt([&] { copier_->run(jobs, copy_queue_.get()); });
}

/// Even after a failure: nothing may still touch the caller's memory once the caller has the error.
void Program::finish(const core::Queue& queue) try {
  if (queue) gpu_->synchronize(queue.get());
} catch (...) {
  if (!failure_) failure_ = std::current_exception();
}

void Program::meet() const {
  if (shares_memory()) stores_.shared()->meet();
}

}  // namespace crossfft::mpi
