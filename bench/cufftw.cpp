// Policy::automatic() beside NVIDIA's FFTW interface, which takes FFTW's names and so needs a
// program of its own. bench/peers.py times the same problems.
#include <cufftw.h>

#include <cstdio>

#include "bench/support/fixture.hpp"

using namespace bench;

int main() try {
  Fixture fixture(512 * MiB);
  print_heading("Pageable complex floats",
                {"Transform", "MiB", "cuFFTW", "crossfft", "Route", "Times faster"});
  std::vector<double> gains;
  for (const Job& job : large_jobs()) {
    fixture.prepare(job);
    const std::vector<int> lengths(job.lengths.begin(), job.lengths.end());
    const auto points = static_cast<int>(job.points());
    fftwf_plan plan = fftwf_plan_many_dft(
        static_cast<int>(lengths.size()), lengths.data(), static_cast<int>(job.batch),
        static_cast<fftwf_complex*>(fixture.in(job.memory)), nullptr, 1, points,
        static_cast<fftwf_complex*>(fixture.out(job.memory)), nullptr, 1, points, FFTW_FORWARD,
        FFTW_ESTIMATE);
    const Contender ours = fixture.crossfft(job, {});
    const auto times =
        fixture.race(job, {[&] { fftwf_execute(plan); }, ours.run}, {.least_rounds = 5});
    fftwf_destroy_plan(plan);
    gains.push_back(times[0] / times[1]);
    print_row({job.name(), std::to_string(job.bytes(true) / MiB), time_text(times[0]),
               time_text(times[1]), ours.decision.route, ratio_text(gains.back())});
  }
  print_row({"geometric mean", "", "", "", "", ratio_text(geometric_mean(gains))});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
