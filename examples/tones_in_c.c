/* Finds the tone in each of 64 channels, from C.
 * cc tones_in_c.c $(pkg-config --cflags --libs crossfft) -lm */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <crossfft/crossfft.h>

enum { channels = 64, samples = 1024, bins = samples / 2 + 1 };

static void check(crossfft_status status) {
  if (status == CROSSFFT_OK) return;
  fprintf(stderr, "%s\n", crossfft_last_error());
  exit(1);
}

int main(void) {
  static float signals[channels][samples];
  static float complex spectra[channels][bins];
  const double turn = 8 * atan(1);
  for (int channel = 0; channel < channels; ++channel) {
    for (int j = 0; j < samples; ++j) {
      signals[channel][j] = (float)cos(turn * (channel + 1) * j / samples);
    }
  }

  const crossfft_transform rows = {
      .size = sizeof rows, .shape = CROSSFFT_LIST(channels, samples), .axes = CROSSFFT_LIST(1)};
  const crossfft_options options = {.size = sizeof options, .policy = CROSSFFT_POLICY_BY_SIZE};
  crossfft_plan* plan;
  check(crossfft_plan_create(CROSSFFT_REAL_F32, CROSSFFT_COMPLEX_F32, &rows, &options, &plan));
  check(crossfft_execute(plan, crossfft_on_host(signals, channels * samples),
                         crossfft_on_host(spectra, channels * bins)));

  int found = 0;
  for (int channel = 0; channel < channels; ++channel) {
    found += cabsf(spectra[channel][channel + 1] - 0.5F * samples) < 0.01F;
  }
  crossfft_decision* decision;
  check(crossfft_plan_decision(plan, CROSSFFT_HOST, &decision));
  printf("%d of %d channels have their tone in its bin\n%s\n", found, channels, decision->reason);
  crossfft_decision_destroy(decision);
  crossfft_plan_destroy(plan);
  return found == channels ? 0 : 1;
}
