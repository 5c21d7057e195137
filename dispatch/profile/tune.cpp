#include "dispatch/profile/tune.hpp"

#include <algorithm>
#include <cmath>

#include "core/system/failure.hpp"
#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/build.hpp"
#include "dispatch/cost/parameters.hpp"
#include "dispatch/profile/families.hpp"
#include "dispatch/profile/route_timer.hpp"
#include "dispatch/profile/stored_profile.hpp"

namespace crossfft {
namespace dispatch {
namespace {

using core::Dims;
using core::KiB;
using core::MiB;
using core::Scalar;
using core::Type;

constexpr std::array types{Type::c2c, Type::r2c, Type::c2r};
constexpr std::array precisions{Scalar::f32, Scalar::f64};

// A series ends with the first run this long, which bounds tuning on a slow machine.
constexpr double longest_single_seconds = 0.008;
constexpr double longest_batch_seconds = 0.02;

class Tuner {
 public:
  Tuner(const Progress& progress, const TuningLimits& limits)
      : progress_(progress),
        limits_(limits),
        settings_{.policy = resolve(&cpu_policy_), .workspace = nullptr},
        timer_(settings_) {
    profile_.cpu = core::cpu_name();
    profile_.cores = core::usable_cores();
    for (const core::CpuEngine* engine : backends().engines) {
      on_one_core_.push_back({{.engine = engine->name()}, {}});
      for (const int threads : thread_ladder(profile_.cores)) {
        on_cpu_.push_back({{.threads = threads, .engine = engine->name()}, {}});
      }
    }
  }

  Profile run() {
    start_gpu();
    gather_wisdom();
    time_singles();
    time_batches();
    report(1, "done");
    return std::move(profile_);
  }

 private:
  using Entries = std::vector<RouteTimer::Entry>;

  void report(double done, const std::string& doing) const {
    if (progress_) progress_(done, doing);
  }

  void start_gpu() {
    report(0, "looking for a GPU");
    const bool was_started = platform().started();
    const core::Stopwatch clock;
    if (platform().device_count() == 0) return;
    build(problem_of({1, 1024}, Type::c2c, Scalar::f32), settings_, {}, {RouteKind::staged_whole});
    profile_.gpu_start_seconds = was_started ? gpu_figures().start_seconds : clock.seconds();
    profile_.gpu = platform().info(0).name;
  }

  /// Powers of two, shortest first, for as long as there is time.
  void gather_wisdom() {
    Settings measuring = settings_;
    measuring.effort = Effort::measure;
    const core::Stopwatch clock;
    for (Index n = 16; n <= 16 * KiB; n *= 2) {
      for (const Scalar precision : precisions) {
        for (const Problem& problem :
             {problem_of({1, n}, Type::c2c, precision),
              problem_of({1, n}, Type::c2c, precision, Direction::inverse),
              problem_of({1, n}, Type::r2c, precision), problem_of({1, n}, Type::c2r, precision)}) {
          const double spent = clock.seconds() / limits_.wisdom_seconds;
          if (spent >= 1) continue;
          report(0.02 + 0.38 * spent, "finding the CPU's best plans");
          for (const auto& entry : on_one_core_) build(problem, measuring, {}, entry.choice);
        }
      }
    }
    for (core::CpuEngine* engine : backends().engines) {
      std::ranges::move(engine->wisdom(), std::back_inserter(profile_.wisdom));
    }
  }

  /// Adds a series for each entry, over as many of the shapes as are quick and fit in memory.
  void time_series(Series::Key key, const Shapes& shapes, Entries entries, double longest_seconds) {
    std::vector<std::size_t> places;
    for (const auto& [choice, sites] : entries) {
      places.push_back(profile_.series.size());
      profile_.series.push_back({{key.family, key.type, key.precision, choice.kind, choice.threads,
                                  choice.chunk_bytes, std::string(choice.engine)},
                                 {},
                                 {}});
    }
    for (const Dims& shape : shapes) {
      const Problem problem = problem_of(shape, key.type, key.precision);
      const Index bytes = problem.batch() * problem.item_bytes();
      const bool is_first = &shape == shapes.data();
      if (entries.empty() || (!is_first && bytes > limits_.most_bytes)) return;
      std::vector<double> seconds;
      try {
        seconds = timer_.time(problem, entries,
                              {.seconds = limits_.race_seconds,
                               .least_rounds = 3,
                               .most_rounds = 9,
                               .sample_seconds = limits_.race_seconds / 160});
      } catch (const Error& error) {
        if (is_first || error.code() != Errc::out_of_memory) throw;
        return;
      }
      for (std::size_t i = entries.size(); i-- > 0;) {
        Series& series = profile_.series[places[i]];
        if (std::isfinite(seconds[i])) {
          series.bytes.push_back(bytes);
          series.seconds.push_back(seconds[i]);
        } else if (is_first) {
          core::fail(Errc::backend_failure, "tuning cannot run the route ",
                     name_of(series.key.route), "; is the GPU full?");
        }
        if (seconds[i] <= longest_seconds) continue;
        entries.erase(entries.begin() + static_cast<Index>(i));
        places.erase(places.begin() + static_cast<Index>(i));
      }
    }
  }

