/* Transforms, data, policies and errors. */
#include <pthread.h>
#include <stdlib.h>

#include "tests/c/check.h"

static const int64_t four = 4;
static const crossfft_transform of_four = {.size = sizeof of_four, .shape = {&four, 1}};
static const double ramp[] = {1, 2, 3, 4};
static const double ramp_bins[] = {10, 0, -2, 2, -2, 0};

static crossfft_status plan_real(const crossfft_transform* transform,
                                 const crossfft_options* options, crossfft_plan** plan) {
  return crossfft_plan_create(CROSSFFT_REAL_F64, CROSSFFT_COMPLEX_F64, transform, options, plan);
}

static void strided_batch_and_inverse(void) {
  const crossfft_transform rows = {.size = sizeof rows,
                                   .shape = CROSSFFT_LIST(2, 4),
                                   .axes = CROSSFFT_LIST(-1),
                                   .in_strides = CROSSFFT_LIST(5, 1)};
  const double signals[] = {1, 2, 3, 4, 99, 1, 1, 1, 1};
  double bins[12];
  double back[9] = {0, 0, 0, 0, 99};
  crossfft_plan* plan;
  crossfft_plan* inverse;
  OK(plan_real(&rows, NULL, &plan));
  CHECK(crossfft_input_size(plan) == 9 && crossfft_output_size(plan) == 6);
  CHECK(crossfft_input_shape(plan).values[1] == 4 && crossfft_output_shape(plan).values[1] == 3);
  CHECK(crossfft_input_strides(plan).values[0] == 5 && crossfft_output_strides(plan).count == 2);
  OK(crossfft_execute(plan, crossfft_on_host(signals, 9), crossfft_on_host(bins, 6)));
  CHECK(near(bins, (const double[]){10, 0, -2, 2, -2, 0, 4, 0, 0, 0, 0, 0}, 12));

  OK(crossfft_plan_inverse(plan, &inverse));
  crossfft_plan_destroy(plan);
  OK(crossfft_execute(inverse, crossfft_on_host(bins, 6), crossfft_on_host(back, 9)));
  CHECK(near(back, signals, 9));
  crossfft_plan_destroy(inverse);
}

static void every_field_of_a_transform(void) {
  const crossfft_transform padded = {.size = sizeof padded,
                                     .shape = CROSSFFT_LIST(4),
                                     .direction = CROSSFFT_INVERSE,
                                     .norm = CROSSFFT_NORM_ORTHO,
                                     .out_strides = CROSSFFT_LIST(2),
                                     .in_shape = CROSSFFT_LIST(2)};
  double re[7] = {0};
  double im[7] = {0};
  crossfft_plan* plan;
  OK(crossfft_plan_create(CROSSFFT_COMPLEX_F64, CROSSFFT_SPLIT_F64, &padded, NULL, &plan));
  OK(crossfft_execute(plan, crossfft_on_host((const double[]){0, 0, 2, 0}, 2),
                      crossfft_split(crossfft_on_host(re, 7), crossfft_on_host(im, 7))));
  CHECK(near(re, (const double[]){1, 0, 0, 0, -1, 0, 0}, 7));
  CHECK(near(im, (const double[]){0, 0, 1, 0, 0, 0, -1}, 7));
  crossfft_plan_destroy(plan);

  const crossfft_transform cosine = {
      .size = sizeof cosine, .shape = CROSSFFT_LIST(3), .in_place = 1, .kind = CROSSFFT_DCT1};
  double data[] = {1, 2, 4};
  OK(crossfft_plan_create(CROSSFFT_REAL_F64, CROSSFFT_REAL_F64, &cosine, NULL, &plan));
  OK(crossfft_execute(plan, crossfft_on_host(data, 3), crossfft_on_host(data, 3)));
  CHECK(near(data, (const double[]){9, -3, 1}, 3));
  crossfft_plan_destroy(plan);
}

