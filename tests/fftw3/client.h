/* A program that knows only fftw3.h, in the precision that SINGLE picks. */
#pragma once

#include <fftw3.h>

#ifdef SINGLE
#define X(name) fftwf_##name
typedef float R;
#else
#define X(name) fftw_##name
typedef double R;
#endif
typedef X(complex) C;

enum Family { c2c, r2c, c2r, r2r };

/* What a plan should compute, in the terms of the guru interface. The batch comes first. */
struct Problem {
  enum Family family;
  int batch_rank, rank;
  X(iodim64) dims[5];
  int sign;
  X(r2r_kind) kinds[3];
  int is_split, in_place;
};

/* Arrays with room on both sides, so that strides may be negative. */
extern R *in, *out, *in_imag, *out_imag;
void allocate_arrays(void);
void free_arrays(void);

void require(int holds, const char* what);

/* Runs the plan on noise, with its own arrays and with new ones, against the sums that define it.
 * Then destroys it. */
void check_plan(const char* name, X(plan) plan, struct Problem problem);

/* Each returns how many plans it checked. */
int check_every_planner(void);
int check_what_only_fftw_computes(void);
