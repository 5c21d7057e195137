#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/json_answers.hpp"

namespace cli {
namespace {

cf::Decision decide(const ExplainRequest& request) {
  check_usage(request.spec);
  const bool is_described =
      !request.profile.empty() || (request.assume_gpu && cf::gpu_count() == 0);
  return request.spec.with_types([&]<class In, class Out>(In /*in*/, Out /*out*/) {
    const cf::Transform& transform = request.spec.transform;
    return is_described
               ? cf::decide<In, Out>(transform, request.options, {.profile = request.profile})
               : cf::decide<In, Out>(transform, request.options);
  });
}

}  // namespace

void run_explain(const ExplainRequest& request, bool as_json) {
  const cf::Decision decision = decide(request);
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
