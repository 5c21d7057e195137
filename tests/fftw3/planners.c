/* Every planner of FFTW's interface. No two problems have one name in a report. */
#include "tests/fftw3/client.h"

#define CHECK(plan, ...) (++count, check_plan(#plan, plan, (struct Problem){.family = __VA_ARGS__}))
#define DIMS(...) .dims = {__VA_ARGS__}
#define INTS(...) ((const int[]){__VA_ARGS__})
#define KINDS(...) ((const X(r2r_kind)[]){__VA_ARGS__})
#define IN ((C*)in)
#define OUT ((C*)out)

static const unsigned quick = FFTW_ESTIMATE;
static int count;

static void check_basic_complex(void) {
  CHECK(X(plan_dft_1d)(64, IN, OUT, FFTW_FORWARD, FFTW_MEASURE), c2c, 0, 1, DIMS({64, 1, 1}));
  CHECK(X(plan_dft_1d)(131, IN, IN, FFTW_BACKWARD, quick), c2c, 0, 1, DIMS({131, 1, 1}),
        FFTW_BACKWARD, .in_place = 1);
  CHECK(X(plan_dft_1d)(1, IN, OUT, FFTW_FORWARD, quick), c2c, 0, 1, DIMS({1, 1, 1}));
  CHECK(X(plan_dft_2d)(6, 10, IN, OUT, FFTW_BACKWARD, quick), c2c, 0, 2,
        DIMS({6, 10, 10}, {10, 1, 1}), FFTW_BACKWARD);
  CHECK(X(plan_dft_3d)(3, 4, 5, IN, OUT, FFTW_FORWARD, quick | FFTW_UNALIGNED), c2c, 0, 3,
        DIMS({3, 20, 20}, {4, 5, 5}, {5, 1, 1}));
  CHECK(X(plan_dft)(4, INTS(2, 3, 4, 5), IN, OUT, FFTW_FORWARD, quick), c2c, 0, 4,
        DIMS({2, 60, 60}, {3, 20, 20}, {4, 5, 5}, {5, 1, 1}));
}

static void check_basic_real(void) {
  CHECK(X(plan_dft_r2c_1d)(100, in, OUT, quick), r2c, 0, 1, DIMS({100, 1, 1}));
  CHECK(X(plan_dft_r2c_2d)(6, 9, in, OUT, quick), r2c, 0, 2, DIMS({6, 9, 5}, {9, 1, 1}));
  CHECK(X(plan_dft_r2c_3d)(3, 4, 6, in, IN, quick), r2c, 0, 3,
        DIMS({3, 32, 16}, {4, 8, 4}, {6, 1, 1}), .in_place = 1);
  CHECK(X(plan_dft_r2c)(2, INTS(5, 7), in, IN, quick), r2c, 0, 2, DIMS({5, 8, 4}, {7, 1, 1}),
        .in_place = 1);
  CHECK(X(plan_dft_c2r_1d)(128, IN, out, quick | FFTW_PRESERVE_INPUT), c2r, 0, 1,
        DIMS({128, 1, 1}));
  CHECK(X(plan_dft_c2r_2d)(4, 10, IN, in, quick), c2r, 0, 2, DIMS({4, 6, 12}, {10, 1, 1}),
        .in_place = 1);
  CHECK(X(plan_dft_c2r_3d)(3, 4, 7, IN, out, quick), c2r, 0, 3,
        DIMS({3, 16, 28}, {4, 4, 7}, {7, 1, 1}));
  CHECK(X(plan_dft_c2r)(2, INTS(5, 8), IN, out, quick), c2r, 0, 2, DIMS({5, 5, 8}, {8, 1, 1}));
}

static void check_basic_r2r(void) {
  for (X(r2r_kind) kind = FFTW_REDFT00; kind <= FFTW_RODFT11; ++kind) {
    CHECK(X(plan_r2r_1d)(15, in, out, kind, quick), r2r, 0, 1, DIMS({15, 1, 1}), .kinds = {kind});
    CHECK(X(plan_r2r_2d)(4, 6, in, in, kind, kind, quick), r2r, 0, 2, DIMS({4, 6, 6}, {6, 1, 1}),
          .kinds = {kind, kind}, .in_place = 1);
  }
  const X(r2r_kind) k = FFTW_REDFT10;
  CHECK(X(plan_r2r_3d)(3, 4, 5, in, out, k, k, k, quick), r2r, 0, 3,
        DIMS({3, 20, 20}, {4, 5, 5}, {5, 1, 1}), .kinds = {k, k, k});
  CHECK(X(plan_r2r)(2, INTS(1, 8), in, out, KINDS(k, k), quick), r2r, 0, 2,
        DIMS({1, 8, 8}, {8, 1, 1}), .kinds = {k, k});
}

