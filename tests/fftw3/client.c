/* Does the job that its first argument names, and exits with 0 if every result is right. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "tests/fftw3/client.h"

#include <fenv.h>
#include <glob.h>
#include <link.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct Ones {
  X(plan) plan;
  int n, runs;
};

/* Runs the plan on arrays of its own. */
static void* run_on_ones(void* job) {
  const struct Ones* const ones = job;
  const int n = ones->n;
  C* const signal = X(alloc_complex)((size_t)n);
  C* const bins = X(alloc_complex)((size_t)n);
  for (int j = 0; j < n; ++j) signal[j][0] = 1, signal[j][1] = 0;
  for (int run = 0; run < ones->runs; ++run) {
    bins[0][0] = bins[1][0] = NAN;
    X(execute_dft)(ones->plan, signal, bins);
    require(fabs(bins[0][0] / (double)n - 1) < 1e-5 && fabs(bins[1][0] / (double)n) < 1e-5, "ones");
  }
  X(free)(signal);
  X(free)(bins);
  return NULL;
}

/* An estimated plan does not touch the arrays that it is made for. */
static struct Ones plan_for_ones(int n, int runs) {
  return (struct Ones){X(plan_dft_1d)(n, (C*)in, (C*)out, FFTW_FORWARD, FFTW_ESTIMATE), n, runs};
}

static void transform_ones(int n, int runs) {
  struct Ones ones = plan_for_ones(n, runs);
  run_on_ones(&ones);
  X(destroy_plan)(ones.plan);
}

static void on_four_threads(void* (*work)(void*), void* job) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i) {
    require(pthread_create(&threads[i], NULL, work, job) == 0, "a thread");
  }
  for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
}

static int is_crossfft(struct dl_phdr_info* library, size_t size, void* unused) {
  (void)size, (void)unused;
  return strstr(library->dlpi_name, "libcrossfft.so") != NULL;
}

/* Says what one transform has brought into the process. */
static void show_footprint(int n, int threads) {
  X(init_threads)();
  X(plan_with_nthreads)(threads);
  transform_ones(n, 1);
  glob_t tasks;
  require(glob("/proc/self/task/*", 0, NULL, &tasks) == 0, "the threads can be counted");
  printf("%s, %zu threads\n", dl_iterate_phdr(is_crossfft, NULL) ? "crossfft" : "FFTW alone",
         tasks.gl_pathc);
  globfree(&tasks);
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

static int is_transforming = 1;

static void* run_then_stop(void* job) {
  run_on_ones(job);
  __atomic_store_n(&is_transforming, 0, __ATOMIC_RELAXED);
  return NULL;
}

/* Children are forked all the while that another thread runs into a problem's move, and each then
 * runs a problem of its own for long enough. */
static void fork_meanwhile(void) {
  struct Ones parents = plan_for_ones(1009, 4000), childs = plan_for_ones(1013, 150);
  pthread_t thread;
  require(pthread_create(&thread, NULL, run_then_stop, &parents) == 0, "a thread");
  for (int children = 0; __atomic_load_n(&is_transforming, __ATOMIC_RELAXED) && children < 400;
       ++children) {
    if (fork() == 0) {
      alarm(60);
      run_on_ones(&childs);
      _exit(0);
    }
    usleep(500);
  }
  for (int status = 0; wait(&status) > 0;) require(status == 0, "a child");
  pthread_join(thread, NULL);
  X(destroy_plan)(parents.plan);
  X(destroy_plan)(childs.plan);
}

static int number(const char* text) { return (int)strtol(text, NULL, 10); }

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
    X(make_planner_thread_safe)();
    on_four_threads(plan_and_run, NULL);
  } else if (strcmp(job, "fork") == 0) {
    use_fork();
  } else if (strcmp(job, "fork-meanwhile") == 0) {
    fork_meanwhile();
  } else if (strcmp(job, "traps") == 0) {
    feenableexcept(FE_DIVBYZERO | FE_OVERFLOW | FE_INVALID);
    const int traps = fegetexcept();
    check_every_planner();
    require(fegetexcept() == traps, "the program's traps are still set");
  } else if (strcmp(job, "share") == 0 && argc == 4) {
    struct Ones ones = plan_for_ones(number(argv[2]), number(argv[3]));
    on_four_threads(run_on_ones, &ones);
    X(destroy_plan)(ones.plan);
  } else if (strcmp(job, "footprint") == 0 && argc == 4) {
    show_footprint(number(argv[2]), number(argv[3]));
  } else {
    require(strcmp(job, "repeat") == 0 && argc == 5, "usage: repeat POINTS PLANS RUNS");
    for (int plans = number(argv[3]); plans > 0; --plans) {
      transform_ones(number(argv[2]), number(argv[4]));
    }
  }
  free_arrays();
  X(cleanup)();
  return 0;
}
