#include "tests/simulated/launcher.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

#include "backends/cuda/fused/bodies.hpp"

namespace testing {
namespace {

using crossfft::cuda::Launch;
using crossfft::cuda::warp_threads;

/// It sleeps at once, where std::barrier would have hundreds of threads spin.
class Barrier {
 public:
  explicit Barrier(int count) : count_(count) {}

  void meet() {
    std::unique_lock lock(mutex_);
    const int round = arrived_++ / count_;
    if (arrived_ % count_ == 0) {
      lock.unlock();
      return everyone_.notify_all();
    }
    everyone_.wait(lock, [&] { return arrived_ / count_ > round; });
  }

 private:
  int count_, arrived_ = 0;
  std::mutex mutex_;
  std::condition_variable everyone_;
};

struct BlockState {
  explicit BlockState(const Launch& launch)
      : threads(launch.threads), shared(launch.shared_bytes), lanes(2UL * threads), all(threads) {
    for (int i = 0; i < threads / warp_threads; ++i) warps.emplace_back(warp_threads);
  }

  int threads;
  std::vector<std::byte> shared;
  std::vector<float> lanes;
  Barrier all;
  std::deque<Barrier> warps;
};

struct Block {
  static int index() { return block; }
  static int thread() { return own; }
  static int threads() { return state->threads; }
  static void sync() { state->all.meet(); }
  static void sync_warp() { state->warps[own / warp_threads].meet(); }
  static void* shared() { return state->shared.data(); }

  static float swap_lanes(float value, int distance) {
    float* const lanes = &state->lanes[swaps++ % 2 * threads()];
    lanes[own] = value;
    sync_warp();
    return lanes[own ^ distance];
  }

  static inline thread_local BlockState* state;
  static inline thread_local int block, own, swaps;
};

void run_blocks(const Launch& launch, const std::function<void()>& body) {
  BlockState state(launch);
  std::vector<std::jthread> threads;
  threads.reserve(launch.threads);
  for (int thread = 0; thread < launch.threads; ++thread) {
    threads.emplace_back([&, thread] {
      Block::state = &state;
      Block::own = thread;
      for (Block::block = launch.blocks; Block::block-- > 0;) {
        if (thread == 0) std::ranges::fill(state.shared, std::byte{0xff});
        Block::sync();
        body();
        Block::sync();
      }
    });
  }
}

}  // namespace

int SimulatedLauncher::prepare(const Launch& launch) {
  // Adding up the parts of a long row would take seconds.
  const auto* const powers = std::get_if<crossfft::cuda::PartialPowers>(&launch.kernel);
  const int resident_blocks = powers != nullptr && powers->segments.rows.log2_threads > 3 ? 1 : 4;
  return shared_bytes > 0 && launch.shared_bytes <= shared_bytes ? resident_blocks : 0;
}

void SimulatedLauncher::start(const Launch& launch, const std::byte* in, std::byte* out,
                              crossfft::core::QueueId queue) {
  ++launches;
  queues_.push(queue, [=] {
    with_body(launch, [&]<class Body>(Body /*body*/, const auto& kernel) {
      run_blocks(launch, [&] { Body::template run<Block>(kernel, in, out); });
    });
  });
}

}  // namespace testing
