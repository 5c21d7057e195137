/* Checks a plan against the sums in FFTW's manual. */
#include <complex.h>
#undef I /* so that fftw_complex stays an array */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fftw3/client.h"

enum { room = 8192, array_count = 8, all = 2 * room * array_count, most_points = 4096 };

R *in, *out, *in_imag, *out_imag;
static R *memory, *before;
static char is_output[all];
static double complex values[most_points];

void allocate_arrays(void) {
  memory = X(alloc_real)(all);
  before = X(malloc)(all * sizeof(R));
  in = memory + room;
  out = in + 2 * room;
  in_imag = out + 2 * room;
  out_imag = in_imag + 2 * room;
}

void free_arrays(void) {
  X(free)(memory);
  X(free)(before);
}

void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

/* What input j adds to output k. */
static double complex weight(const struct Problem* p, int axis, ptrdiff_t index, ptrdiff_t bin) {
  const double pi = 4 * atan(1);
  const double n = (double)p->dims[p->batch_rank + axis].n;
  const double j = (double)index;
  const double k = (double)bin;
  const double angle = 2 * pi * fmod(j * k, n) / n;
  if (p->family != r2r) {
    return cexp(_Complex_I * (p->family == c2r || p->sign == FFTW_BACKWARD ? angle : -angle));
  }
  switch (p->kinds[axis]) {
    case FFTW_R2HC: return 2 * k <= n ? cos(angle) : sin(angle);
    case FFTW_HC2R: return (j == 0 || 2 * j == n ? 1 : 2) * (2 * j <= n ? cos(angle) : sin(angle));
    case FFTW_DHT: return cos(angle) + sin(angle);
    case FFTW_REDFT00: return (j == 0 || j == n - 1 ? 1 : 2) * cos(pi * j * k / (n - 1));
    case FFTW_REDFT10: return 2 * cos(pi * (j + 0.5) * k / n);
    case FFTW_REDFT01: return (j == 0 ? 1 : 2) * cos(pi * j * (k + 0.5) / n);
    case FFTW_REDFT11: return 2 * cos(pi * (j + 0.5) * (k + 0.5) / n);
    case FFTW_RODFT00: return 2 * sin(pi * (j + 1) * (k + 1) / (n + 1));
    case FFTW_RODFT10: return 2 * sin(pi * (j + 0.5) * (k + 1) / n);
    case FFTW_RODFT01: return (j == n - 1 ? 1 : 2) * sin(pi * (j + 1) * (k + 0.5) / n);
    case FFTW_RODFT11: return 2 * sin(pi * (j + 0.5) * (k + 0.5) / n);
  }
  return 0;
}

static void transform_values(const struct Problem* p, ptrdiff_t points) {
  static double complex sums[most_points];
  ptrdiff_t stride = 1;
  for (int axis = p->rank - 1; axis >= 0; --axis) {
    const ptrdiff_t n = p->dims[p->batch_rank + axis].n;
    for (ptrdiff_t at = 0; at < points; ++at) {
      const ptrdiff_t k = at / stride % n;
      sums[at] = 0;
      for (ptrdiff_t j = 0; j < n; ++j) {
        sums[at] += weight(p, axis, j, k) * values[at + (j - k) * stride];
      }
    }
    memcpy(values, sums, sizeof sums);
    stride *= n;
  }
}

/* Where an element's parts lie in `memory`. Either is -1 if the side has no such part. */
struct Parts {
  ptrdiff_t re, im;
};

static struct Parts parts_of(const struct Problem* p, int is_input, ptrdiff_t at, ptrdiff_t shift) {
  const int last = p->batch_rank + p->rank - 1;
  const int is_halved = p->family == (is_input ? c2r : r2c);
  if (is_halved && at % p->dims[last].n > p->dims[last].n / 2) return (struct Parts){-1, -1};
  ptrdiff_t offset = 0;
  for (int axis = last; axis >= 0; at /= p->dims[axis--].n) {
    offset += at % p->dims[axis].n * (is_input ? p->dims[axis].is : p->dims[axis].os);
  }
  const ptrdiff_t start = (is_input || p->in_place ? in : out) - memory + shift;
  if (p->family != c2c && !is_halved) return (struct Parts){start + offset, -1};
  if (p->is_split) return (struct Parts){start + offset, start + offset + (in_imag - in)};
  return (struct Parts){start + 2 * offset, start + 2 * offset + 1};
}

