// Plans, tasks and decisions, for C.
#include <crossfft/stft.hpp>

#include "interop/c/results.hpp"

using namespace crossfft;
using namespace interop;
using namespace interop::c;

struct crossfft_task {
  Task task;
};

namespace {

crossfft_list list_of(const crossfft_plan* plan, const Extents& (AnyPlan::*member)() const) {
  if (plan == nullptr) return {};
  const Extents& list = (plan->plan.*member)();
  return {list.data(), list.size()};
}

detail::Operand input_of(const crossfft_plan& p, const crossfft_view& in) {
  return p.job == Job::cross ? pair_from(in, p.plan.input_size()) : operand_from(in, p.in);
}

crossfft_status run(const crossfft_plan* plan, const crossfft_view& in, const crossfft_view& out,
                    const Stream* stream) {
  return guarded([&] {
    const crossfft_plan& p = required(plan, "plan");
    p.plan.run(input_of(p, in), operand_from(out, p.out), stream);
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
    return crossfft_plan{
        Job::transform, from, to, {from, to, transform_from(transform), options_from(options)}};
  });
}

crossfft_status crossfft_plan_inverse(const crossfft_plan* plan, crossfft_plan** inverse) {
  return created(inverse, [&] {
    const crossfft_plan& p = required(plan, "plan");
    if (p.job == Job::stft && p.out.parts != Parts::real) {
      return crossfft_plan{Job::inverse_stft, p.out, floating(p.in),
                           AnyPlan(detail::inverse_of_stft(p.plan))};
    }
    if (p.job != Job::transform) refuse("only a transform or a complex STFT has an inverse");
    if (p.in.scalar == Scalar::i16) refuse("a plan from int16 has no inverse");
    return crossfft_plan{Job::transform, p.out, p.in, p.plan.inverse()};
  });
}

void crossfft_plan_destroy(crossfft_plan* plan) { delete plan; }

crossfft_type crossfft_input_type(const crossfft_plan* plan) {
  return plan != nullptr ? type_of(plan->in) : 0;
}
crossfft_type crossfft_output_type(const crossfft_plan* plan) {
  return plan != nullptr ? type_of(plan->out) : 0;
}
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
    return p.plan.start(input_of(p, in), operand_from(out, p.out));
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
  return created_as<OwnedDecision>(
      decision, [&] { return required(plan, "plan").plan.decision(memory_from(memory)); });
}

crossfft_status crossfft_decide(crossfft_type in, crossfft_type out,
                                const crossfft_transform* transform,
                                const crossfft_options* options, const crossfft_machine* machine,
                                crossfft_decision** decision) {
  return created_as<OwnedDecision>(decision, [&] {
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
