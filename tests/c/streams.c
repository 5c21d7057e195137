/* Signals that come in blocks. */
#include <math.h>

#include "tests/c/check.h"
#include "tests/c/sums.h"

/* Feeds `count` elements of `width` doubles, `step` at a time, and finishes. Returns how many
 * elements of `out_width` doubles came out. */
static size_t feed_all(crossfft_stream* stream, const void* in, size_t count, size_t width,
                       size_t step, void* out, size_t out_width) {
  size_t total = 0;
  size_t foretold = 0;
  size_t written = 0;
  for (size_t at = 0; at < count; at += step, total += written) {
    const size_t length = count - at < step ? count - at : step;
    OK(crossfft_stream_push_size(stream, length, &foretold));
    OK(crossfft_stream_push(stream, crossfft_on_host((const double*)in + at * width, length),
                            crossfft_on_host((double*)out + total * out_width, foretold),
                            &written));
    CHECK(written == foretold);
  }
  OK(crossfft_stream_finish_size(stream, &foretold));
  OK(crossfft_stream_finish(stream, crossfft_on_host((double*)out + total * out_width, foretold),
                            &written));
  return total + written;
}

static void averages_so_far(void) {
  const crossfft_welch_settings settings = {.size = sizeof settings, .segment = 8};
  const crossfft_view nowhere = {0};
  double x[40];
  double y[40];
  crossfft_stream* welch;
  crossfft_stream* cross;
  crossfft_spectrum* power;
  crossfft_spectrum* csd;
  crossfft_spectrum* coherence;
  fill_noise(x, 40, 7);
  fill_noise(y, 40, 8);
  OK(crossfft_welch_stream_create(CROSSFFT_REAL_F64, 2, &settings, chosen, &welch));
  OK(crossfft_cross_stream_create(CROSSFFT_REAL_F64, &settings, chosen, &cross));
  for (int j = 0; j < 40; ++j) {
    const double both[] = {x[j], y[j]};
    OK(crossfft_stream_push(welch, VIEW(both), nowhere, NULL));
    OK(crossfft_stream_push(cross, VIEW(both), nowhere, NULL));
  }
  OK(crossfft_stream_spectrum(welch, &power));
  OK(crossfft_stream_relation(cross, CROSSFFT_CSD, &csd));
  OK(crossfft_stream_relation(cross, CROSSFFT_COHERENCE, &coherence));
  CHECK(power->bins == 5 && power->count == 10 && power->frequencies[4] == 0.5);
  CHECK(power->segment == 8 && power->segments == 9 && csd->count == 5);
  CHECK(csd->type == CROSSFFT_COMPLEX_F64 && coherence->type == CROSSFFT_REAL_F64);
  for (int bin = 0; bin < 5; ++bin) {
    const double complex xy = cross_density(x, y, 40, 8, bin);
    const double complex yy = cross_density(y, y, 40, 8, bin);
    CHECK(cabs(power->values[5 + bin] - yy) < 1e-11);
    CHECK(near(csd->values + 2 * bin, &xy, 2));
    CHECK(cabs(coherence->values[bin] - xy * conj(xy) / (cross_density(x, x, 40, 8, bin) * yy)) <
          1e-11);
  }
  crossfft_spectrum_destroy(power);
  crossfft_spectrum_destroy(csd);
  crossfft_spectrum_destroy(coherence);

  REFUSED("multiple of 2", crossfft_stream_push(welch, crossfft_on_host(x, 3), nowhere, NULL));
  REFUSED("only a stream of two signals", crossfft_stream_relation(welch, CROSSFFT_CSD, &csd));
  REFUSED("only a stream of Welch's", crossfft_stream_spectrum(cross, &power));
  REFUSED("only a convolver's", crossfft_stream_prepare(welch, 64));
  OK(crossfft_stream_finish(welch, nowhere, NULL));
  REFUSED("empty so far", crossfft_stream_spectrum(welch, &power));
  crossfft_stream_destroy(welch);
  crossfft_stream_destroy(cross);
}

