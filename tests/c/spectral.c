/* Spectral plans and convolution. */
#include <math.h>

#include "tests/c/check.h"
#include "tests/c/sums.h"

static const int64_t forty = 40;
static const crossfft_samples of_forty = {.size = sizeof of_forty, .shape = {&forty, 1}};
static const crossfft_welch_settings by_eights = {.size = sizeof by_eights, .segment = 8};

static void windows(void) {
  const double own[] = {3, 1};
  const double bessel_i0_of_2 = 2.2795853023360673;
  double values[4];
  OK(crossfft_window_values((crossfft_window){0}, 4, values));
  CHECK(near(values, (const double[]){0, 0.5, 1, 0.5}, 4));
  OK(crossfft_window_values((crossfft_window){.name = CROSSFFT_WINDOW_HAMMING}, 4, values));
  CHECK(near(values, (const double[]){0.08, 0.54, 1, 0.54}, 4));
  OK(crossfft_window_values((crossfft_window){.name = CROSSFFT_WINDOW_KAISER, .beta = 2}, 2,
                            values));
  CHECK(near(values, (const double[]){1 / bessel_i0_of_2, 1}, 2));
  OK(crossfft_window_values((crossfft_window){CROSSFFT_WINDOW_CUSTOM, 0, own, 2}, 2, values));
  CHECK(near(values, own, 2));
  REFUSED("window.name is 7", crossfft_window_values((crossfft_window){.name = 7}, 4, values));
  REFUSED("window.beta is for", crossfft_window_values((crossfft_window){.beta = 2}, 4, values));
  REFUSED("window.values is for",
          crossfft_window_values((crossfft_window){.values = own, .count = 2}, 2, values));
  REFUSED("window.values is a null",
          crossfft_window_values((crossfft_window){.name = CROSSFFT_WINDOW_CUSTOM}, 4, values));
}

static void welch_by_default(void) {
  const crossfft_samples stereo = {
      .size = sizeof stereo, .shape = CROSSFFT_LIST(2, 512), .in_strides = CROSSFFT_LIST(1, 2)};
  double interleaved[2 * 512];
  double right[512];
  double power[2 * 129];
  crossfft_plan* plan;
  fill_noise(interleaved, COUNT(interleaved), 1);
  for (int j = 0; j < 512; ++j) right[j] = interleaved[2 * j + 1];
  OK(crossfft_welch_create(CROSSFFT_REAL_F64, &stereo, NULL, chosen, &plan));
  run_once(plan, VIEW(interleaved), VIEW(power));
  for (int bin = 0; bin < 129; ++bin) {
    CHECK(cabs(power[129 + bin] - cross_density(right, right, 512, 256, bin)) < 1e-11);
  }
}

static void every_setting_of_welch(void) {
  const crossfft_welch_settings settings = {.size = sizeof settings,
                                            .sample_rate = 80,
                                            .segment = 4,
                                            .overlap = CROSSFFT_NO_OVERLAP,
                                            .window = {.name = CROSSFFT_WINDOW_RECTANGULAR},
                                            .detrend = CROSSFFT_DETREND_NONE,
                                            .scaling = CROSSFFT_SCALING_SPECTRUM,
                                            .fft_length = 8,
                                            .average = CROSSFFT_AVERAGE_MAX};
  int16_t burst[40] = {[8] = 3, 3, 3, 3};
  float power[5];
  crossfft_plan* plan;
  crossfft_segmentation* cut;
  OK(crossfft_welch_create(CROSSFFT_REAL_I16, &of_forty, &settings, chosen, &plan));
  OK(crossfft_plan_segmentation(plan, &cut));
  run_once(plan, VIEW(burst), VIEW(power));
  CHECK(fabsf(power[0] - 9) < 1e-5F && fabsf(power[2]) < 1e-5F);
  CHECK(cut->size == sizeof *cut && cut->segment == 4 && cut->hop == 4 && cut->segments == 10);
  CHECK(cut->bins == 5 && near(cut->frequencies, (const double[]){0, 10, 20, 30, 40}, 5));
  CHECK(cut->time_step == 0.05);
  crossfft_segmentation_destroy(cut);
}

