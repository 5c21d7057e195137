#include "tests/support/graph.hpp"

#include <dlfcn.h>

#include "tests/simulated/device.hpp"

namespace testing {
namespace {

/// By name, so that a build without CUDA compiles this too.
template <class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  const int status = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name))(arguments...);
  if (status != 0) throw std::runtime_error(name + (" returned " + std::to_string(status)));
}

}  // namespace

TestGraph::TestGraph(const std::function<void(cf::Stream)>& work) {
  const TestStream stream;
  void* const handle = stream.get().handle;
  if (subject() != Subject::gpu) {
    using cf::core::QueueId;
    SimulatedQueues& queues = simulated_platform().queues();
    queues.begin_capture(static_cast<QueueId>(handle));
    work(stream.get());
    launch_ = [launch = queues.end_capture(static_cast<QueueId>(handle))](cf::Stream on) {
      launch(static_cast<QueueId>(on.handle));
    };
    return;
  }
  constexpr int strictest_mode = 0;
  void* graph = nullptr;
  void* runnable = nullptr;
  call_driver("cuStreamBeginCapture_v2", handle, strictest_mode);
  work(stream.get());
  call_driver("cuStreamEndCapture", handle, &graph);
  call_driver("cuGraphInstantiateWithFlags", &runnable, graph, 0ULL);
  call_driver("cuGraphDestroy", graph);
  const std::shared_ptr<void> kept(runnable,
                                   [](void* own) { call_driver("cuGraphExecDestroy", own); });
  launch_ = [kept](cf::Stream on) { call_driver("cuGraphLaunch", kept.get(), on.handle); };
}

}  // namespace testing
