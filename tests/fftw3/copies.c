/* Copies plans as FFTW 3.3.11 lets a program do, from C and from legacy Fortran. */
#include <malloc.h>

#include "tests/fftw3/client.h"

#ifdef SINGLE
#define FORTRAN(name) sfftw_##name##_
#else
#define FORTRAN(name) dfftw_##name##_
#endif

X(plan) X(copy_plan)(X(plan) plan); /* which an older fftw3.h lacks */
void FORTRAN(copy_plan)(X(plan) * copy, const X(plan) * plan);
void FORTRAN(destroy_plan)(const X(plan) * plan);

static X(plan) new_plan(void) {
  return X(plan_dft_1d)(40, (C*)in, (C*)out, FFTW_FORWARD, FFTW_ESTIMATE);
}

static void copy_and_destroy(void) {
  X(plan) plan = new_plan();
  X(destroy_plan)(X(copy_plan)(plan));
  X(destroy_plan)(plan);
}

int main(void) {
  const struct Problem problem = {.family = c2c, .rank = 1, .dims = {{40, 1, 1}}};
  allocate_arrays();
  require(X(copy_plan)(NULL) == NULL, "no plan, no copy");

  X(plan) plan = new_plan();
  X(plan) copy = X(copy_plan)(plan);
  X(plan) last = NULL;
  FORTRAN(copy_plan)(&last, &copy);
  FORTRAN(destroy_plan)(&plan);
  check_plan("a copy outlives its plan", copy, problem);
  check_plan("and so does a copy of that", last, problem);

  /* A plan holds about 1 KiB. The drop-in's table grows by far less, and only for new addresses. */
  enum { rounds = 1000, less_than_a_plan = 256 };
  copy_and_destroy();
  const size_t before = mallinfo2().uordblks;
  for (int round = 0; round < rounds; ++round) copy_and_destroy();
  require(mallinfo2().uordblks < before + rounds * less_than_a_plan, "the last copy frees a plan");
  free_arrays();
  X(cleanup)();
  return 0;
}