static void two_signals(void) {
  double x[40];
  double y[40];
  double complex found[4][5];
  fill_noise(x, 40, 1);
  fill_noise(y, 40, 2);
  for (crossfft_relation relation = CROSSFFT_CSD; relation <= CROSSFFT_RESPONSE_H2; ++relation) {
    crossfft_plan* plan;
    OK(crossfft_cross_create(relation, CROSSFFT_REAL_F64, &of_forty, &by_eights, chosen, &plan));
    CHECK((crossfft_output_type(plan) == CROSSFFT_REAL_F64) == (relation == CROSSFFT_COHERENCE));
    REFUSED("y is missing", crossfft_execute(plan, VIEW(x), VIEW(found[0])));
    REFUSED(
        "x or y holds 39",
        crossfft_execute(plan, crossfft_pair(VIEW(x), crossfft_on_host(y, 39)), VIEW(found[0])));
    REFUSED(
        "x and y lie in different",
        crossfft_execute(plan, crossfft_pair(VIEW(x), crossfft_on_pinned(y, 40)), VIEW(found[0])));
    run_once(plan, crossfft_pair(VIEW(x), VIEW(y)), VIEW(found[relation]));
  }
  for (int bin = 0; bin < 5; ++bin) {
    const double complex xx = cross_density(x, x, 40, 8, bin);
    const double complex xy = cross_density(x, y, 40, 8, bin);
    const double complex yy = cross_density(y, y, 40, 8, bin);
    const double* const coherence = (const double*)found[CROSSFFT_COHERENCE];
    CHECK(cabs(found[CROSSFFT_CSD][bin] - xy) < 1e-11);
    CHECK(cabs(coherence[bin] - xy * conj(xy) / (xx * yy)) < 1e-11);
    CHECK(cabs(found[CROSSFFT_RESPONSE_H1][bin] - xy / xx) < 1e-11);
    CHECK(cabs(found[CROSSFFT_RESPONSE_H2][bin] - yy / conj(xy)) < 1e-9);
  }
}

static void stft_and_back(void) {
  const crossfft_stft_settings settings = {.size = sizeof settings, .segment = 8, .overlap = 6};
  double signal[40];
  double back[2][40];
  double complex bins[21 * 5];
  crossfft_plan* plan;
  crossfft_plan* inverses[2];
  fill_noise(signal, 40, 3);
  OK(crossfft_stft_create(CROSSFFT_REAL_F64, CROSSFFT_COMPLEX_F64, &of_forty, &settings, chosen,
                          &plan));
  OK(crossfft_plan_inverse(plan, &inverses[0]));
  OK(crossfft_inverse_stft_create(CROSSFFT_REAL_F64, &of_forty, &settings, chosen, &inverses[1]));
  run_once(plan, VIEW(signal), VIEW(bins));
  for (int i = 0; i < 21 * 5; ++i) {
    CHECK(cabs(bins[i] - segment_bin(signal, 40, i / 5 * 2 - 4, 8, 0, i % 5, 8) / 4) < 1e-12);
  }
  for (int i = 0; i < 2; ++i) {
    run_once(inverses[i], VIEW(bins), VIEW(back[i]));
    CHECK(near(back[i], signal, 40));
  }
}

static void spectrogram(void) {
  crossfft_stft_settings settings = {.size = sizeof settings,
                                     .segment = 8,
                                     .scaling = CROSSFFT_SCALING_NONE,
                                     .output = CROSSFFT_OUTPUT_DECIBEL,
                                     .hop = 7,
                                     .whole_segments = 1};
  const double floors[] = {-3, 0};
  double signal[40];
  double levels[6 * 5];
  crossfft_plan* plan;
  crossfft_plan* inverse;
  fill_noise(signal, 40, 4);
  for (int pass = 0; pass < 2; ++pass) {
    settings.decibel_floor = floors[pass];
    settings.has_decibel_floor = pass;
    OK(crossfft_stft_create(CROSSFFT_REAL_F64, CROSSFFT_REAL_F64, &of_forty, &settings, chosen,
                            &plan));
    REFUSED("complex STFT", crossfft_plan_inverse(plan, &inverse));
    run_once(plan, VIEW(signal), VIEW(levels));
    for (int i = 0; i < 6 * 5; ++i) {
      const double level = 20 * log10(cabs(segment_bin(signal, 40, i / 5 * 7 - 4, 8, 0, i % 5, 8)));
      CHECK(fabs(levels[i] - fmax(level, floors[pass])) < 1e-9);
    }
  }
}

