/* Runs the tests, on the CPU or with the argument `gpu` on the GPU. Prints TAP. */
#include "tests/c/check.h"

#include <math.h>
#include <stdio.h>

static int failed;
static const char* skipped;
static crossfft_options backend_options = {.size = sizeof backend_options};
const crossfft_options* chosen = &backend_options;

void check(int holds, const char* file, int line) {
  if (holds) return;
  failed = 1;
  printf("# %s:%d; the last error was: %s\n", file, line, crossfft_last_error());
}

int near(const void* found, const void* expected, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (!(fabs(((const double*)found)[i] - ((const double*)expected)[i]) < 1e-12)) return 0;
  }
  return 1;
}

int lacks_gpu(void) {
  if (crossfft_gpu_count() > 0) return 0;
  skipped = crossfft_no_gpu_reason();
  CHECK(strlen(skipped) > 0);
  return 1;
}

void run_once(crossfft_plan* plan, crossfft_view in, crossfft_view out) {
  crossfft_decision* decision;
  CHECK(crossfft_input_size(plan) == in.count && crossfft_output_size(plan) == out.count);
  OK(crossfft_execute(plan, in, out));
  OK(crossfft_plan_decision(plan, CROSSFFT_HOST, &decision));
  CHECK(decision && (decision->backend == CROSSFFT_GPU) == (chosen->policy == CROSSFFT_POLICY_GPU));
  crossfft_decision_destroy(decision);
  crossfft_plan_destroy(plan);
}

int main(int count, char** arguments) {
  const test_case* const groups[] = {interface_tests, filter_tests, spectral_tests, stream_tests};
  const int on_gpu = count > 1 && strcmp(arguments[1], "gpu") == 0;
  int done = 0;
  int failures = 0;
  if (on_gpu && lacks_gpu()) {
    printf("1..0 # SKIP %s\n", skipped);
    return 0;
  }
  backend_options.policy = on_gpu ? CROSSFFT_POLICY_GPU : CROSSFFT_POLICY_CPU;
  for (size_t group = 0; group < COUNT(groups); ++group) {
    for (const test_case* test = groups[group]; test->run != NULL; ++test) {
      failed = 0;
      skipped = NULL;
      test->run();
      printf("%s %d - %s%s%s\n", failed ? "not ok" : "ok", ++done, test->name,
             skipped ? " # SKIP " : "", skipped ? skipped : "");
      failures += failed;
    }
  }
  printf("1..%d\n", done);
  return failures > 0;
}
