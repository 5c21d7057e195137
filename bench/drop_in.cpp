// The FFTW drop-in: what it adds to small transforms, and what an unchanged program gains on large
// ones. Usage: bench-drop-in [small]
#include <dlfcn.h>
#include <fftw3.h>

#include <cstdio>
#include <filesystem>

#include "bench/support/fixture.hpp"

using namespace bench;

namespace {

/// One plan, run through the drop-in and by FFTW's own function.
template <class Complex, class Plan, class Planner>
void race_small(const Job& job, Planner planner, void (*ours)(Plan), const char* library,
                const char* name) {
  auto* const theirs = reinterpret_cast<void (*)(Plan)>(dlsym(dlopen(library, RTLD_NOW), name));
  Fixture fixture(MiB);
  Fixture planning(MiB);  // which FFTW overwrites
  const auto plan = [&](Fixture& on, unsigned flags) {
    return planner(static_cast<int>(job.points()), static_cast<Complex*>(on.in(job.memory)),
                   static_cast<Complex*>(on.out(job.memory)), FFTW_FORWARD, flags);
  };
  plan(planning, FFTW_MEASURE);
  const Plan measured = plan(fixture, FFTW_WISDOM_ONLY);
  fixture.prepare(job);
  const auto times = fixture.race(job, {[=] { theirs(measured); }, [=] { ours(measured); }},
                                  {.least_rounds = 201, .most_rounds = 201});
  print_row(
      {job.name(), time_text(times[0]), time_text(times[1]), ratio_text(times[1] / times[0])});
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

int main(int argc, char** /*argv*/) try {
  print_heading("Small transforms", {"Transform", "FFTW", "Drop-in", "Ratio"});
  for (const Index n : {64, 256, 1024, 4096}) {
    race_small<fftwf_complex>({{n}}, fftwf_plan_dft_1d, fftwf_execute, "libfftw3f.so.3",
                              "fftwf_execute");
    race_small<fftw_complex>({.lengths = {n}, .precision = Precision::f64}, fftw_plan_dft_1d,
                             fftw_execute, "libfftw3.so.3", "fftw_execute");
  }
  if (argc == 1) race_programs();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
