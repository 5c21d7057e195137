#include "cli/commands/crossover.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <limits>
#include <random>

namespace cli {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds least_sample{200e-6};
constexpr Seconds time_for_each{0.15};
constexpr int least_rounds = 3;

struct Timed {
  std::size_t way;
  std::function<void()> run;
  std::int64_t repeats = 1;
  std::vector<double> samples{};

  void sample() {
    const auto start = Clock::now();
    for (std::int64_t i = 0; i < repeats; ++i) run();
    const Seconds each = (Clock::now() - start) / static_cast<double>(repeats);
    samples.push_back(each.count());
    repeats = std::clamp<std::int64_t>(static_cast<std::int64_t>(least_sample / each), 1, 1 << 16);
  }
};

template <class T>
bool agree(const std::vector<T>& found, const std::vector<T>& expected) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    error += std::norm(found[i] - expected[i]);
    size += std::norm(expected[i]);
  }
  return error <= 1e-9 * size;
}

/// Each way that can run, after checking its result against the CPU's.
template <class In, class Out>
std::vector<Timed> prepare_ways(const cf::Transform& transform) {
  struct Work {
    cf::Plan<In, Out> plan;
    cf::Buffer<In> in;
    cf::Buffer<Out> out;
  };
  std::vector<Timed> timed;
  std::vector<In> noise;
  std::vector<Out> expected;
  std::minstd_rand random;
  for (std::size_t i = 0; i < (cf::gpu_count() > 0 ? ways.size() : 1); ++i) {
    try {
      const cf::Memory memory = ways[i].memory;
      const auto work = std::make_shared<Work>();
      work->plan = cf::Plan<In, Out>(
          transform, {.policy = i == 0 ? cf::Policy::cpu() : cf::Policy::gpu(), .memory = memory});
      work->in = cf::Buffer<In>(work->plan.input_size(), memory);
      work->out = cf::Buffer<Out>(work->plan.output_size(), memory);
      while (noise.size() < work->in.size()) {
        noise.emplace_back(std::uniform_real_distribution(-1.0F, 1.0F)(random));
      }
      std::vector<Out> found(work->out.size(), Out(std::numeric_limits<float>::quiet_NaN()));
      cf::copy(noise, work->in);
      cf::copy(found, work->out);
      work->plan.execute(work->in, work->out);
      cf::copy(work->out, found);
      if (i == 0) expected = found;
      if (!agree(found, expected)) {
        throw std::runtime_error(std::string("a wrong result from: ") + ways[i].title);
      }
      timed.push_back({i, [work] { work->plan.execute(work->in, work->out); }});
    } catch (const cf::Error& error) {
      if (i == 0 || error.code() != cf::Errc::out_of_memory) throw;
    }
  }
  return timed;
}

}  // namespace

Crossover measure_crossover(const TransformSpec& spec, const cf::Policy& policy) {
  Crossover crossover{spec};
  std::vector<Timed> timed = spec.with_types([&]<class In, class Out>(In /*in*/, Out /*out*/) {
    crossover.for_host = cf::decide<In, Out>(spec.transform, {.policy = policy});
    crossover.for_pinned =
        cf::decide<In, Out>(spec.transform, {.policy = policy, .memory = cf::Memory::pinned});
    return prepare_ways<In, Out>(spec.transform);
  });
  const auto end = Clock::now() + time_for_each;
  for (int round = 0; round < least_rounds || Clock::now() < end; ++round) {
    for (Timed& way : timed) way.sample();
  }
  for (Timed& way : timed) {
    std::sort(way.samples.begin(), way.samples.end());
    crossover.seconds[way.way] = way.samples[way.samples.size() / 2];
  }
  return crossover;
}

}  // namespace cli
