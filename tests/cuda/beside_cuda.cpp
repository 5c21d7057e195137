// The shared library inside a program with a CUDA runtime, memory, streams and graphs of its own.
#include <cuda_runtime_api.h>

#include "tests/support/constants.hpp"

using namespace testing;
using cf::Memory;

namespace {

void ok(cudaError_t status) { REQUIRE(std::string(cudaGetErrorName(status)) == "cudaSuccess"); }

class Capture {
 public:
  explicit Capture(unsigned flags) {
    ok(cudaStreamCreateWithFlags(&stream_, flags));
    ok(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal));
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    if (runnable_ != nullptr) cudaGraphExecDestroy(runnable_);
    cudaGraph_t abandoned = nullptr;
    if (runnable_ == nullptr && cudaStreamEndCapture(stream_, &abandoned) == cudaSuccess) {
      cudaGraphDestroy(abandoned);
    }
    cudaStreamDestroy(stream_);
    cudaGetLastError();
  }

  cf::Stream stream() const { return {stream_}; }

  void end() {
    cudaGraph_t graph = nullptr;
    ok(cudaStreamEndCapture(stream_, &graph));
    ok(cudaGraphInstantiate(&runnable_, graph, 0));
    ok(cudaGraphDestroy(graph));
  }

  void launch() const { ok(cudaGraphLaunch(runnable_, stream_)); }
  void wait() const { ok(cudaStreamSynchronize(stream_)); }

 private:
  cudaStream_t stream_ = nullptr;
  cudaGraphExec_t runnable_ = nullptr;
};

}  // namespace

TEST_CASE("the program's device, managed and registered memory is used where it lies") {
  constexpr std::size_t count = 1 << 19;
  const cf::Plan<c64> plan({.shape = {count / 256, 256}, .axes = {1}, .in_place = true},
                           {.policy = cf::Policy::gpu()});
  void* device = nullptr;
  void* managed = nullptr;
  cf::Buffer<c64> registered(count);
  ok(cudaMalloc(&device, count * sizeof(c64)));
  ok(cudaMallocManaged(&managed, count * sizeof(c64)));
  ok(cudaHostRegister(registered.data(), count * sizeof(c64), cudaHostRegisterDefault));
  for (const cf::View<c64> data :
       {cf::on_device(static_cast<c64*>(device), count),
        cf::on_device(static_cast<c64*>(managed), count),
        cf::on_host(static_cast<c64*>(managed), count), cf::on_pinned(registered.data(), count)}) {
    cf::copy(std::vector<c64>(count, 1), data);
    plan.execute(data);
    CHECK(is_dc_only(data, 256, 1));
  }
  ok(cudaHostUnregister(registered.data()));
  ok(cudaHostRegister(registered.data(), count, cudaHostRegisterDefault));
  check_refused("its end is not pinned",
                [&] { plan.execute(cf::on_pinned(registered.data(), count)); });
  ok(cudaHostUnregister(registered.data()));
  ok(cudaFree(managed));
  ok(cudaFree(device));
}

TEST_CASE("a plan made beforehand is captured in a graph, and replays on new data") {
  for (const Memory memory : {Memory::device, Memory::pinned, Memory::host}) {
    for (const std::size_t n : {131, 1024, 100003}) {
      const std::size_t rows = n == 131 ? 1 : (1 << 20) / n;
      const cf::Policy policy = memory == Memory::host ? cf::Policy::cpu() : cf::Policy::gpu();
      const cf::Plan<c64> plan({.shape = {rows, n}, .axes = {1}},
                               {.policy = policy, .memory = memory});
      cf::Buffer<c64> in(rows * n, memory);
      cf::Buffer<c64> out(rows * n, memory);
      cf::Buffer<c64> beside(rows * n, memory);
      Capture capture(n == 1024 ? cudaStreamNonBlocking : cudaStreamDefault);
      plan.execute(in, beside, capture.stream());
      plan.execute(in, out, capture.stream());
      capture.end();
      for (const float level : {1.0F, 2.0F}) {
        cf::copy(std::vector<c64>(rows * n, level), in);
        capture.launch();
        if (memory != Memory::host) plan.execute(in, beside);
        capture.wait();
        CHECK(is_dc_only(out, n, level));
        CHECK(is_dc_only(beside, n, level));
      }
    }
  }
}

