// The FFTW drop-in: what an unchanged program gains on the CPU alone, and with a GPU.
// Usage: bench-drop-in [gpu | PROBLEM...]
#include <dlfcn.h>
#include <fftw3.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "bench/peers/fftw_plan.hpp"
#include "bench/support/fixture.hpp"
#include "bench/support/grid.hpp"

using namespace bench;

namespace {

/// The seconds of one plan on one thread: run by FFTW's own function, and through the drop-in.
template <class T, class Plan>
std::vector<double> race_plan(Fixture& fixture, const Job& job, unsigned flags,
                              void (*ours)(Plan)) {
  const bool is_float = std::is_same_v<T, float>;
  void* const library = dlopen(is_float ? "libfftw3f.so.3" : "libfftw3.so.3", RTLD_NOW);
  auto* const theirs =
      reinterpret_cast<void (*)(Plan)>(dlsym(library, is_float ? "fftwf_execute" : "fftw_execute"));
  // Planning overwrites the input, and so does a real inverse.
  cf::Buffer<std::byte> in(job.bytes(true), cf::Memory::host);
  auto* const out = static_cast<T*>(fixture.out(job.memory));
  cf::fftw::Api<T>::forget_wisdom();
  cf::fftw::Api<T>::set_timelimit(2);
  const Plan plan = plan_with_fftw<T>(job, in.data(), out, flags);
  std::memset(in.data(), 0, in.size());
  // For as long as the drop-in may take to choose.
  int runs = 0;
  for (const cf::core::Stopwatch clock; clock.seconds() < (runs < 12 ? 0.5 : 0.1) || runs < 6;
       ++runs) {
    ours(plan);
  }
  std::vector<double> seconds = cf::core::race(
      std::vector<Runner>{[=] { theirs(plan); }, [=] { ours(plan); }}, {.most_rounds = 99});
  fixture.check(job, [&] {
    std::memcpy(in.data(), fixture.in(job.memory), in.size());
    ours(plan);
    const T scale = job.is_inverse() ? 1 / static_cast<T>(job.points()) : 1;
    std::for_each_n(out, job.bytes(false) / job.scalar_bytes(), [=](T& value) { value *= scale; });
  });
  cf::fftw::Api<T>::destroy_plan(plan);
  return seconds;
}

void race_on_cpu(const std::vector<Job>& jobs) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  print_heading("One thread, and no GPU", {"Transform", "FFTW_MEASURE", "Drop-in", "Ratio",
                                           "FFTW_ESTIMATE", "Drop-in", "Ratio"});
  std::array<std::vector<double>, 2> ratios;
  for (const Job& job : jobs) {
    Fixture fixture(std::max(job.bytes(true), job.bytes(false)), 0);
    fixture.prepare(job);
    std::vector<std::string> cells{job.name()};
    for (const unsigned flags : {FFTW_MEASURE, FFTW_ESTIMATE}) {
      const auto seconds = job.precision == Precision::f32
                               ? race_plan<float>(fixture, job, flags, fftwf_execute)
                               : race_plan<double>(fixture, job, flags, fftw_execute);
      const double ratio = seconds[1] / seconds[0];
      if (job.points() * job.batch >= 1024) ratios[flags == FFTW_MEASURE ? 0 : 1].push_back(ratio);
      cells.insert(cells.end(), {time_text(seconds[0]), time_text(seconds[1]), ratio_text(ratio)});
    }
    print_row(cells);
  }
  if (ratios[0].empty()) return;
  print_heading("From 1024 points", {"Against", "Geometric mean", "At worst"});
  for (const std::size_t i : {0, 1}) {
    print_row({i == 0 ? "FFTW_MEASURE" : "FFTW_ESTIMATE", ratio_text(geometric_mean(ratios[i])),
               ratio_text(std::ranges::max(ratios[i]))});
  }
}

struct Timing {
  double seconds = 0, warming = 0;
};

Timing time_program(std::string command, const Job& job) {
  command.append(" ").append(std::to_string(job.batch));
  for (const Index length : job.lengths) command.append(" ").append(std::to_string(length));
  std::FILE* const pipe = popen(command.c_str(), "r");
  Timing timing;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the program prints two numbers
  const int read = std::fscanf(pipe, "%lf %lf", &timing.seconds, &timing.warming);
  if (pclose(pipe) != 0 || read != 2) throw std::runtime_error(command + " failed");
  return timing;
}

void race_programs() {
  Dl_info drop_in{};
  dladdr(dlsym(RTLD_DEFAULT, "fftw_execute"), &drop_in);
  const std::string folder = std::filesystem::canonical("/proc/self/exe").parent_path();
  const std::string plain = folder + "/fftw-program";
  print_heading("An unchanged program", {"Transform", "MiB", "FFTW", "cuFFTW", "Drop-in",
                                         "Against FFTW", "Against cuFFTW", "Reached after"});
  std::vector<double> over_fftw;
  std::vector<double> over_cufftw;
  for (const Job& job : large_jobs()) {
    const double fftw = time_program(plain, job).seconds;
    const double cufftw = time_program(folder + "/cufftw-program", job).seconds;
    const Timing ours = time_program(
        std::string("LD_PRELOAD=").append(drop_in.dli_fname).append(" ").append(plain), job);
    over_fftw.push_back(fftw / ours.seconds);
    over_cufftw.push_back(cufftw / ours.seconds);
    print_row({job.name(), std::to_string(job.bytes(true) / MiB), time_text(fftw),
               time_text(cufftw), time_text(ours.seconds), ratio_text(over_fftw.back()),
               ratio_text(over_cufftw.back()), time_text(ours.warming)});
  }
  print_row({"geometric mean", "", "", "", "", ratio_text(geometric_mean(over_fftw)),
             ratio_text(geometric_mean(over_cufftw)), ""});
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> names(argv + 1, argv + argc);
  if (names == std::vector<std::string>{"gpu"}) {
    race_programs();
    return 0;
  }
  std::vector<Job> jobs(names.size());
  std::ranges::transform(names, jobs.begin(), job_named);
  race_on_cpu(jobs.empty() ? cpu_jobs() : jobs);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