static void lost_samples(void) {
  const crossfft_stft_settings bare = {
      .size = sizeof bare, .segment = 8, .edges = CROSSFFT_EDGES_NONE};
  int64_t places[] = {-1, -1};
  size_t count = 0;
  crossfft_plan* plan;
  crossfft_segmentation* cut;
  OK(crossfft_inverse_stft_create(CROSSFFT_REAL_F32, &of_forty, &bare, chosen, &plan));
  OK(crossfft_plan_lost_samples(plan, NULL, 0, &count));
  CHECK(count == 1); /* Hann starts at 0 */
  OK(crossfft_plan_lost_samples(plan, places, 2, &count));
  CHECK(places[0] == 0 && places[1] == -1);
  REFUSED("has a segmentation", crossfft_plan_segmentation(plan, &cut));
  crossfft_plan_destroy(plan);
}

static void convolution(void) {
  const crossfft_samples images = {.size = sizeof images, .shape = CROSSFFT_LIST(2, 2, 3)};
  const crossfft_convolver_settings matching = {.size = sizeof matching,
                                                .mode = CROSSFFT_MODE_VALID,
                                                .correlate = 1,
                                                .kernel_shape = CROSSFFT_LIST(2, 2),
                                                .per_channel = 1};
  const double pixels[] = {1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6};
  const double complex patterns[] = {1, 0, 0, 10, 0, I, 0, 0};
  const double taps[] = {1, -2, 4};
  double signal[40];
  double out[42];
  double complex matches[4];
  crossfft_plan* plan;
  fill_noise(signal, 40, 5);
  OK(crossfft_convolver_create(CROSSFFT_REAL_F64, CROSSFFT_REAL_F64, &of_forty, VIEW(taps), NULL,
                               chosen, &plan));
  run_once(plan, VIEW(signal), VIEW(out));
  for (int j = 0; j < 42; ++j) CHECK(fabs(out[j] - convolved_at(signal, 40, taps, 3, j)) < 1e-12);

  OK(crossfft_convolver_create(CROSSFFT_REAL_F64, CROSSFFT_COMPLEX_F64, &images, VIEW(patterns),
                               &matching, chosen, &plan));
  run_once(plan, VIEW(pixels), VIEW(matches));
  CHECK(near(matches, (const double[]){51, 0, 62, 0, 0, -2, 0, -3}, 8));
}

static void whole_signals(void) {
  const crossfft_envelope_settings upper = {
      .size = sizeof upper, .sample_rate = 400, .low = 60, .high = 120};
  double tones[40];
  double complex analytic[40];
  double envelope[40];
  double faster[100];
  crossfft_plan* plan;
  for (int j = 0; j < 40; ++j) tones[j] = cos(full_turn * j / 40) + 3 * cos(full_turn * 9 * j / 40);
  OK(crossfft_hilbert_create(CROSSFFT_REAL_F64, &of_forty, chosen, &plan));
  run_once(plan, VIEW(tones), VIEW(analytic));
  OK(crossfft_envelope_create(CROSSFFT_REAL_F64, &of_forty, &upper, chosen, &plan));
  run_once(plan, VIEW(tones), VIEW(envelope));
  OK(crossfft_resampler_create(CROSSFFT_REAL_F64, &of_forty, 100, chosen, &plan));
  run_once(plan, VIEW(tones), VIEW(faster));
  for (int j = 0; j < 40; ++j) {
    CHECK(cabs(analytic[j] - cexp(I * full_turn * j / 40) - 3 * cexp(I * full_turn * 9 * j / 40)) <
          1e-12);
    CHECK(fabs(envelope[j] - 3) < 1e-12);
  }
  for (int j = 0; j < 100; ++j) {
    CHECK(fabs(faster[j] - cos(full_turn * j / 100) - 3 * cos(full_turn * 9 * j / 100)) < 1e-12);
  }
}