static void converter_samples(void) {
  float bins[6];
  crossfft_plan* plan;
  crossfft_plan* inverse;
  OK(crossfft_plan_create(CROSSFFT_REAL_I16, CROSSFFT_COMPLEX_F32, &of_four, NULL, &plan));
  OK(crossfft_execute(plan, crossfft_on_host((const int16_t[]){1, 2, 3, 4}, 4),
                      crossfft_on_host(bins, 3)));
  for (int i = 0; i < 6; ++i) CHECK(bins[i] == ramp_bins[i]);
  REFUSED("no inverse", crossfft_plan_inverse(plan, &inverse));
  crossfft_plan_destroy(plan);
}

static void tasks(void) {
  double bins[6];
  crossfft_plan* plan;
  crossfft_task* good;
  crossfft_task* bad;
  OK(plan_real(&of_four, NULL, &plan));
  OK(crossfft_submit(plan, crossfft_on_host(ramp, 4), crossfft_on_host(bins, 3), &good));
  OK(crossfft_submit(plan, crossfft_on_host(ramp, 3), crossfft_on_host(bins, 3), &bad));
  crossfft_plan_destroy(plan);
  OK(crossfft_task_wait(good));
  CHECK(crossfft_task_ready(good) && near(bins, ramp_bins, 6));
  REFUSED("input holds 3", crossfft_task_wait(bad));
  crossfft_task_destroy(good);
  crossfft_task_destroy(bad);
}

static void buffers_on_the_gpu(void) {
  crossfft_buffer* signal;
  crossfft_buffer* spectrum;
  crossfft_workspace* workspace;
  crossfft_plan* plan;
  crossfft_decision* decision;
  double re[3];
  double im[3];
  if (lacks_gpu()) return;
  OK(crossfft_buffer_create(CROSSFFT_REAL_F64, 4, CROSSFFT_DEVICE, 0, &signal));
  OK(crossfft_buffer_create(CROSSFFT_SPLIT_F64, 3, CROSSFFT_DEVICE, 0, &spectrum));
  OK(crossfft_workspace_create(&workspace));
  const crossfft_options options = {.size = sizeof options,
                                    .policy = CROSSFFT_POLICY_GPU,
                                    .memory = CROSSFFT_DEVICE,
                                    .workspace = workspace};
  OK(crossfft_plan_create(CROSSFFT_REAL_F64, CROSSFFT_SPLIT_F64, &of_four, &options, &plan));
  crossfft_workspace_destroy(workspace);
  const crossfft_view in = crossfft_buffer_view(signal);
  const crossfft_view out = crossfft_buffer_view(spectrum);
  OK(crossfft_copy_on_stream(CROSSFFT_REAL_F64, crossfft_on_host(ramp, 4), in, NULL));
  OK(crossfft_execute_on_stream(plan, crossfft_on_device(in.data, 4), out, NULL));
  OK(crossfft_plan_check(plan));
  CHECK(crossfft_plan_check(NULL) == CROSSFFT_INVALID_ARGUMENT);
  OK(crossfft_copy(CROSSFFT_SPLIT_F64, out,
                   crossfft_split(crossfft_on_host(re, 3), crossfft_on_host(im, 3))));
  CHECK(near(re, (const double[]){10, -2, -2}, 3) && near(im, (const double[]){0, 2, 0}, 3));
  OK(crossfft_plan_decision(plan, CROSSFFT_DEVICE, &decision));
  CHECK(decision->backend == CROSSFFT_GPU && strcmp(decision->route, "resident") == 0);
  crossfft_decision_destroy(decision);
  crossfft_plan_destroy(plan);
  crossfft_buffer_destroy(signal);
  crossfft_buffer_destroy(spectrum);
}

static crossfft_backend choose_by_batch(const crossfft_request* request, void* points) {
  *(int64_t*)points = request->points;
  return request->batch > 1 ? CROSSFFT_GPU : CROSSFFT_CPU;
}

