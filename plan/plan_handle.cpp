#include <crossfft/detail/plan_handle.hpp>

#include "core/problem/records.hpp"
#include "plan/plan_state.hpp"
#include "plan/task.hpp"
#include "plan/weighted/describe.hpp"

namespace crossfft::detail {
namespace {

/// The same bytes, counted in another side's elements.
Operand seen_as(const core::Side& side, Operand data, std::size_t element_bytes) {
  data.re.count = std::min<std::size_t>(data.re.count, core::max_elements) * element_bytes /
                  core::bytes_of(side.element);
  if (side.element.parts != Parts::split) data.im = {};
  return data;
}

void run_on_one_array(const PlanState& plan, const Operand& data, std::size_t element_bytes,
                      const Stream* stream) {
  const core::Description& d = plan.description();
  if (!d.transform.in_place) {
    core::refuse(
        "the plan was given one array, but in_place is not set; pass an input and an output");
  }
  plan.run(seen_as(d.in, data, element_bytes), seen_as(d.out, data, element_bytes), stream);
}

}  // namespace

std::shared_ptr<const Decision> decide(Element in, Element out, const TransformRecord& transform,
                                       const OptionsRecord& options, const MachineRecord* machine) {
  using dispatch::Hardware;
  const dispatch::Settings settings = dispatch::read_settings(options);
  const core::Computation work =
      plan::describe_plan(in, out, core::read_transform(transform), settings.may_overwrite_input)
          .work;
  const dispatch::Verdict verdict = dispatch::decide(
      work, settings, {{settings.memory}, {settings.memory}},
      machine != nullptr ? Hardware::described(core::upgraded(*machine), *settings.policy)
                         : Hardware::here(*settings.policy),
      dispatch::Purpose::explain);
  return std::make_shared<const Decision>(verdict.decision());
}

PlanHandle::PlanHandle(Element in, Element out, const TransformRecord& transform,
                       const OptionsRecord& options) {
  dispatch::Settings settings = dispatch::read_settings(options);
  core::Description description =
      plan::describe_plan(in, out, core::read_transform(transform), settings.may_overwrite_input);
  state_ = std::make_shared<const PlanState>(std::move(description), std::move(settings));
}

const PlanState& PlanHandle::state() const {
  if (!state_) core::refuse("the plan is empty: it was default-constructed or moved from");
  return *state_;
}

std::size_t PlanHandle::input_size() const { return state().description().in.size; }
std::size_t PlanHandle::output_size() const { return state().description().out.size; }
const Extents& PlanHandle::input_shape() const { return state().description().in.shape; }
const Extents& PlanHandle::output_shape() const { return state().description().out.shape; }
const Extents& PlanHandle::input_strides() const { return state().description().in.strides; }
const Extents& PlanHandle::output_strides() const { return state().description().out.strides; }

const Decision& PlanHandle::decision() const { return decision(state().settings().memory); }

const Decision& PlanHandle::decision(Memory memory) const { return decision(memory, memory); }

const Decision& PlanHandle::decision(Memory in, Memory out) const {
  const auto site = [](Memory memory) {
    return routes::Site{core::enumerator(code(memory), Memory::device, "memory")};
  };
  return state().prepared({site(in), site(out)}).shown;
}

void PlanHandle::check() const { state().check_streams(); }

void PlanHandle::run(const Operand& in, const Operand& out, const Stream* stream) const {
  state().run(in, out, stream);
}

void PlanHandle::run_in_place(const Operand& data, std::size_t element_bytes,
                              const Stream* stream) const {
  run_on_one_array(state(), data, element_bytes, stream);
}

Task PlanHandle::start(const Operand& in, const Operand& out) const {
  return plan::start_task(
      [&plan = state(), keep = state_, in, out] { plan.run(in, out, nullptr); });
}

Task PlanHandle::start_in_place(const Operand& data, std::size_t element_bytes) const {
  return plan::start_task([&plan = state(), keep = state_, data, element_bytes] {
    run_on_one_array(plan, data, element_bytes, nullptr);
  });
}

PlanHandle PlanHandle::inverted() const {
  const core::Description& d = state().description();
  if (d.work.operation) {
    core::refuse(
        "the plan has weights, which inverse() does not undo; make a plan for the way back");
  }
  const dispatch::Settings& settings = state_->settings();
  PlanHandle inverse;
  inverse.state_ = std::make_shared<const PlanState>(
      core::validate(d.out.element, d.in.element, inverse_of(d), settings.may_overwrite_input),
      settings);
  return inverse;
}

}  // namespace crossfft::detail
