/* Does the job that its first argument names, and exits with 0 if every result is right. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "tests/fftw3/client.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Plans for the transform of `n` ones, runs it, and destroys the plan. */
static void transform_ones(int n, int runs) {
  C* const ones = X(alloc_complex)((size_t)n);
  C* const bins = X(alloc_complex)((size_t)n);
  X(plan) plan = X(plan_dft_1d)(n, ones, bins, FFTW_FORWARD, FFTW_ESTIMATE);
  for (int j = 0; j < n; ++j) ones[j][0] = 1, ones[j][1] = 0;
  for (int run = 0; run < runs; ++run) {
    bins[0][0] = bins[1][0] = NAN;
    X(execute)(plan);
    require(fabs(bins[0][0] / (double)n - 1) < 1e-5 && fabs(bins[1][0] / (double)n) < 1e-5, "ones");
  }
  X(destroy_plan)(plan);
  X(free)(ones);
  X(free)(bins);
}

static void use_wisdom(void) {
  const unsigned known = FFTW_MEASURE | FFTW_WISDOM_ONLY;
  require(X(plan_dft_r2c_1d)(48, in, (C*)out, known) == NULL, "no wisdom, no plan");
  X(destroy_plan)(X(plan_dft_r2c_1d)(48, in, (C*)out, FFTW_MEASURE));
  char* const wisdom = X(export_wisdom_to_string)();
  FILE* const file = tmpfile();
  X(export_wisdom_to_file)(file);
  X(forget_wisdom)();
  require(X(plan_dft_r2c_1d)(48, in, (C*)out, known) == NULL, "wisdom is forgotten");
  fseek(file, 0, SEEK_SET);
  require(X(import_wisdom_from_file)(file) && X(import_wisdom_from_string)(wisdom),
          "wisdom is read");
  require(!X(import_wisdom_from_string)("(nonsense"), "nonsense is not");
  check_plan("a plan from wisdom", X(plan_dft_r2c_1d)(48, in, (C*)out, known),
             (struct Problem){.family = r2c, .rank = 1, .dims = {{48, 1, 1}}});
  fclose(file);
  free(wisdom);
}

static void use_services(void) {
  require(X(init_threads)(), "threads start");
  X(plan_with_nthreads)(2);
  require(X(planner_nthreads)() == 2, "the thread count is kept");
  X(set_timelimit)(1);
  use_wisdom();
  transform_ones(1 << 15, 1);

  require(X(plan_dft_1d)(0, (C*)in, (C*)out, FFTW_FORWARD, FFTW_ESTIMATE) == NULL, "no points");
  require(X(plan_dft_c2r_2d)(8, 8, (C*)in, out, FFTW_ESTIMATE | FFTW_PRESERVE_INPUT) == NULL,
          "what FFTW refuses");
  X(destroy_plan)(NULL);
  X(plan)
  plan = X(plan_many_dft)(1, (const int[]){8}, 0, (C*)in, NULL, 1, 8, (C*)out, NULL, 1, 8,
                          FFTW_FORWARD, FFTW_ESTIMATE);
  out[0] = 7;
  X(execute)(plan);
  require(out[0] == 7, "a batch of none does nothing");
  X(destroy_plan)(plan);

  plan = X(plan_dft_1d)(1000, (C*)in, (C*)out, FFTW_FORWARD, FFTW_ESTIMATE);
  double adds = 0, products = 0, fused = 0;
  X(flops)(plan, &adds, &products, &fused);
  require(adds > 0 && X(estimate_cost)(plan) > 0 && X(cost)(plan) >= 0, "a plan has its costs");
  char* const text = X(sprint_plan)(plan);
  require(strstr(text, "dft") != NULL, "a plan prints itself");
  free(text);
  X(destroy_plan)(plan);
  require(X(alignment_of)(in) == 0 && X(alignment_of)(in + 1) != 0, "alignment");
  printf("%s\n", X(version));

  X(cleanup_threads)();
  transform_ones(1 << 15, 1);
}

static void* plan_and_run(void* unused) {
  for (int n = 2; n < 200; ++n) transform_ones(n % 20 + 2, 2);
  return unused;
}

static void use_threads(void) {
  pthread_t threads[4];
  X(make_planner_thread_safe)();
  for (int i = 0; i < 4; ++i) {
    require(pthread_create(&threads[i], NULL, plan_and_run, NULL) == 0, "a thread");
  }
  for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
}

/* Parent and child each run one in-place plan of the parent's. */
static void use_fork(void) {
  X(plan) plan = X(plan_dft_1d)(40, (C*)in, (C*)in, FFTW_FORWARD, FFTW_ESTIMATE);
  const pid_t child = fork();
  check_plan("after a fork", plan,
             (struct Problem){.family = c2c, .rank = 1, .dims = {{40, 1, 1}}, .in_place = 1});
  if (child == 0) _exit(0);
  int status = -1;
  require(waitpid(child, &status, 0) == child && status == 0, "the child");
}

int main(int argc, char** argv) {
  const char* const job = argc > 1 ? argv[1] : "";
  allocate_arrays();
  if (strcmp(job, "planners") == 0) {
    printf("%d\n", check_every_planner());
  } else if (strcmp(job, "others") == 0) {
    printf("%d\n", check_what_only_fftw_computes());
  } else if (strcmp(job, "services") == 0) {
    use_services();
  } else if (strcmp(job, "threads") == 0) {
    use_threads();
  } else if (strcmp(job, "fork") == 0) {
    use_fork();
  } else {
    require(strcmp(job, "repeat") == 0 && argc == 5, "usage: repeat POINTS PLANS RUNS");
    for (long plans = strtol(argv[3], NULL, 10); plans > 0; --plans) {
      transform_ones((int)strtol(argv[2], NULL, 10), (int)strtol(argv[4], NULL, 10));
    }
  }
  free_arrays();
  X(cleanup)();
  return 0;
}