static void streamed_stft_and_back(void) {
  const crossfft_stft_settings settings = {.size = sizeof settings, .segment = 8};
  double signal[40];
  double back[40];
  double complex bins[11 * 5];
  size_t lost = 1;
  crossfft_stream* forward;
  crossfft_stream* inverse;
  crossfft_segmentation* cut;
  crossfft_decision* decision;
  fill_noise(signal, 40, 9);
  OK(crossfft_stft_stream_create(CROSSFFT_REAL_F64, CROSSFFT_COMPLEX_F64, 1, &settings, chosen,
                                 &forward));
  OK(crossfft_inverse_stft_stream_create(CROSSFFT_REAL_F64, 1, &settings, chosen, &inverse));
  REFUSED("out holds 4",
          crossfft_stream_push(forward, VIEW(signal), crossfft_on_host(bins, 4), NULL));
  CHECK(feed_all(forward, signal, 40, 1, 7, bins, 2) == COUNT(bins));
  for (int i = 0; i < 11 * 5; ++i) {
    CHECK(cabs(bins[i] - segment_bin(signal, 40, i / 5 * 4 - 4, 8, 0, i % 5, 8) / 4) < 1e-12);
  }
  CHECK(feed_all(inverse, bins, COUNT(bins), 2, 15, back, 1) == 40 && near(back, signal, 40));

  OK(crossfft_stream_segmentation(forward, &cut));
  CHECK(cut->bins == 5 && cut->hop == 4);
  crossfft_segmentation_destroy(cut);
  OK(crossfft_stream_decision(forward, &decision));
  CHECK((decision->backend == CROSSFFT_GPU) == (chosen->policy == CROSSFFT_POLICY_GPU));
  crossfft_decision_destroy(decision);
  OK(crossfft_stream_lost_samples(inverse, NULL, 0, &lost));
  CHECK(lost == 0);
  REFUSED("only an inverse STFT", crossfft_stream_lost_samples(forward, NULL, 0, &lost));
  REFUSED("has a segmentation", crossfft_stream_segmentation(inverse, &cut));
  crossfft_stream_destroy(forward);
  crossfft_stream_destroy(inverse);
}

static void streamed_convolution(void) {
  double taps[100];
  double signal[200];
  double out[299];
  fill_noise(taps, 100, 10);
  fill_noise(signal, 200, 11);
  for (int is_prepared = 0; is_prepared < 2; ++is_prepared) {
    crossfft_stream* stream;
    crossfft_decision* decision;
    OK(crossfft_convolver_stream_create(CROSSFFT_REAL_F64, CROSSFFT_REAL_F64, 1, VIEW(taps), NULL,
                                        is_prepared ? NULL : chosen, &stream));
    if (is_prepared) OK(crossfft_stream_prepare(stream, 32));
    CHECK(feed_all(stream, signal, 200, 1, 32, out, 1) == 299);
    for (int j = 0; j < 299; ++j) {
      CHECK(fabs(out[j] - convolved_at(signal, 200, taps, 100, j)) < 1e-11);
    }
    OK(crossfft_stream_decision(stream, &decision));
    CHECK((strstr(decision->reason, "real time") != NULL) == is_prepared);
    crossfft_decision_destroy(decision);
    OK(crossfft_stream_push(stream, VIEW(signal), VIEW(out), NULL));
    REFUSED("before the first push", crossfft_stream_prepare(stream, 32));
    crossfft_stream_destroy(stream);
  }
}

static void bad_streams(void) {
  const crossfft_view nowhere = {0};
  crossfft_stream* stream;
  size_t written = 1;
  REFUSED("channels is 0", crossfft_welch_stream_create(CROSSFFT_REAL_F32, 0, NULL, NULL, &stream));
  REFUSED("stream is a null", crossfft_stream_push(stream, nowhere, nowhere, &written));
  CHECK(written == 0);
  crossfft_stream_destroy(stream);
}

const test_case stream_tests[] = {
    {averages_so_far, "streams give the spectra of their samples so far, until they finish"},
    {streamed_stft_and_back, "a streamed STFT gives its bins, and its inverse the signal"},
    {streamed_convolution, "a stream convolves, also when it is prepared for real time"},
    {bad_streams, "a stream that could not be made is null, and is refused"},
    {NULL, NULL}};
