// Whole programs that make one plan and run it, start-up included, against MKL. Each is a process
// of its own, timed from when its arrays are ready until it has ended.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "bench/peers/mkl.hpp"
#include "bench/support/fixture.hpp"
#include "bench/support/grid.hpp"

namespace {

using namespace bench;
using Planner = std::function<Contender(Fixture&)>;

struct Timing {
  double planning = 0, whole = 0;
  cf::Backend backend = cf::Backend::cpu;

  std::string text(double seconds) const { return time_text(seconds) + ", " + to_string(backend); }
};

Timing time_program(const Job& job, int runs, const Planner& plan) {
  struct Shared {
    cf::core::Stopwatch clock;
    double checking;
    Timing timing;
  };
  static auto* const shared = static_cast<Shared*>(
      mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  const pid_t child = fork();
  if (child == 0) {
    Fixture fixture(std::max(job.bytes(true), job.bytes(false)), 16);
    fixture.prepare(job);
    shared->clock = {};
    const Contender contender = plan(fixture);
    shared->timing = {shared->clock.seconds(), 0, contender.decision.backend};
    for (int run = 0; run < runs; ++run) contender.run();
    const cf::core::Stopwatch checking;
    fixture.check(job, contender.run);
    shared->checking = checking.seconds();
    _exit(0);
  }
  int status = -1;
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error("the program for " + job.name() + " failed");
  }
  shared->timing.whole = shared->clock.seconds() - shared->checking;
  return shared->timing;
}

Planner with(const Job& job, const cf::Options& options) {
  return [=](Fixture& fixture) { return fixture.crossfft(job, options); };
}

void race_programs(const std::vector<Job>& jobs, const std::vector<int>& counts, const Mkl& mkl) {
  print_heading("Whole programs", {"Transform", "Runs", "MKL", "crossfft", "With expected_runs"});
  for (const Job& job : jobs) {
    const Planner peer = [&](Fixture& fixture) {
      return Contender{
          mkl.plan(job, cf::cpu_count(), fixture.in(job.memory), fixture.out(job.memory))};
    };
    for (const int runs : counts) {
      const double theirs = time_program(job, runs, peer).whole;
      const Timing usual = time_program(job, runs, with(job, {}));
      // Saying how often can only keep work off the GPU, and only a short program's.
      const bool may_differ = usual.backend != cf::Backend::cpu && usual.whole < 10;
      const Timing told =
          may_differ ? time_program(job, runs, with(job, {.expected_runs = runs})) : usual;
      print_row({job.name(), std::to_string(runs), time_text(theirs), usual.text(usual.whole),
                 may_differ ? told.text(told.whole) : ""});
    }
  }
}

/// What the cost check adds to a process's first plan. One thread makes the GPU the better choice.
void time_checks() {
  print_heading("The first plan and its first run, the quickest of three",
                {"Transform", "Threads", "automatic", "That backend by policy"});
  const auto quickest = [](const Job& job, const cf::Options& options) {
    const auto once = [&] {
      return time_program(job, 0, [&](Fixture& fixture) {
        Contender contender = fixture.crossfft(job, options);
        contender.run();
        return contender;
      });
    };
    return std::ranges::min({once(), once(), once()}, {}, &Timing::planning);
  };
  for (const auto& [job, threads] :
       {std::pair(job_named("c2c f32 1024"), cf::cpu_count()),
        std::pair(job_named("r2c f32 1024, batch 1024"), cf::cpu_count()),
        std::pair(job_named("c2c f32 1048576"), 1)}) {
    const Timing checked = quickest(job, {.threads = threads});
    const cf::Policy same =
        checked.backend == cf::Backend::cpu ? cf::Policy::cpu() : cf::Policy::gpu();
    const Timing told = quickest(job, {.policy = same, .threads = threads});
    print_row({job.name(), std::to_string(threads), checked.text(checked.planning),
               told.text(told.planning)});
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::string mkl;
  std::vector<int> counts{1, 100, 10000};
  std::vector<std::string> names{"c2c f32 1024", "r2c f32 1024, batch 1024",
                                 "c2c f32 8192, batch 2048", "c2c f32 1024x1024, batch 8"};
  CLI::App app("Times whole programs against MKL or, without it, what the cost check adds");
  app.add_option("problems", names, "By default the four of crossfft bench");
  app.add_option("--mkl", mkl, "A library that exports MKL: libmkl_rt.so or libtorch_cpu.so");
  app.add_option("--runs", counts, "How often each program runs its plan");
  CLI11_PARSE(app, argc, argv);
  std::vector<Job> jobs(names.size());
  std::ranges::transform(names, jobs.begin(), job_named);
  mkl.empty() ? time_checks() : race_programs(jobs, counts, Mkl(mkl));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