static void check_advanced(void) {
  const X(r2r_kind) k = FFTW_RODFT01;
  /* Strides count even without an embed, which cuFFT would ignore. */
  CHECK(X(plan_many_dft)(1, INTS(16), 5, IN, NULL, 5, 1, OUT, NULL, 2, 40, FFTW_FORWARD, quick),
        c2c, 1, 1, DIMS({5, 1, 40}, {16, 5, 2}));
  CHECK(X(plan_many_dft)(2, INTS(4, 6), 3, IN, INTS(5, 8), 2, 90, OUT, INTS(4, 7), 1, 30,
                         FFTW_BACKWARD, quick),
        c2c, 1, 2, DIMS({3, 90, 30}, {4, 16, 7}, {6, 2, 1}), FFTW_BACKWARD);
  CHECK(X(plan_many_dft_r2c)(1, INTS(32), 7, in, NULL, 1, 8, OUT, NULL, 1, 17, quick), r2c, 1, 1,
        DIMS({7, 8, 17}, {32, 1, 1}));
  CHECK(X(plan_many_dft_r2c)(2, INTS(4, 6), 3, in, INTS(4, 9), 1, 40, OUT, NULL, 3, 1, quick), r2c,
        1, 2, DIMS({3, 40, 1}, {4, 9, 12}, {6, 1, 3}));
  CHECK(X(plan_many_dft_c2r)(1, INTS(9), 4, IN, NULL, 1, 5, out, NULL, 1, 10, quick), c2r, 1, 1,
        DIMS({4, 5, 10}, {9, 1, 1}));
  CHECK(X(plan_many_dft_c2r)(2, INTS(3, 8), 2, IN, NULL, 1, 15, in, NULL, 1, 30, quick), c2r, 1, 2,
        DIMS({2, 15, 30}, {3, 5, 10}, {8, 1, 1}), .in_place = 1);
  CHECK(X(plan_many_r2r)(1, INTS(12), 4, in, NULL, 4, 1, out, NULL, 1, 13, &k, quick), r2r, 1, 1,
        DIMS({4, 1, 13}, {12, 4, 1}), .kinds = {k});
}

/* Two batch axes and two transformed ones, with gaps on both sides. */
#define LAYOUT(n) \
  {2, 400, 7}, {3, 120, 300}, {4, 25, 1}, { n, 2, 16 }
#define AXES 2, dims + 2, 2, dims
#define CHECK_GURU(guru, Dim, n)                                                               \
  do {                                                                                         \
    const X(Dim) dims[] = {LAYOUT(n)};                                                         \
    const X(r2r_kind) k = FFTW_REDFT11;                                                        \
    CHECK(X(guru##_dft)(AXES, IN, OUT, FFTW_BACKWARD, quick), c2c, 2, 2, DIMS(LAYOUT(n)),      \
          FFTW_BACKWARD);                                                                      \
    CHECK(X(guru##_dft_r2c)(AXES, in, OUT, quick), r2c, 2, 2, DIMS(LAYOUT(n)));                \
    CHECK(X(guru##_dft_c2r)(AXES, IN, out, quick), c2r, 2, 2, DIMS(LAYOUT(n)));                \
    CHECK(X(guru##_r2r)(AXES, in, out, KINDS(k, k), quick), r2r, 2, 2, DIMS(LAYOUT(n)),        \
          .kinds = {k, k});                                                                    \
    CHECK(X(guru##_split_dft)(AXES, in, in_imag, out, out_imag, quick), c2c, 2, 2,             \
          DIMS(LAYOUT(n)), .is_split = 1);                                                     \
    CHECK(X(guru##_split_dft_r2c)(AXES, in, out, out_imag, quick), r2c, 2, 2, DIMS(LAYOUT(n)), \
          .is_split = 1);                                                                      \
    CHECK(X(guru##_split_dft_c2r)(AXES, in, in_imag, out, quick), c2r, 2, 2, DIMS(LAYOUT(n)),  \
          .is_split = 1);                                                                      \
  } while (0)

static void check_guru(void) {
  CHECK_GURU(plan_guru, iodim, 10);
  CHECK_GURU(plan_guru64, iodim64, 11);
  const X(iodim) rows[] = {{8, 8, 1}, {8, 1, 8}};
  CHECK(X(plan_guru_dft)(1, rows + 1, 1, rows, IN, IN, FFTW_FORWARD, quick), c2c, 1, 1,
        DIMS({8, 8, 1}, {8, 1, 8}), .in_place = 1);
  const X(iodim) line = {24, 1, 1};
  CHECK(X(plan_guru_split_dft)(1, &line, 0, NULL, in, in_imag, in, in_imag, quick), c2c, 0, 1,
        DIMS({24, 1, 1}), .is_split = 1, .in_place = 1);
  CHECK(X(plan_guru_split_dft_r2c)(1, &line, 0, NULL, in, in, in_imag, quick), r2c, 0, 1,
        DIMS({24, 1, 1}), .is_split = 1, .in_place = 1);
  CHECK(X(plan_guru_split_dft_c2r)(1, &line, 0, NULL, in, in_imag, in, quick), c2r, 0, 1,
        DIMS({24, 1, 1}), .is_split = 1, .in_place = 1);
}

int check_every_planner(void) {
  count = 0;
  check_basic_complex();
  check_basic_real();
  check_basic_r2r();
  check_advanced();
  check_guru();
  return count;
}

int check_what_only_fftw_computes(void) {
  count = 0;
  for (X(r2r_kind) kind = FFTW_R2HC; kind <= FFTW_DHT; ++kind) {
    CHECK(X(plan_r2r_1d)(10, in, out, kind, quick), r2r, 0, 1, DIMS({10, 1, 1}), .kinds = {kind});
  }
  CHECK(X(plan_r2r_2d)(4, 6, in, out, FFTW_REDFT10, FFTW_RODFT00, quick), r2r, 0, 2,
        DIMS({4, 6, 6}, {6, 1, 1}), .kinds = {FFTW_REDFT10, FFTW_RODFT00});
  const X(iodim) reversed = {12, -1, 1};
  CHECK(X(plan_guru_dft)(1, &reversed, 0, NULL, IN, OUT, FFTW_FORWARD, quick), c2c, 0, 1,
        DIMS({12, -1, 1}));
  const X(iodim) turned[] = {{5, 7, 1}, {7, 1, 5}};
  CHECK(X(plan_guru_r2r)(0, NULL, 2, turned, in, out, NULL, quick), r2r, 2, 0,
        DIMS({5, 7, 1}, {7, 1, 5}));
  return count;
}
