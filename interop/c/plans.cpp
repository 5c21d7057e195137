// Plans, tasks and decisions, for C.
#include "interop/c/boundary.hpp"

using namespace crossfft;
using namespace interop;
using namespace interop::c;

struct crossfft_plan {
  Element in, out;
  AnyPlan plan;
};

struct crossfft_task {
  Task task;
};

namespace {

/// A decision with all that it points to.
class OwnedDecision : public crossfft_decision {
 public:
  explicit OwnedDecision(Decision decision) : crossfft_decision{}, kept_(std::move(decision)) {
    for (const Candidate& c : kept_.candidates) {
      list_.push_back({detail::code(c.backend), c.route.c_str(), c.threads, c.chunk_bytes,
                       c.gpu_share, c.seconds});
    }
    static_cast<crossfft_decision&>(*this) = {sizeof(crossfft_decision),
                                              detail::code(kept_.backend),
                                              kept_.route.c_str(),
                                              kept_.reason.c_str(),
                                              kept_.threads,
                                              kept_.chunk_bytes,
                                              kept_.gpu_share,
                                              list_.data(),
                                              list_.size(),
                                              kept_.engine.c_str(),
                                              kept_.gpu_start_seconds,
                                              kept_.gpu_plan_seconds};
  }

 private:
  Decision kept_;
  std::vector<crossfft_candidate> list_;
};

template <class Decide>
crossfft_status decided(crossfft_decision** result, const Decide& decide) {
  OwnedDecision* owned = nullptr;
  const crossfft_status status = created(result != nullptr ? &owned : nullptr, decide);
  if (result != nullptr) *result = owned;
  return status;
}

crossfft_list list_of(const crossfft_plan* plan, const Extents& (AnyPlan::*member)() const) {
  if (plan == nullptr) return {};
  const Extents& list = (plan->plan.*member)();
  return {list.data(), list.size()};
}

crossfft_status run(const crossfft_plan* plan, const crossfft_view& in, const crossfft_view& out,
                    const Stream* stream) {
  return guarded([&] {
    const crossfft_plan& p = required(plan, "plan");
    p.plan.run(operand_from(in, p.in), operand_from(out, p.out), stream);
  });
}

}  // namespace

crossfft_status crossfft_plan_create(crossfft_type in, crossfft_type out,
                                     const crossfft_transform* transform,
                                     const crossfft_options* options, crossfft_plan** plan) {
  return created(plan, [&] {
    const Element from = element_from(in);
    const Element to = element_from(out);
    check_types(from, to);
    return crossfft_plan{from, to, {from, to, transform_from(transform), options_from(options)}};
  });
}

crossfft_status crossfft_plan_inverse(const crossfft_plan* plan, crossfft_plan** inverse) {
  return created(inverse, [&] {
    const crossfft_plan& p = required(plan, "plan");
    if (p.in.scalar == Scalar::i16) refuse("a plan from int16 has no inverse");
    return crossfft_plan{p.out, p.in, p.plan.inverse()};
  });
}

void crossfft_plan_destroy(crossfft_plan* plan) { delete plan; }

size_t crossfft_input_size(const crossfft_plan* plan) {
  return plan != nullptr ? plan->plan.input_size() : 0;
}
size_t crossfft_output_size(const crossfft_plan* plan) {
  return plan != nullptr ? plan->plan.output_size() : 0;
}
crossfft_list crossfft_input_shape(const crossfft_plan* plan) {
  return list_of(plan, &AnyPlan::input_shape);
}
crossfft_list crossfft_output_shape(const crossfft_plan* plan) {
  return list_of(plan, &AnyPlan::output_shape);
}
crossfft_list crossfft_input_strides(const crossfft_plan* plan) {
  return list_of(plan, &AnyPlan::input_strides);
}
crossfft_list crossfft_output_strides(const crossfft_plan* plan) {
  return list_of(plan, &AnyPlan::output_strides);
}

crossfft_status crossfft_execute(const crossfft_plan* plan, crossfft_view in, crossfft_view out) {
  return run(plan, in, out, nullptr);
}

crossfft_status crossfft_execute_on_stream(const crossfft_plan* plan, crossfft_view in,
                                           crossfft_view out, void* stream) {
  const Stream on{stream};
  return run(plan, in, out, &on);
}

crossfft_status crossfft_plan_check(const crossfft_plan* plan) {
  return guarded([&] { required(plan, "plan").plan.check(); });
}

crossfft_status crossfft_submit(const crossfft_plan* plan, crossfft_view in, crossfft_view out,
                                crossfft_task** task) {
  return created(task, [&] {
    const crossfft_plan& p = required(plan, "plan");
    return p.plan.start(operand_from(in, p.in), operand_from(out, p.out));
  });
}

int crossfft_task_ready(const crossfft_task* task) {
  return task == nullptr || task->task.ready() ? 1 : 0;
}

crossfft_status crossfft_task_wait(const crossfft_task* task) {
  return guarded([&] { required(task, "task").task.wait(); });
}

void crossfft_task_destroy(crossfft_task* task) { delete task; }

crossfft_status crossfft_plan_decision(const crossfft_plan* plan, crossfft_memory memory,
                                       crossfft_decision** decision) {
  return decided(decision,
                 [&] { return required(plan, "plan").plan.decision(memory_from(memory)); });
}

crossfft_status crossfft_decide(crossfft_type in, crossfft_type out,
                                const crossfft_transform* transform,
                                const crossfft_options* options, const crossfft_machine* machine,
                                crossfft_decision** decision) {
  return decided(decision, [&] {
    check_types(element_from(in), element_from(out));
    const auto described = machine != nullptr ? machine_from(*machine) : detail::MachineRecord{};
    return decide(element_from(in), element_from(out), transform_from(transform),
                  options_from(options), machine != nullptr ? &described : nullptr);
  });
}

void crossfft_decision_destroy(crossfft_decision* decision) {
  delete static_cast<OwnedDecision*>(decision);
}

const char* crossfft_version() { return CROSSFFT_VERSION; }

int crossfft_gpu_count() {
  int count = 0;
  guarded([&] { count = gpu_count(); });
  return count;
}

const char* crossfft_no_gpu_reason() {
  thread_local std::string reason;
  guarded([&] { reason = system_info().no_gpu_reason; });
  return reason.c_str();
}

crossfft_status crossfft_next_fast_length(int64_t length, int64_t* fast) {
  return guarded([&] { required(fast, "fast") = next_fast_length(length); });
}
