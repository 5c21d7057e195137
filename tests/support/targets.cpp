#include "tests/support/targets.hpp"

#include "core/system/failure.hpp"
#include "dispatch/backends.hpp"
#include "tests/simulated/device.hpp"
#include "tests/support/instrumented.hpp"

namespace testing {

using cf::Memory;
using cf::dispatch::RouteKind;

Subject& subject() {
  static Subject chosen = Subject::cpu;
  return chosen;
}

std::string Target::name() const {
  return cf::core::text(
      choice.kind == RouteKind::staged_whole ? "staged_whole" : name_of(choice.kind), " (",
      to_string(in), " to ", to_string(out), ", threads ", choice.threads, ", chunks of ",
      choice.chunk_bytes, ", GPU share ", choice.gpu_share, ")");
}

std::vector<Target> targets() {
  if (subject() == Subject::cpu) return {{{RouteKind::cpu, 1}}, {{RouteKind::cpu, 3}}};
  return {
      {{RouteKind::resident}, Memory::device, Memory::device},
      {{RouteKind::mapped}, Memory::pinned, Memory::pinned},
      {{RouteKind::pipelined, 1, 4096}, Memory::pinned, Memory::pinned},
      {{RouteKind::staged_whole, 2}},
      {{RouteKind::staged, 3, 4096}},
      {{RouteKind::out_of_core, 2, 4096}, Memory::pinned, Memory::pinned},
      {{RouteKind::cpu, 2}, Memory::device, Memory::device},
  };
}

void on_every_target(const std::function<void(const Target&)>& test) {
  for (const Target& target : targets()) {
    const std::string name = target.name();
    INFO(name);
    test(target);
  }
}

void on_every_batch_target(const std::function<void(const Target&)>& test) {
  on_every_target(test);
  INFO("shared");
  if (subject() != Subject::cpu) {
    test({{RouteKind::shared, 2, 4096, 0.5}, Memory::pinned, Memory::pinned});
  }
}

FusedKernels::FusedKernels(int shared_bytes)
    : earlier_launches_(simulated_platform().launcher().launches),
      earlier_plans_(instruments().fused) {
  simulated_platform().launcher().shared_bytes = shared_bytes;
}

FusedKernels::~FusedKernels() { simulated_platform().launcher().shared_bytes = 0; }

int FusedKernels::launches() const {
  return simulated_platform().launcher().launches - earlier_launches_;
}

void FusedKernels::check_used() const {
  if (subject() != Subject::cpu) CHECK(instruments().fused > earlier_plans_);
  if (subject() == Subject::simulated) CHECK(launches() > 0);
}

TestStream::TestStream() {
  if (cf::gpu_count() == 0) return;
  cf::core::Device& device = cf::dispatch::platform().device(0);
  const cf::core::DeviceScope scope(device);
  queue_ = make_queue(device, false);
}

void TestStream::wait() const {
  if (!queue_) return;
  cf::core::Device& device = *queue_.get_deleter().device;
  const cf::core::DeviceScope scope(device);
  device.synchronize(queue_.get());
}

}  // namespace testing
