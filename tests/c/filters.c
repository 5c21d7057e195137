/* Weights and filters. */
#include "tests/c/check.h"
#include "tests/c/sums.h"

static void weights_on_both_sides(void) {
  const double ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
  const float along_rows[] = {1, 2, 3, 4};
  const float along_columns[] = {2, 1};
  const double complex factors[] = {1, I, 2, 1, 1, -1};
  const crossfft_view vectors[] = {VIEW(along_columns), VIEW(along_rows)};
  double complex bins[6];
  crossfft_weights* before;
  crossfft_weights* after;
  crossfft_plan* plan;
  crossfft_plan* inverse;
  OK(crossfft_weights_per_axis(CROSSFFT_REAL_F32, vectors, 2, &before));
  OK(crossfft_weights_array(CROSSFFT_COMPLEX_F64, VIEW(factors), &after));
  const crossfft_transform weighted = {.size = sizeof weighted,
                                       .shape = CROSSFFT_LIST(2, 4),
                                       .in_weights = before,
                                       .out_weights = after};
  OK(crossfft_plan_create(CROSSFFT_REAL_F64, CROSSFFT_COMPLEX_F64, &weighted, chosen, &plan));
  crossfft_weights_destroy(before);
  crossfft_weights_destroy(after);
  REFUSED("has weights", crossfft_plan_inverse(plan, &inverse));
  run_once(plan, VIEW(ones), VIEW(bins));
  /* The vectors' own bins are {3, 1} and {10, -2 + 2i, -2}. */
  CHECK(near(bins, (const double[]){30, 0, -6, -6, -12, 0, 10, 0, -2, 2, 2, 0}, 12));
}

static void responses(void) {
  const crossfft_transform rows = {
      .size = sizeof rows, .shape = CROSSFFT_LIST(2, 4), .axes = CROSSFFT_LIST(1), .in_place = 1};
  const double complex delay[] = {1, -I, -1};
  const float only_the_mean[] = {1, 0, 0};
  double data[] = {1, 2, 3, 4, 8, 0, 0, 4};
  crossfft_plan* filter;
  OK(crossfft_filter_create(CROSSFFT_REAL_F64, &rows, CROSSFFT_COMPLEX_F64, VIEW(delay), chosen,
                            &filter));
  CHECK(crossfft_response_shape(filter).count == 1 &&
        crossfft_response_shape(filter).values[0] == 3);
  OK(crossfft_execute(filter, VIEW(data), VIEW(data)));
  CHECK(near(data, (const double[]){4, 1, 2, 3, 4, 8, 0, 0}, 8));
  OK(crossfft_set_response(filter, CROSSFFT_REAL_F32, VIEW(only_the_mean)));
  REFUSED("holds 2 values, but needs 3",
          crossfft_set_response(filter, CROSSFFT_COMPLEX_F64, crossfft_on_host(delay, 2)));
  run_once(filter, VIEW(data), VIEW(data));
  CHECK(near(data, (const double[]){2.5, 2.5, 2.5, 2.5, 3, 3, 3, 3}, 8));
}

static void bad_factors(void) {
  crossfft_transform row = {.size = sizeof row, .shape = CROSSFFT_LIST(4)};
  const double three[] = {1, 1, 1};
  const crossfft_view vectors[9] = {VIEW(three)};
  crossfft_weights* weights;
  crossfft_plan* plan;
  crossfft_plan* inverse;
  REFUSED("int16", crossfft_weights_array(CROSSFFT_REAL_I16, VIEW(three), &weights));
  REFUSED("factors is a null",
          crossfft_weights_array(CROSSFFT_REAL_F64, crossfft_on_host(NULL, 3), &weights));
  REFUSED("count is 9", crossfft_weights_per_axis(CROSSFFT_REAL_F64, vectors, 9, &weights));
  REFUSED("vectors is a null", crossfft_weights_per_axis(CROSSFFT_REAL_F64, NULL, 1, &weights));
  CHECK(weights == NULL);
  REFUSED("type is split", crossfft_filter_create(CROSSFFT_SPLIT_F64, &row, CROSSFFT_REAL_F64,
                                                  VIEW(three), NULL, &plan));

  OK(crossfft_filter_create(CROSSFFT_REAL_I16, &row, CROSSFFT_REAL_F64, VIEW(three), chosen,
                            &plan));
  CHECK(crossfft_input_type(plan) == CROSSFFT_REAL_I16 &&
        crossfft_output_type(plan) == CROSSFFT_REAL_F32);
  REFUSED("only a transform", crossfft_plan_inverse(plan, &inverse));
  crossfft_plan_destroy(plan);

  OK(crossfft_plan_create(CROSSFFT_REAL_F64, CROSSFFT_COMPLEX_F64, &row, chosen, &plan));
  REFUSED("only a filter", crossfft_set_response(plan, CROSSFFT_REAL_F64, VIEW(three)));
  CHECK(crossfft_response_shape(plan).count == 0);
  crossfft_plan_destroy(plan);

  OK(crossfft_weights_per_axis(CROSSFFT_REAL_F64, vectors, 8, &weights));
  row.in_weights = weights;
  REFUSED("in_weights has 8 vectors",
          crossfft_plan_create(CROSSFFT_REAL_F64, CROSSFFT_COMPLEX_F64, &row, chosen, &plan));
  crossfft_weights_destroy(weights);
}

const test_case filter_tests[] = {
    {weights_on_both_sides, "weights multiply each side of a transform"},
    {responses, "a filter works in place, and takes a new response"},
    {bad_factors, "bad factors, and plans of the wrong kind, are refused"},
    {NULL, NULL}};