static double complex value_at(struct Parts parts) {
  return parts.re < 0 ? 0 : memory[parts.re] + _Complex_I * (parts.im < 0 ? 0 : memory[parts.im]);
}

static void execute_on_new_arrays(X(plan) plan, const struct Problem* p, ptrdiff_t shift) {
  R* const ri = in + shift;
  R* const ii = in_imag + shift;
  R* const ro = p->in_place ? ri : out + shift;
  R* const io = p->in_place ? ii : out_imag + shift;
  if (p->family == r2r) X(execute_r2r)(plan, ri, ro);
  if (p->family == c2c && !p->is_split) X(execute_dft)(plan, (C*)ri, (C*)ro);
  if (p->family == r2c && !p->is_split) X(execute_dft_r2c)(plan, ri, (C*)ro);
  if (p->family == c2r && !p->is_split) X(execute_dft_c2r)(plan, (C*)ri, ro);
  if (p->family == c2c && p->is_split) X(execute_split_dft)(plan, ri, ii, ro, io);
  if (p->family == r2c && p->is_split) X(execute_split_dft_r2c)(plan, ri, ro, io);
  if (p->family == c2r && p->is_split) X(execute_split_dft_c2r)(plan, ri, ii, ro);
}

static void check_run(const char* name, X(plan) plan, const struct Problem* p, ptrdiff_t shift) {
  const ptrdiff_t row = p->dims[p->batch_rank + p->rank - 1].n;
  const int may_destroy_input =
      p->in_place || p->family == c2r || (p->family == r2r && p->kinds[0] == FFTW_HC2R);
  ptrdiff_t points = 1;
  for (int axis = 0; axis < p->batch_rank + p->rank; ++axis) points *= p->dims[axis].n;
  require(points <= most_points, name);

  static unsigned noise = 1;
  for (int i = 0; i < all; ++i) {
    noise = noise * 1664525 + 1013904223;
    before[i] = memory[i] = (R)(noise >> 16) / 32768 - 1;
  }
  memset(is_output, 0, sizeof is_output);
  for (ptrdiff_t at = 0; at < points; ++at) {
    const struct Parts parts = parts_of(p, 1, at, shift);
    /* A bin stands for its mirror image too. */
    values[at] = value_at(parts) * (p->family == c2r && at % row > 0 && at % row * 2 < row ? 2 : 1);
    if (may_destroy_input && parts.re >= 0) is_output[parts.re] = 1;
    if (may_destroy_input && parts.im >= 0) is_output[parts.im] = 1;
  }
  transform_values(p, points);

  if (shift == 0) X(execute)(plan);
  if (shift != 0) execute_on_new_arrays(plan, p, shift);

  double error = 0;
  double size = 0;
  for (ptrdiff_t at = 0; at < points; ++at) {
    const struct Parts parts = parts_of(p, 0, at, shift);
    if (parts.re < 0) continue;
    const double complex expected = parts.im < 0 ? creal(values[at]) : values[at];
    error = hypot(error, cabs(value_at(parts) - expected));
    size = hypot(size, cabs(expected));
    is_output[parts.re] = is_output[parts.im < 0 ? parts.re : parts.im] = 1;
  }
  require(error <= 40 * (sizeof(R) == sizeof(float) ? FLT_EPSILON : DBL_EPSILON) * size, name);
  for (int i = 0; i < all; ++i) require(is_output[i] || memory[i] == before[i], name);
}

void check_plan(const char* name, X(plan) plan, struct Problem problem) {
  require(plan != NULL, name);
  check_run(name, plan, &problem, 0);
  check_run(name, plan, &problem, all / 2);
  X(destroy_plan)(plan);
}
