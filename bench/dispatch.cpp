// Policy::automatic() against every route, thread count and chunk size, and against the peers.
// Usage: bench-dispatch [--all] [SEED COUNT]. With a seed, random problems replace the fixed grid;
// --all also prints each forced route's time.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <string_view>

#include "bench/peers.hpp"
#include "bench/support/fixture.hpp"
#include "bench/support/grid.hpp"
#include "core/system/failure.hpp"
#include "dispatch/policy.hpp"

namespace {

using namespace bench;
using cf::Memory;
using cf::dispatch::Choice;
using cf::dispatch::RouteKind;

constexpr Index KiB = 1024;

/// Leaves out only what is sure to lose by far and would take long to time.
std::vector<int> thread_counts(const Job& job) {
  const int cores = cf::system_info().cores;
  const int least =
      job.bytes(true) >= 32 * MiB ? cores / 2 : (job.bytes(true) >= 4 * MiB ? cores / 4 : 1);
  std::vector<int> counts{cores};
  for (int threads = 1; threads < cores; threads *= 2) {
    if (threads >= least) counts.push_back(threads);
  }
  return counts;
}

std::vector<Choice> every_choice(const Job& job) {
  const Index bytes = std::max(job.bytes(true), job.bytes(false));
  const bool pinned = job.memory == Memory::pinned;
  const int cores = cf::system_info().cores;
  std::vector<Choice> choices;
  for (const int threads : thread_counts(job)) {
    choices.push_back({RouteKind::cpu, threads});
    if (!pinned && bytes <= 8 * MiB) choices.push_back({RouteKind::staged_whole, threads});
  }
  if (pinned) choices.push_back({RouteKind::mapped});
  for (Index chunk = 256 * KiB; chunk <= 64 * MiB; chunk *= 4) {
    if (chunk < bytes / 512 || (chunk > 256 * KiB && chunk > 2 * bytes)) continue;
    if (pinned && (job.batch > 1 || chunk >= bytes / 2)) {
      choices.push_back({RouteKind::pipelined, 1, chunk});
    }
    for (const int threads : thread_counts(job)) {
      if (!pinned && chunk <= 16 * MiB && (bytes < MiB ? threads <= 4 : threads >= 4)) {
        choices.push_back({RouteKind::staged, threads, chunk});
      }
    }
  }
  for (const double share : {0.25, 0.4, 0.55, 0.7, 0.85}) {
    if (job.batch > 1 && bytes >= MiB && (pinned || share == 0.55)) {
      choices.push_back({RouteKind::shared, cores,
                         bytes < 4 * MiB ? 256 * KiB : (bytes < 32 * MiB ? MiB : 4 * MiB), share});
    }
  }
  return choices;
}

std::string name_of(const Choice& choice) {
  return cf::core::text(choice.kind == RouteKind::staged_whole ? "bounced" : name_of(choice.kind),
                        "/", choice.threads, "/", choice.chunk_bytes / KiB, "/", choice.gpu_share);
}

struct Totals {
  std::vector<double> regrets, gains;
};

void run_job(Fixture& fixture, const Job& job, bool prints_all, Totals& totals) {
  fixture.prepare(job);
  const Contender automatic = fixture.crossfft(job, {});
  const std::vector<Choice> choices = every_choice(job);
  std::vector<Runner> runners{automatic.run};
  for (const Choice& choice : choices) {
    runners.push_back(fixture.crossfft(job, {.policy = forced(choice)}).run);
  }
  const auto first_peer = std::ssize(runners);
  if (job.bytes(true) >= 8 * MiB) {
    runners.push_back(copying_cufft(job, fixture.in(job.memory), fixture.out(job.memory)));
    for (const int threads : thread_counts(job)) {
      runners.push_back(raw_fftw(job, threads, 0, fixture.in(job.memory), fixture.out(job.memory)));
    }
  }
  const auto times = fixture.race(
      job, runners, {.seconds = 0.1, .least_rounds = 3, .most_rounds = 5, .give_up_ratio = 2});

  // The least of many noisy times flatters its route, so the leaders race again, and that counts.
  std::vector<std::size_t> finalists(choices.size());
  std::iota(finalists.begin(), finalists.end(), 1);
  std::sort(finalists.begin(), finalists.end(),
            [&](std::size_t a, std::size_t b) { return times[a] < times[b]; });
  finalists.resize(std::min<std::size_t>(finalists.size(), 3));
  std::vector<Runner> leaders{automatic.run};
  for (const std::size_t index : finalists) leaders.push_back(runners[index]);
  const auto peer = std::min_element(times.begin() + first_peer, times.end());
  if (peer != times.end()) leaders.push_back(runners[peer - times.begin()]);
  const auto finals =
      cf::core::race(leaders, {.seconds = 0.1, .least_rounds = 7, .most_rounds = 21});

  const auto best =
      std::min_element(finals.begin() + 1, finals.begin() + 1 + std::ssize(finalists));
  totals.regrets.push_back(finals[0] / std::min(*best, finals[0]));
  if (peer != times.end()) totals.gains.push_back(finals.back() / finals[0]);
  const cf::Decision& chosen = automatic.decision;
  print_row({job.name(), to_string(job.memory),
             cf::core::text(chosen.route, "/", chosen.threads, "/", chosen.chunk_bytes / KiB, "/",
                            ratio_text(chosen.gpu_share)),
             time_text(finals[0]), name_of(choices[finalists[best - finals.begin() - 1] - 1]),
             ratio_text(finals[0] / *best),
             peer != times.end() ? ratio_text(totals.gains.back()) : ""});
  for (std::size_t i = 0; prints_all && i < choices.size(); ++i) {
    std::printf("  %s %.2f%s", name_of(choices[i]).c_str(), times[i + 1] * 1e6,
                i + 1 == choices.size() ? "\n" : "");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool prints_all = std::erase(arguments, "--all") > 0;
  const auto jobs = arguments.empty()
                        ? fixed_grid()
                        : random_grid(std::stoull(arguments.at(0)), std::stoi(arguments.at(1)));
  Fixture fixture(520 * MiB);
  print_heading("Routes are route/threads/chunk KiB/GPU share",
                {"Transform", "Memory", "Chosen", "Time", "Best forced", "Against the best",
                 "Faster than the peers"});
  Totals totals;
  for (const Job& job : jobs) run_job(fixture, job, prints_all, totals);
  std::printf("\n%zu problems: %.2f times the best (geometric mean), %.2f at worst\n", jobs.size(),
              geometric_mean(totals.regrets),
              *std::max_element(totals.regrets.begin(), totals.regrets.end()));
  std::printf("%zu of 8 MiB and more: %.2f times faster than the better peer\n",
              totals.gains.size(), geometric_mean(totals.gains));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