TEST_CASE("planning during a capture works or is refused with its cause") {
  for (const unsigned flags : {cudaStreamDefault, cudaStreamNonBlocking}) {
    for (const std::size_t n : {131 + 6 * flags, 360 + 24 * flags, 20011 + 10 * flags}) {
      cf::Buffer<c64> data(n, Memory::device);
      cf::copy(std::vector<c64>(n, 1), data);
      cf::Plan<c64> plan;
      Capture capture(flags);
      try {
        plan = cf::Plan<c64>({.shape = {n}, .in_place = true}, {.memory = Memory::device});
        plan.execute(data, capture.stream());
      } catch (const cf::Error& error) {
        CHECK(std::string(error.what()).find("captured") != std::string::npos);
        // The library cannot see a non-blocking stream's capture, which cuFFT breaks at some
        // lengths.
        if (flags == cudaStreamNonBlocking) continue;
      }
      capture.end();
      capture.launch();
      capture.wait();
      if (plan) CHECK(is_dc_only(data, n, 1));
    }
  }
}

// A run on a non-blocking stream would overtake it, and find cuFFT's tables unwritten.
TEST_CASE("planning leaves no work on the default stream") {
  for (int round = 0; round < 20; ++round) {
    for (const std::size_t n : {499, 16384, 100003}) {
      const cf::Plan<c64> plan({.shape = {n}}, {.memory = Memory::device});
      ok(cudaStreamQuery(cudaStreamLegacy));
    }
  }
}

TEST_CASE("a plan runs on threads that have never called CUDA, and leaves the program no error") {
  const cf::Plan<c64> plan({.shape = {4099}}, {.policy = cf::Policy::gpu()});
  for (const int threads : {1, 1, 2}) {
    on_threads(threads, [&](int /*thread*/) {
      std::vector<c64> spectrum(4099);
      plan.execute(std::vector<c64>(4099, 1), spectrum);
      CHECK(is_dc_only(spectrum, 4099, 1));
    });
  }
  check_error(cf::Errc::out_of_memory, "on the GPU",
              [] { cf::Buffer<c64>(1LL << 40, Memory::device); });
  ok(cudaGetLastError());
}

TEST_CASE("when the program has filled the GPU, by_size runs on the CPU") {
  if (setting("CROSSFFT_TEST_HUGE", 0) == 0) {
    return skip("set CROSSFFT_TEST_HUGE=1; it takes all of the GPU's memory");
  }
  std::vector<void*> blocks;
  for (std::size_t bytes = 1UL << 34; bytes >= 1 << 20; bytes /= 4) {
    for (void* block = nullptr; cudaMalloc(&block, bytes) == cudaSuccess;) blocks.push_back(block);
  }
  cudaGetLastError();
  const cf::Plan<c64> plan({.shape = {1 << 22}, .in_place = true},
                           {.policy = cf::Policy::by_size()});
  std::vector<c64> data(1 << 22, 1);
  plan.execute(data);
  for (void* block : blocks) ok(cudaFree(block));
  CHECK(plan.backend() == cf::Backend::cpu);
  CHECK(is_dc_only(data, data.size(), 1));
  CHECK(cf::Plan<c64>({.shape = {1 << 22}}, {.policy = cf::Policy::by_size()}).backend() ==
        cf::Backend::gpu);
}

TEST_CASE("deciding knows how much of the GPU's memory is free") {
  std::size_t free = 0;
  std::size_t total = 0;
  ok(cudaMemGetInfo(&free, &total));
  const cf::Options on_gpu{.policy = cf::Policy::gpu()};
  const auto planes = static_cast<std::int64_t>(total >> 25);
  CHECK(cf::decide<c64>({.shape = {planes, 2048, 2048}}, on_gpu).route == "out_of_core");
  CHECK(cf::decide<c64>({.shape = {4, 2048, 2048}}, on_gpu).route == "staged");
}

int main(int argc, char** argv) { return run_tests(argc, argv, cf::system_info().no_gpu_reason); }
