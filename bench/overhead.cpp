// The shared library beside hand-written FFTW and cuFFT calls.
// Usage: bench-overhead [cpu] [resident] [pageable] [pinned] [layouts]; by default, all.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "bench/peers/peers.hpp"
#include "bench/support/fixture.hpp"

namespace {

using namespace bench;
using cf::Memory;
using enum Type;
using enum Precision;
using c64 = std::complex<float>;

constexpr cf::core::RaceRules rules{.seconds = 0.25, .least_rounds = 5, .most_rounds = 101};

void compare_cpu(Fixture& fixture) {
  print_heading("CPU route against the same plan in FFTW",
                {"Transform", "Threads", "FFTW", "crossfft", "Ratio"});
  for (const Job& job : std::vector<Job>{{{64}},
                                         {{1024}},
                                         {{1024}, 1, real_forward},
                                         {{1024}, 1, inverse},
                                         {{1024}, 1, real_inverse},
                                         {{4096}, 1, forward, f64},
                                         {{1009}},
                                         {{65536}},
                                         {{1 << 20}},
                                         {{1024}, 1024, real_forward},
                                         {{8192}, 2048},
                                         {{1024, 1024}, 8}}) {
    fixture.prepare(job);
    const Contender ours = fixture.crossfft(job, {.policy = cf::Policy::cpu()});
    const int threads = ours.decision.threads;
    const auto times = fixture.race(
        job, {raw_fftw(job, threads, 0, fixture.in(job.memory), fixture.out(job.memory)), ours.run},
        rules);
    print_row({job.name(), std::to_string(threads), time_text(times[0]), time_text(times[1]),
               ratio_text(times[1] / times[0])});
  }
}

void compare_resident(Fixture& fixture) {
  print_heading("Data on the GPU against cuFFT", {"Transform", "cuFFT", "crossfft", "Ratio"});
  for (Job job : std::vector<Job>{{{1024}},
                                  {{1024}, 1, real_inverse},
                                  {{65536}},
                                  {{100003}},
                                  {{1 << 24}},
                                  {{1024}, 1024, real_forward},
                                  {{8192}, 2048},
                                  {{8192}, 2048, inverse},
                                  {{8192}, 2048, real_inverse},
                                  {{1024, 1024}, 8},
                                  {{1024, 1024}, 8, inverse},
                                  {{256, 256, 256}, 1, forward, f64},
                                  {{256, 256, 256}, 1, real_inverse},
                                  {{2187}, 4096, real_forward},
                                  {{1009}, 4096, real_forward}}) {
    job.memory = Memory::device;
    fixture.prepare(job);
    const auto times =
        fixture.race(job,
                     {raw_cufft(job, fixture.in(job.memory), fixture.out(job.memory)),
                      fixture.crossfft(job, {}).run},
                     rules);
    print_row(
        {job.name(), time_text(times[0]), time_text(times[1]), ratio_text(times[1] / times[0])});
  }
}

void compare_transfers(Fixture& fixture, Memory memory) {
  print_heading(std::string(memory == Memory::host ? "Pageable" : "Pinned") +
                    " data against cudaMemcpy, cuFFT, cudaMemcpy",
                {"Transform", "MiB", "Copying", "crossfft", "Times faster"});
  std::vector<double> gains;
  for (Job job : std::vector<Job>{{{1024, 1024}, 8},
                                  {{8192}, 2048},
                                  {{4096}, 8192, real_forward},
                                  {{1000}, 16000, forward, f64},
                                  {{1024}, 65536},
                                  {{1 << 24}},
                                  {{256, 256, 256}}}) {
    if (memory == Memory::pinned && job.batch == 1) continue;
    job.memory = memory;
    fixture.prepare(job);
    const auto times = fixture.race(job,
                                    {copying_cufft(job, fixture.in(memory), fixture.out(memory)),
                                     fixture.crossfft(job, {.policy = cf::Policy::gpu()}).run},
                                    rules);
    gains.push_back(times[0] / times[1]);
    print_row({job.name(), std::to_string(job.bytes(true) / MiB), time_text(times[0]),
               time_text(times[1]), ratio_text(gains.back())});
  }
  print_row({"geometric mean", "", "", "", ratio_text(geometric_mean(gains))});
}

template <class In, class Out>
Runner on_gpu(Fixture& fixture, const cf::Transform& transform, Memory memory = Memory::device) {
  const auto plan = std::make_shared<cf::Plan<In, Out>>(
      transform, cf::Options{.policy = cf::Policy::gpu(), .memory = memory});
  const cf::View in(static_cast<const In*>(fixture.in(memory)), plan->input_size(), memory);
  const cf::View out(static_cast<Out*>(fixture.out(memory)), plan->output_size(), memory);
  return [=] { plan->execute(in, out); };
}

/// The tests check these layouts' results; here they are only timed.
void compare_layouts(Fixture& fixture) {
  print_heading("2^24 elements on the GPU, against the packed transform",
                {"Transform", "Packed", "This", "Ratio"});
  fixture.prepare(Job{{1024}, 65536}.in(Memory::device));
  fixture.prepare(Job{{1024}, 16384}.in(Memory::pinned));
  const auto row = [](const std::string& name, const Runner& plain, const Runner& other) {
    const auto times = cf::core::race(std::vector{plain, other}, rules);
    print_row({name, time_text(times[0]), time_text(times[1]), ratio_text(times[1] / times[0])});
  };
  const auto rows = [](Index n, cf::Kind kind = cf::Kind::none) {
    return cf::Transform{.shape = {(1 << 24) / n, n}, .axes = {1}, .kind = kind};
  };
  for (const Index n : {256, 4096, 65536, 1 << 20}) {
    row(std::to_string((1 << 24) / n) + " interleaved channels of " + std::to_string(n),
        on_gpu<c64, c64>(fixture, rows(n)),
        on_gpu<c64, c64>(fixture, {.shape = {n, (1 << 24) / n}, .axes = {0}}));
  }
  row("4096 interleaved real channels of 4096", on_gpu<float, c64>(fixture, rows(4096)),
      on_gpu<float, c64>(fixture, {.shape = {4096, 4096}, .axes = {0}}));
  row("middle axis of 64x1024x256", on_gpu<c64, c64>(fixture, rows(1024)),
      on_gpu<c64, c64>(fixture, {.shape = {64, 1024, 256}, .axes = {1}}));
  row("two batch axes with gaps, 128x128x1024", on_gpu<c64, c64>(fixture, rows(1024)),
      on_gpu<c64, c64>(fixture,
                       {.shape = {128, 128, 1024}, .axes = {2}, .in_strides = {140001, 1031, 1}}));
  row("4096x4096, column-major in", on_gpu<c64, c64>(fixture, {.shape = {4096, 4096}}),
      on_gpu<c64, c64>(fixture, {.shape = {4096, 4096}, .in_strides = {1, 4096}}));
  for (const Index n : {64, 1024, 4096, 65536}) {
    row("DCT-II of " + std::to_string(n) + ", against the real FFT",
        on_gpu<float, c64>(fixture, rows(n)),
        on_gpu<float, float>(fixture, rows(n, cf::Kind::dct2)));
  }
  for (const Memory memory : {Memory::host, Memory::pinned}) {
    row(std::string("int16 against float, from ") + to_string(memory) + " memory",
        on_gpu<float, c64>(fixture, rows(4096), memory),
        on_gpu<std::int16_t, c64>(fixture, rows(4096), memory));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const auto wanted = [&](std::string_view part) {
    return argc == 1 || std::find(argv, argv + argc, part) != argv + argc;
  };
  setenv("CROSSFFT_PROFILE", "/nonexistent",
         1);  // its wisdom would give us better plans than FFTW's
  Fixture fixture(520 * MiB);
  if (wanted("cpu")) compare_cpu(fixture);
  if (cf::gpu_count() == 0) return 0;
  if (wanted("resident")) compare_resident(fixture);
  if (wanted("pageable")) compare_transfers(fixture, Memory::host);
  if (wanted("pinned")) compare_transfers(fixture, Memory::pinned);
  if (wanted("layouts")) compare_layouts(fixture);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