static int64_t backend_on(int64_t gpus, crossfft_options options) {
  const crossfft_transform rows = {
      .size = sizeof rows, .shape = CROSSFFT_LIST(16, 1024), .axes = CROSSFFT_LIST(1)};
  const crossfft_machine machine = {.size = sizeof machine, .cores = 4, .gpus = gpus};
  crossfft_decision* decision;
  options.size = sizeof options;
  if (crossfft_decide(CROSSFFT_REAL_F32, CROSSFFT_COMPLEX_F32, &rows, &options, &machine,
                      &decision)) {
    return -1;
  }
  const int64_t backend = decision->backend;
  CHECK(decision->size == sizeof *decision && strlen(decision->reason) > 0);
  crossfft_decision_destroy(decision);
  return backend;
}

static void policies(void) {
  typedef crossfft_options options;
  int64_t points = 0;
  CHECK(backend_on(1, (options){.policy = CROSSFFT_POLICY_BY_SIZE}) == CROSSFFT_GPU);
  CHECK(backend_on(0, (options){.policy = CROSSFFT_POLICY_BY_SIZE}) == CROSSFFT_CPU);
  CHECK(backend_on(1, (options){.policy = CROSSFFT_POLICY_BY_SIZE, .batched_points = 20000}) ==
        CROSSFFT_CPU);
  CHECK(backend_on(1, (options){.policy = CROSSFFT_POLICY_CPU}) == CROSSFFT_CPU);
  CHECK(backend_on(1, (options){.expected_runs = 1}) == CROSSFFT_CPU);
  CHECK(backend_on(2, (options){.policy = CROSSFFT_POLICY_GPU, .device = 1}) == CROSSFFT_GPU);
  CHECK(backend_on(1, (options){.policy = CROSSFFT_POLICY_GPU, .device = 1}) == -1);
  CHECK(backend_on(1, (options){.policy = CROSSFFT_POLICY_CUSTOM,
                                .choose = choose_by_batch,
                                .context = &points}) == CROSSFFT_GPU);
  CHECK(points == 1024);
  CHECK(backend_on(1, (options){.choose = choose_by_batch}) == -1);
  CHECK(strstr(crossfft_last_error(), "context are for CROSSFFT_POLICY_CUSTOM") != NULL);
}

static void measured_candidates(void) {
  const crossfft_options options = {.size = sizeof options, .policy = CROSSFFT_POLICY_MEASURE};
  crossfft_decision* decision;
  OK(crossfft_decide(CROSSFFT_REAL_F64, CROSSFFT_COMPLEX_F64, &of_four, &options, NULL, &decision));
  CHECK(decision->candidate_count > 0 && decision->candidates[0].seconds > 0);
  CHECK(strcmp(decision->candidates[0].route, decision->route) == 0);
  crossfft_decision_destroy(decision);
}

static void structs_of_other_releases(void) {
  struct {
    crossfft_options known;
    int64_t unknown;
  } newer = {{.size = sizeof newer}, 0};
  crossfft_plan* plan;
  OK(plan_real(&of_four, &newer.known, &plan));
  crossfft_plan_destroy(plan);
  newer.unknown = 1;
  FAILS(CROSSFFT_UNSUPPORTED, "upgrade the library", plan_real(&of_four, &newer.known, &plan));
  newer.known.size = sizeof(void*);
  REFUSED("must be sizeof(crossfft_options)", plan_real(&of_four, &newer.known, &plan));
  CHECK(plan == NULL);

  /* The first release's structs, by the places of their fields, must always be read alike. */
  const int64_t transform[15] = {sizeof transform, (intptr_t)&four, 1, [6] = CROSSFFT_NORM_FORWARD};
  const int64_t options[14] = {sizeof options, CROSSFFT_POLICY_CPU};
  void* const copies[] = {malloc(sizeof transform), malloc(sizeof options)};
  double bins[6];
  OK(plan_real(memcpy(copies[0], transform, sizeof transform),
               memcpy(copies[1], options, sizeof options), &plan));
  OK(crossfft_execute(plan, crossfft_on_host(ramp, 4), crossfft_on_host(bins, 3)));
  CHECK(bins[0] == 2.5);
  crossfft_plan_destroy(plan);
  free(copies[0]);
  free(copies[1]);
}

