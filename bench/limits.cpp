// The routes against the limits of the machine, and the cost of deciding. Run `crossfft tune`
// first.
#include <algorithm>
#include <cstdio>

#include "bench/peers/peers.hpp"
#include "bench/support/fixture.hpp"
#include "core/problem/validate.hpp"
#include "dispatch/decide.hpp"
#include "dispatch/profile/stored_profile.hpp"

namespace {

using namespace bench;
using cf::Memory;
using cf::Policy;
using enum Type;
using enum Precision;

constexpr cf::core::RaceRules rules{.seconds = 0.5, .least_rounds = 5, .most_rounds = 101};

void compare_with_link(Fixture& fixture) {
  print_heading("Pinned batches", {"Transform", "MiB", "Link, GB/s each way", "GPU", "Of the link",
                                   "CPU", "automatic", "Its route", "Times faster"});
  std::vector<double> parts;
  std::vector<double> gains;
  for (Job job : std::vector<Job>{{{512}, 1 << 17},
                                  {{8192}, 4096},
                                  {{2048}, 16384, real_forward, f64},
                                  {{4000}, 20000, real_inverse},
                                  {{65536}, 1024, inverse},
                                  {{512, 512}, 128},
                                  {{1 << 20}, 32}}) {
    job.memory = Memory::pinned;
    fixture.prepare(job);
    const Index bytes = std::max(job.bytes(true), job.bytes(false));
    const Contender automatic = fixture.crossfft(job, {});
    std::vector<Runner> runners{fixture.crossfft(job, {.policy = Policy::gpu()}).run,
                                fixture.crossfft(job, {.policy = Policy::cpu()}).run,
                                automatic.run};
    for (const Runner& run : runners) fixture.check(job, run);
    runners.push_back(both_ways(bytes, fixture.in(job.memory), fixture.out(job.memory)));
    const auto times = race(runners, rules);
    parts.push_back(times[3] / times[0]);
    const bool is_close = times[1] <= 4 * times[0];
    if (is_close) gains.push_back(std::min(times[0], times[1]) / times[2]);
    print_row({job.name(), std::to_string(bytes / MiB),
               ratio_text(static_cast<double>(bytes) / times[3] / 1e9), time_text(times[0]),
               ratio_text(parts.back()), time_text(times[1]), time_text(times[2]),
               automatic.decision.route, is_close ? ratio_text(gains.back()) : ""});
  }
  print_row({"geometric mean", "", "", "", ratio_text(geometric_mean(parts)), "", "", "",
             ratio_text(geometric_mean(gains))});
}

void compare_out_of_core(Fixture& fixture) {
  print_heading(
      "Pinned, four times device_memory_limit",
      {"Transform", "FFTW, all cores", "FFTW, measured", "crossfft", "Route", "Times faster"});
  for (Job job : std::vector<Job>{{{256, 512, 512}}, {{400, 400, 400}}, {{1 << 26}}}) {
    job.memory = Memory::pinned;
    fixture.prepare(job);
    const Contender ours = fixture.crossfft(job, {.device_memory_limit = job.bytes(true) / 4});
    const auto fftw = [&](bool measured) {
      return raw_fftw(job, cf::system_info().cores, measured ? 1 : 0, fixture.in(job.memory),
                      fixture.out(job.memory));
    };
    const auto times =
        fixture.race(job, {fftw(false), fftw(job.lengths.size() > 1), ours.run}, {.seconds = 0.5});
    print_row({job.name(), time_text(times[0]), job.lengths.size() > 1 ? time_text(times[1]) : "",
               time_text(times[2]), ours.decision.route,
               ratio_text(std::min(times[0], times[1]) / times[2])});
  }
}

void time_deciding() {
  using namespace cf::dispatch;
  using c64 = std::complex<float>;
  print_heading("Deciding", {"Shape", "Memory", "The cost model", "With the reason", "cf::decide"});
  const auto stored = stored_profile();
  if (!stored->model) throw std::runtime_error("there is no profile; run crossfft tune");
  const Hardware machine{
      .cores = cf::system_info().cores, .gpus = 1, .profile = stored, .model = stored->model};
  const CostModel& model = *stored->model;
  const Settings settings{.policy = resolve(nullptr), .workspace = nullptr};
  for (const cf::Extents& shape :
       {cf::Extents{1, 1024}, cf::Extents{1, 1000003}, cf::Extents{2048, 8192}}) {
    for (const Memory memory : {Memory::host, Memory::pinned}) {
      const cf::Transform transform{.shape = shape, .axes = {1}};
      const Computation work = cf::core::validate(cf::detail::element_of<c64>,
                                                  cf::detail::element_of<c64>, transform, false)
                                   .work;
      const auto times =
          race(std::vector<Runner>{
                   [&] { model.estimate(work, memory, machine.cores); },
                   [&] {
                     decide(work, settings, {{memory}, {memory}}, machine, Purpose::explain);
                   },
                   [&] { cf::decide<c64>(transform, {.memory = memory}); }},
               rules);
      print_row({std::to_string(shape[0]) + "x" + std::to_string(shape[1]), to_string(memory),
                 time_text(times[0]), time_text(times[1]), time_text(times[2])});
    }
  }

  print_heading("1024 complex floats", {"Held plan", "cf::fft", "Ratio"});
  const std::vector<c64> in(1024, 1);
  std::vector<c64> out(1024);
  const cf::Plan<c64> plan({.shape = {1024}});
  const auto times =
      race(std::vector<Runner>{[&] { plan.execute(in, out); }, [&] { cf::fft(in); }}, rules);
  print_row({time_text(times[0]), time_text(times[1]), ratio_text(times[1] / times[0])});
}

}  // namespace

int main() try {
  time_deciding();
  if (cf::gpu_count() == 0) return 0;
  Fixture fixture(520 * MiB);
  compare_with_link(fixture);
  compare_out_of_core(fixture);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
