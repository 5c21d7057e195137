// Policy::automatic() against every route, thread count and chunk size, and against the peers.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "bench/peers/peers.hpp"
#include "bench/support/fixture.hpp"
#include "bench/support/grid.hpp"
#include "core/problem/validate.hpp"
#include "core/system/failure.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/profile/short_measurement.hpp"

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
  if (cf::gpu_count() == 0) {
    std::erase_if(choices, [](const Choice& choice) { return choice.kind != RouteKind::cpu; });
    return choices;
  }
  if (pinned && bytes <= 32 * MiB) choices.push_back({RouteKind::mapped});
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

std::string route_name(const cf::Decision& decision, int threads) {
  const bool is_whole = decision.route == "staged" && decision.chunk_bytes == 0;
  const bool is_usual =
      decision.engine.empty() || decision.engine == cf::dispatch::general_engine().name();
  return cf::core::text(is_whole ? "bounced" : decision.route, "/", threads, "/",
                        decision.chunk_bytes / KiB, "/", ratio_text(decision.gpu_share),
                        is_usual ? "" : "/" + decision.engine);
}

std::string name_of(const Contender& plan) {
  return route_name(plan.decision, plan.decision.threads);
}

/// Equal for plans that differ only in threads that they never use.
std::string identity_of(const Job& job, const Contender& plan) {
  const cf::Decision& decision = plan.decision;
  if (decision.route != "cpu") return name_of(plan);
  const auto problem =
      cf::core::validate(job.element(true), job.element(false), job.transform(), false)
          .work.transforms;
  const auto teams =
      cf::dispatch::engine_named(decision.engine).teams(problem, job.batch, decision.threads);
  return route_name(decision, teams.count * teams.members);
}

struct Settings {
  int random = 0;
  std::uint64_t seed = 1;
  std::string profile, record;
  bool has_peers = false;
};

/// A line for each problem, with every forced route's microseconds, for the tests to replay.
nlohmann::ordered_json record_of(const Job& job, const std::vector<Contender>& plans,
                                 const std::vector<double>& seconds) {
  nlohmann::ordered_json line{{"problem", job.name()}, {"memory", to_string(job.memory)}};
  for (std::size_t i = 0; i < plans.size(); ++i) {
    line["routes"][name_of(plans[i])] = std::round(seconds[i] * 1e8) / 100;
  }
  return line;
}

class Contest {
 public:
  explicit Contest(const Settings& settings) : settings_(settings) {
    profiles_.emplace_back("/no profile");
    if (!settings.profile.empty()) profiles_.push_back(settings.profile);
    regrets_.resize(profiles_.size());
    if (!settings.record.empty()) record_.open(settings.record + "/routes.jsonl", std::ios::app);
  }

  void run(const Job& job) {
    fixture_.prepare(job);
    std::vector<Contender> plans;
    std::vector<Runner> runners;
    for (const Choice& choice : every_choice(job)) {
      runners.push_back(plans.emplace_back(fixture_.crossfft(job, {.policy = forced(choice)})).run);
    }
    if (settings_.has_peers && job.bytes(true) >= 8 * MiB) add_peers(job, runners);
    const auto times = fixture_.race(
        job, runners, {.seconds = 0.08, .least_rounds = 3, .most_rounds = 5, .give_up_ratio = 1.7});
    record_ << record_of(job, plans, times) << std::endl;

    // The least of many noisy times flatters its route, so the leaders race again, and that counts.
    // For the same reason no route enters twice.
    std::vector<std::string> names;
    std::vector<Runner> finalists;
    const auto enter = [&](const Contender& plan) {
      const std::string name = identity_of(job, plan);
      const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
      if (place == names.size()) {
        names.push_back(name);
        finalists.push_back(plan.run);
      }
      return place;
    };
    std::vector<std::size_t> chosen;
    for (const std::string& profile : profiles_) {
      setenv("CROSSFFT_PROFILE", profile.c_str(), 1);
      chosen.push_back(enter(fixture_.crossfft(job, {})));
    }
    std::vector<std::size_t> order(plans.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return times[i]; });
    order.resize(std::min<std::size_t>(order.size(), 3));
    for (const std::size_t index : order) enter(plans[index]);
    const auto peer = std::min_element(times.begin() + std::ssize(plans), times.end());
    if (peer != times.end()) finalists.push_back(runners[peer - times.begin()]);

    const auto finals =
        fixture_.race(job, finalists, {.seconds = 0.12, .least_rounds = 7, .most_rounds = 31});
    const auto best = std::min_element(finals.begin(), finals.begin() + std::ssize(names));
    std::vector<std::string> cells{job.name(), to_string(job.memory), names[best - finals.begin()],
                                   time_text(*best)};
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      cells.push_back(names[chosen[i]]);
      cells.push_back(ratio_text(regrets_[i].emplace_back(finals[chosen[i]] / *best)));
    }
    if (peer != times.end()) gains_.push_back(finals.back() / finals[chosen.back()]);
    print_row(cells);
  }

  void sum_up() const {
    print_heading("automatic's time over the best route's",
                  {"Machine", "Geometric mean", "At worst"});
    for (std::size_t i = 0; i < regrets_.size(); ++i) {
      print_row({i == 0 ? "untuned" : "tuned", ratio_text(geometric_mean(regrets_[i])),
                 ratio_text(std::ranges::max(regrets_[i]))});
    }
    if (!gains_.empty()) {
      std::printf("\n%zu of 8 MiB and more: %.2f times faster than the better peer\n",
                  gains_.size(), geometric_mean(gains_));
    }
    if (settings_.record.empty()) return;
    const auto untuned = cf::dispatch::built_in_model(cf::cpu_count());
    write_profile(cf::dispatch::with_measurement(untuned)->profile(),
                  settings_.record + "/measurement.json");
  }

 private:
  void add_peers(const Job& job, std::vector<Runner>& runners) {
    const void* const in = fixture_.in(job.memory);
    void* const out = fixture_.out(job.memory);
    runners.push_back(copying_cufft(job, in, out));
    for (const int threads : thread_counts(job)) {
      runners.push_back(raw_fftw(job, threads, 0, in, out));
    }
  }

  const Settings& settings_;
  Fixture fixture_{520 * MiB};
  std::vector<std::string> profiles_;
  std::vector<std::vector<double>> regrets_;  // by profile
  std::vector<double> gains_;
  std::ofstream record_;
};

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  CLI::App app("Times the automatic policy against every route");
  app.add_option("--random", settings.random, "That many random problems, instead of the grid");
  app.add_option("--seed", settings.seed, "Of the random problems");
  app.add_option("--profile", settings.profile, "Also time the choices of a machine so tuned")
      ->check(CLI::ExistingFile);
  app.add_flag("--peers", settings.has_peers, "Also race FFTW and cuFFT on large problems");
  app.add_option("--record", settings.record, "A folder for all times, and the short measurement")
      ->check(CLI::ExistingDirectory);
  CLI11_PARSE(app, argc, argv);

  Contest contest(settings);
  print_heading("Routes are route/threads/chunk KiB/GPU share",
                {"Transform", "Memory", "Best", "Time", "Untuned", "Ratio", "Tuned", "Ratio"});
  for (const Job& job :
       settings.random > 0 ? random_grid(settings.seed, settings.random) : fixed_grid()) {
    contest.run(job);
  }
  contest.sum_up();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
