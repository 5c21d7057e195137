// The CPU alone or the default policy, with default options, against MKL and measured FFTW.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <thread>

#include "bench/peers/mkl.hpp"
#include "bench/support/fixture.hpp"
#include "bench/support/grid.hpp"

namespace {

using namespace bench;

struct Settings {
  int threads = 1;
  std::string mkl;
  double fftw_seconds = 0;
  Index offset = 0;
  int random = 0;
  std::uint64_t seed = 1;
  int rounds = 5;
  bool is_automatic = false;
  Index least_elements = 0;
  std::vector<std::string> jobs;
};

struct Entrant {
  std::string library;
  Runner run;
};

/// Each library's median seconds, at its best thread count.
std::map<std::string, double> race(Fixture& fixture, const Job& job,
                                   const std::vector<Entrant>& entrants, const Settings& settings) {
  std::vector<std::vector<double>> samples(entrants.size());
  for (int round = 0; round < settings.rounds; ++round) {
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      // OpenMP's threads spin for a while, and would take cores from the next entrant.
      const bool follows_other = i == 0 || entrants[i].library != entrants[i - 1].library;
      if (settings.threads > 1 && follows_other) {
        std::this_thread::sleep_for(std::chrono::milliseconds(25));
      }
      if (round == 0) fixture.check(job, entrants[i].run);
      const cf::core::RaceRules turn{.seconds = settings.threads > 1 ? 0.03 : 0.01,
                                     .least_rounds = 1,
                                     .most_rounds = 99,
                                     .sample_seconds = 1e-3};
      samples[i].push_back(cf::core::race(std::span(&entrants[i].run, 1), turn).front());
    }
  }
  std::map<std::string, double> best;
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    std::ranges::sort(samples[i]);
    const double median = samples[i][samples[i].size() / 2];
    double& least = best.emplace(entrants[i].library, median).first->second;
    least = std::min(least, median);
  }
  return best;
}

void run(const Settings& settings) {
  std::vector<Job> jobs =
      settings.random > 0 ? random_grid(settings.seed, settings.random) : cpu_jobs();
  if (!settings.jobs.empty()) jobs.clear();
  for (const std::string& name : settings.jobs) jobs.push_back(job_named(name));
  std::erase_if(jobs,
                [&](const Job& job) { return job.points() * job.batch < settings.least_elements; });
  Index bytes = 0;
  for (Job& job : jobs) {
    job.memory = cf::Memory::host;
    bytes = std::max({bytes, job.bytes(true), job.bytes(false)});
  }
  Fixture fixture(bytes, settings.offset);
  const void* const in = fixture.in(cf::Memory::host);
  void* const out = fixture.out(cf::Memory::host);
  const auto mkl = settings.mkl.empty() ? std::nullopt : std::optional(Mkl(settings.mkl));

  print_heading(
      cf::system_info().cpu_library + "; at most " + std::to_string(settings.threads) + " threads",
      {"Problem", "Route", "Threads", "Planning", "crossfft", "MKL", "FFTW", "Against the better"});
  std::map<std::string, std::vector<double>> ratios;
  for (const Job& job : jobs) {
    fixture.prepare(job);
    const cf::core::Stopwatch clock;
    const Contender ours = fixture.crossfft(
        job, {.policy = settings.is_automatic ? cf::Policy::automatic() : cf::Policy::cpu(),
              .threads = settings.threads});
    const double planning = clock.seconds();
    std::vector<Entrant> entrants{{"crossfft", ours.run}};
    for (int threads = settings.threads; threads >= 1;
         threads /= threads == settings.threads ? 2 : 3) {
      if (mkl) entrants.push_back({"MKL", mkl->plan(job, threads, in, out)});
      if (settings.fftw_seconds > 0) {
        entrants.push_back({"FFTW", raw_fftw(job, threads, settings.fftw_seconds, in, out)});
      }
      if (job.bytes(true) >= 16 * MiB && threads < settings.threads) break;  // fewer cannot win
    }
    auto seconds = race(fixture, job, entrants, settings);
    std::vector<std::string> cells{job.name(), ours.decision.route,
                                   std::to_string(ours.decision.threads), time_text(planning),
                                   time_text(seconds["crossfft"])};
    double worst = 0;
    for (const std::string peer : {"MKL", "FFTW"}) {
      cells.push_back(seconds.contains(peer) ? time_text(seconds[peer]) : "");
      if (!seconds.contains(peer)) continue;
      worst = std::max(worst, ratios[peer].emplace_back(seconds["crossfft"] / seconds[peer]));
    }
    cells.push_back(ratio_text(ratios["the better"].emplace_back(worst)));
    print_row(cells);
  }
  print_heading("crossfft's time", {"Against", "Geometric mean", "At worst"});
  for (const auto& [peer, all] : ratios) {
    print_row({peer, ratio_text(geometric_mean(all)), ratio_text(std::ranges::max(all))});
  }
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  CLI::App app("Times crossfft on the CPU against MKL and FFTW");
  app.add_option("problems", settings.jobs,
                 "Such as 'r2c f32 64x64, batch 8'; by default the grid");
  app.add_option("--random", settings.random, "That many random problems, instead of the grid");
  app.add_option("--seed", settings.seed, "Of the random problems");
  app.add_option("--threads", settings.threads, "The most that any library may use")
      ->check(CLI::PositiveNumber);
  app.add_flag("--automatic", settings.is_automatic, "The default policy, which may use the GPU");
  app.add_option("--least", settings.least_elements, "Leave out problems of fewer elements");
  app.add_option("--mkl", settings.mkl,
                 "A library that exports MKL: libmkl_rt.so or libtorch_cpu.so");
  app.add_option("--fftw", settings.fftw_seconds, "Seconds for which FFTW may measure each plan");
  app.add_option("--offset", settings.offset,
                 "Bytes by which the arrays miss a page's start; malloc's do by 16");
  app.add_option("--rounds", settings.rounds, "Turns that each library gets")
      ->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);
  run(settings);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