static void bad_arguments(void) {
  crossfft_transform wrong = of_four;
  crossfft_plan* plan;
  crossfft_buffer* buffer;
  double bins[6] = {0};
  int64_t length = 0;
  REFUSED("transform is a null", plan_real(NULL, NULL, &plan));
  REFUSED("the place for the result", plan_real(&of_four, NULL, NULL));
  REFUSED("the place for the result", crossfft_plan_decision(NULL, CROSSFFT_HOST, NULL));
  REFUSED("names no crossfft_type",
          crossfft_plan_create(0, CROSSFFT_REAL_F32, &of_four, NULL, &plan));
  REFUSED("differ in precision",
          crossfft_plan_create(CROSSFFT_REAL_F32, CROSSFFT_COMPLEX_F64, &of_four, NULL, &plan));
  REFUSED("only an input",
          crossfft_plan_create(CROSSFFT_COMPLEX_F32, CROSSFFT_REAL_I16, &of_four, NULL, &plan));
  wrong.norm = (int64_t)1 << 32;
  REFUSED("norm is 4294967296", plan_real(&wrong, NULL, &plan));
  wrong.shape.values = NULL;
  REFUSED("shape.values is a null", plan_real(&wrong, NULL, &plan));
  FAILS(CROSSFFT_NO_DEVICE, "GPU",
        crossfft_buffer_create(CROSSFFT_REAL_F32, 1, CROSSFFT_DEVICE, 99, &buffer));
  FAILS(CROSSFFT_OUT_OF_MEMORY, "host memory",
        crossfft_buffer_create(CROSSFFT_REAL_F32, (size_t)1 << 50, CROSSFFT_HOST, 0, &buffer));
  REFUSED("plan is a null",
          crossfft_execute(NULL, crossfft_on_host(ramp, 4), crossfft_on_host(bins, 3)));

  OK(plan_real(&of_four, NULL, &plan));
  const crossfft_view in = crossfft_on_host(ramp, 4);
  const crossfft_view out = crossfft_on_host(bins, 3);
  REFUSED("output holds 2", crossfft_execute(plan, in, crossfft_on_host(bins, 2)));
  REFUSED("not split", crossfft_execute(plan, in, crossfft_split(out, out)));
  REFUSED("different kinds",
          crossfft_execute(plan, in, crossfft_split(out, crossfft_on_pinned(bins, 3))));
  REFUSED("no imag array", crossfft_copy(CROSSFFT_SPLIT_F64, crossfft_on_host(ramp, 3), out));
  CHECK(bins[0] == 0);
  crossfft_plan_destroy(plan);
  crossfft_plan_destroy(NULL);
  OK(crossfft_next_fast_length(997, &length));
  CHECK(length == 1000);
}

static void* fail_elsewhere(void* unused) {
  CHECK(strcmp(crossfft_last_error(), "") == 0);
  REFUSED("task is a null", crossfft_task_wait(NULL));
  return unused;
}

static void messages_by_thread(void) {
  pthread_t thread;
  REFUSED("fast is a null", crossfft_next_fast_length(1, NULL));
  CHECK(pthread_create(&thread, NULL, fail_elsewhere, NULL) == 0 &&
        pthread_join(thread, NULL) == 0);
  CHECK(strstr(crossfft_last_error(), "fast is a null") != NULL);
}

const test_case interface_tests[] = {
    {strided_batch_and_inverse, "a strided batch gives its bins, and its inverse the signals"},
    {every_field_of_a_transform, "every field of a transform has its meaning"},
    {converter_samples, "int16 samples are taken at face value"},
    {tasks, "a task outlives its plan and keeps its error"},
    {buffers_on_the_gpu, "buffers, copies and plans work on the GPU"},
    {policies, "each policy decides as in C++"},
    {measured_candidates, "a measured decision lists its candidates"},
    {structs_of_other_releases, "structs of older and newer releases are read by their size"},
    {bad_arguments, "bad arguments get a status and a message"},
    {messages_by_thread, "each thread has its own message"},
    {NULL, NULL}};
