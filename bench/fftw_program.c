/* A single-threaded program that knows only FFTW, and is also built for cuFFTW. It transforms
 * complex floats for a few seconds, and prints the median time of its last runs and when it first
 * came near that time. Usage: fftw-program BATCH LENGTH... */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#ifdef CUFFTW
#include <cufftw.h>
#else
#include <fftw3.h>
#endif
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { most_runs = 4096, last_runs = 5 };
static const double planning_seconds = 2, running_seconds = 3;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int ascending(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

int main(int argc, char** argv) {
  if (argc < 3 || argc > 5) return 2;
  const int batch = (int)strtol(argv[1], NULL, 10);
  int lengths[3];
  int points = 1;
  for (int i = 2; i < argc; ++i) points *= lengths[i - 2] = (int)strtol(argv[i], NULL, 10);
  const size_t count = (size_t)points * (size_t)batch;
  fftwf_complex* const in = fftwf_malloc(count * sizeof *in);
  fftwf_complex* const out = fftwf_malloc(count * sizeof *out);
  fftwf_set_timelimit(planning_seconds);
  fftwf_plan plan = fftwf_plan_many_dft(argc - 2, lengths, batch, in, NULL, 1, points, out, NULL, 1,
                                        points, FFTW_FORWARD, FFTW_MEASURE);

  /* An impulse at index 1, whose last bin is one step round the circle. */
  for (size_t i = 0; i < count; ++i) in[i][0] = i % (size_t)points == 1, in[i][1] = 0;
  const double angle = 8 * atan(1) / lengths[argc - 3];
  static double times[most_runs];
  int runs = 0;
  for (const double start = now();
       runs < most_runs && (runs < 2 * last_runs || now() - start < running_seconds); ++runs) {
    float* const last = out[count - 1];
    last[0] = last[1] = NAN;
    const double before = now();
    fftwf_execute(plan);
    times[runs] = now() - before;
    if (!(hypot(last[0] - cos(angle), last[1] - sin(angle)) < 1e-4)) return 1;
  }
  qsort(times + runs - last_runs, last_runs, sizeof *times, ascending);
  const double median = times[runs - 1 - last_runs / 2];
  double warming = 0;
  for (int run = 0; times[run] > 2 * median; ++run) warming += times[run];
  printf("%g %g\n", median, warming);
  fftwf_destroy_plan(plan);
  fftwf_free(in);
  fftwf_free(out);
  return 0;
}
