// Where a transform would run, and why.
#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/json_answers.hpp"
#include "interop/any_plan.hpp"

namespace cli {
namespace {

cf::Decision decision_for(const ExplainRequest& request) {
  const TransformSpec& spec = request.spec;
  check_usage(spec);
  const cf::detail::MachineRecord described{
      .size = sizeof(described), .gpus = 1, .profile = request.profile.c_str()};
  const bool is_described =
      !request.profile.empty() || (request.assume_gpu && cf::gpu_count() == 0);
  return cf::interop::decide(spec.in(), spec.out(), spec.transform, request.options,
                             is_described ? &described : nullptr);
}

}  // namespace

void run_explain(const ExplainRequest& request, bool as_json) {
  const cf::Decision decision = decision_for(request);
  if (as_json) {
    std::cout << explain_json(decision);
    return;
  }
  print_decision(decision);
  if (decision.candidates.empty()) return;
  std::vector<std::vector<std::string>> rows{{"candidate", "threads", "chunk", "time"}};
  for (const cf::Candidate& c : decision.candidates) {
    rows.push_back({c.route, std::to_string(c.threads),
                    c.chunk_bytes > 0 ? size_text(c.chunk_bytes) : "-", time_text(c.seconds)});
  }
  std::cout << '\n';
  print_table(rows);
}

}  // namespace cli
