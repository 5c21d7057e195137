#include <crossfft/decision.hpp>

#include "core/problem/records.hpp"
#include "core/problem/validate.hpp"
#include "dispatch/decide.hpp"

namespace crossfft {

std::shared_ptr<const Decision> detail::decide(Element in, Element out,
                                               const TransformRecord& transform,
                                               const OptionsRecord& options,
                                               const MachineRecord* machine) {
  using dispatch::Hardware;
  const dispatch::Settings settings = dispatch::read_settings(options);
  const core::Computation work =
      core::validate(in, out, core::read_transform(transform), settings.may_overwrite_input).work;
  const dispatch::Verdict verdict = dispatch::decide(
      work, settings, {{settings.memory}, {settings.memory}},
      machine != nullptr ? Hardware::described(core::upgraded(*machine), *settings.policy)
                         : Hardware::here(),
      dispatch::Purpose::explain);
  return std::make_shared<const Decision>(verdict.decision());
}

}  // namespace crossfft