static void pair_on_the_gpu(void) {
  double signals[2 * 40];
  double complex density[2][5];
  crossfft_buffer* samples;
  crossfft_buffer* bins;
  crossfft_plan* plan;
  crossfft_task* task;
  if (lacks_gpu()) return;
  fill_noise(signals, COUNT(signals), 6);
  OK(crossfft_buffer_create(CROSSFFT_REAL_F64, 80, CROSSFFT_DEVICE, 0, &samples));
  OK(crossfft_buffer_create(CROSSFFT_COMPLEX_F64, 5, CROSSFFT_DEVICE, 0, &bins));
  OK(crossfft_copy(CROSSFFT_REAL_F64, VIEW(signals), crossfft_buffer_view(samples)));
  const double* const x = crossfft_buffer_view(samples).data;
  const crossfft_view pair =
      crossfft_pair(crossfft_on_device(x, 40), crossfft_on_device(x + 40, 40));
  OK(crossfft_cross_create(CROSSFFT_CSD, CROSSFFT_REAL_F64, &of_forty, &by_eights, NULL, &plan));
  OK(crossfft_execute_on_stream(plan, pair, crossfft_buffer_view(bins), NULL));
  OK(crossfft_copy(CROSSFFT_COMPLEX_F64, crossfft_buffer_view(bins), VIEW(density[0])));
  OK(crossfft_submit(plan, pair, VIEW(density[1]), &task));
  OK(crossfft_task_wait(task));
  for (int i = 0; i < 2 * 5; ++i) {
    CHECK(cabs(density[i / 5][i % 5] - cross_density(signals, signals + 40, 40, 8, i % 5)) < 1e-11);
  }
  crossfft_task_destroy(task);
  crossfft_plan_destroy(plan);
  crossfft_buffer_destroy(samples);
  crossfft_buffer_destroy(bins);
}

static void bad_spectral_arguments(void) {
  struct {
    crossfft_welch_settings known;
    int64_t unknown;
  } newer = {{.size = sizeof newer}, 1};
  const crossfft_type real = CROSSFFT_REAL_F32;
  const crossfft_type iq = CROSSFFT_COMPLEX_F32;
  const float taps[] = {1, 1};
  crossfft_welch_settings wrong = by_eights;
  crossfft_plan* plan;
  size_t count;
  REFUSED("samples is a null", crossfft_welch_create(real, NULL, NULL, NULL, &plan));
  REFUSED("type is split", crossfft_welch_create(CROSSFFT_SPLIT_F32, &of_forty, NULL, NULL, &plan));
  FAILS(CROSSFFT_UNSUPPORTED, "upgrade the library",
        crossfft_welch_create(real, &of_forty, &newer.known, NULL, &plan));
  wrong.overlap = 8;
  REFUSED("overlap is 8", crossfft_welch_create(real, &of_forty, &wrong, NULL, &plan));
  wrong.scaling = 4;
  REFUSED("scaling is 4", crossfft_welch_create(real, &of_forty, &wrong, NULL, &plan));
  wrong.size = 0;
  REFUSED("sizeof(crossfft_welch_settings)",
          crossfft_welch_create(real, &of_forty, &wrong, NULL, &plan));
  REFUSED("relation is 4", crossfft_cross_create(4, real, &of_forty, NULL, NULL, &plan));
  REFUSED("must be F32",
          crossfft_stft_create(real, CROSSFFT_COMPLEX_F64, &of_forty, NULL, NULL, &plan));
  REFUSED("only an input",
          crossfft_inverse_stft_create(CROSSFFT_REAL_I16, &of_forty, NULL, NULL, &plan));
  REFUSED("the kernel and the output must be too",
          crossfft_convolver_create(iq, real, &of_forty, VIEW(taps), NULL, NULL, &plan));
  REFUSED("the kernel is a null",
          crossfft_convolver_create(real, real, &of_forty, crossfft_on_host(NULL, 2), NULL, NULL,
                                    &plan));
  REFUSED("takes real ones", crossfft_hilbert_create(iq, &of_forty, NULL, &plan));
  REFUSED("length is 0", crossfft_resampler_create(real, &of_forty, 0, NULL, &plan));
  CHECK(plan == NULL);
  OK(crossfft_envelope_create(iq, &of_forty, NULL, chosen, &plan));
  REFUSED("only an inverse STFT", crossfft_plan_lost_samples(plan, NULL, 0, &count));
  crossfft_plan_destroy(plan);
}

const test_case spectral_tests[] = {
    {windows, "windows have their values, and refuse another window's fields"},
    {welch_by_default, "Welch's method has SciPy's defaults, and reads interleaved channels"},
    {every_setting_of_welch, "every setting of Welch's method has its meaning"},
    {two_signals, "two signals give their cross-spectrum, coherence and response"},
    {stft_and_back, "an STFT gives its segments' bins, and either inverse the signal"},
    {spectrogram, "a spectrogram has its hop, its whole segments and its floor"},
    {lost_samples, "an inverse STFT lists the samples that it loses"},
    {convolution, "signals are convolved, and images correlated channel by channel"},
    {whole_signals, "two tones give their analytic signal, a band's envelope and a new rate"},
    {pair_on_the_gpu, "a pair in device memory runs on a stream and as a task"},
    {bad_spectral_arguments, "bad types and settings get a message that names them"},
    {NULL, NULL}};