  void time_singles() {
    for (std::size_t i = 0; i < single_families; ++i) {
      const auto family = static_cast<Family>(i);
      report(0.4 + 0.35 * static_cast<double>(i) / single_families,
             "timing single transforms on the CPU");
      for (const Type type : types) {
        time_series({family, type, Scalar::f32}, singles_of(family), on_cpu_,
                    longest_single_seconds);
        time_series({family, type, Scalar::f64}, singles_of(family), on_one_core_,
                    longest_single_seconds);
      }
    }
  }

  /// Routes that compete are timed in one race, so that they meet the same noise.
  void time_batches() {
    const bool has_gpu = !profile_.gpu.empty();
    const Sites pinned{{Memory::pinned}, {Memory::pinned}};
    const RouteTimer::Entry mapped{{RouteKind::mapped}, pinned};
    Entries on_gpu{mapped};
    for (const Index chunk : pipelined_chunks) {
      on_gpu.push_back({{RouteKind::pipelined, 1, chunk}, pinned});
    }
    for (const Index chunk : staged_chunks) {
      for (const int threads : thread_ladder(profile_.cores)) {
        on_gpu.push_back({{RouteKind::staged, threads, chunk}, {}});
      }
    }
    Entries all = on_cpu_;
    if (has_gpu) {
      all.insert(all.end(), on_gpu.begin(), on_gpu.end());
      for (const int threads : thread_ladder(profile_.cores)) {
        all.push_back({{RouteKind::staged_whole, threads}, {}});
      }
    }
    report(0.75, "timing batches");
    time_series({Family::rows}, batches_of(row_length, 2 * KiB, 512 * MiB), all,
                longest_batch_seconds);
    time_series({Family::short_rows}, batches_of(short_row_length, 2 * KiB, 512 * MiB), on_cpu_,
                longest_batch_seconds);
    time_series({Family::prime_rows}, {{Index{128} * profile_.cores, prime_row_length}}, on_cpu_,
                longest_batch_seconds);
    if (!has_gpu) return;

    report(0.9, "timing the GPU");
    time_series({Family::power}, batches_of(0, 2 * KiB, 128 * MiB), on_gpu, longest_batch_seconds);
    time_series({Family::short_rows}, batches_of(short_row_length, 2 * KiB, 2 * MiB), {mapped},
                longest_batch_seconds);
    const RouteTimer::Entry resident{{RouteKind::resident}, {{Memory::device}, {Memory::device}}};
    for (const Scalar precision : precisions) {
      time_series({Family::rows, Type::c2c, precision}, batches_of(row_length, 8 * KiB, 128 * MiB),
                  {resident}, longest_batch_seconds);
      time_series({Family::prime_rows, Type::c2c, precision},
                  batches_of(prime_row_length, 8 * KiB, 128 * MiB), {resident},
                  longest_batch_seconds);
    }
  }

  const Progress& progress_;
  TuningLimits limits_;
  Policy cpu_policy_ = Policy::cpu();
  Settings settings_;
  RouteTimer timer_;
  Entries on_cpu_, on_one_core_;
  Profile profile_;
};

}  // namespace

Profile measure_machine(const Progress& progress, const TuningLimits& limits) {
  return Tuner(progress, limits).run();
}

}  // namespace dispatch

std::string tune(const Progress& progress, const std::string& path) {
  std::string place = path.empty() ? dispatch::profile_path() : path;
  if (place.empty()) {
    core::refuse("there is no place for the profile; set CROSSFFT_PROFILE, XDG_CACHE_HOME or HOME");
  }
  dispatch::check_writable(place);
  write_profile(dispatch::measure_machine(progress, {}), place);
  return place;
}

}  // namespace crossfft
