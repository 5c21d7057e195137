#include "tests/c/sums.h"

#include <math.h>

const double full_turn = 6.283185307179586477;

void fill_noise(double* values, size_t count, unsigned seed) {
  for (size_t i = 0; i < count; ++i) {
    seed = seed * 1664525 + 1013904223;
    values[i] = (double)(seed >> 16) / 32768 - 1;
  }
}

double hann_at(int place, int length) { return 0.5 - 0.5 * cos(full_turn * place / length); }

double complex segment_bin(const double* signal, int count, int first, int length, double offset,
                           int bin, int points) {
  double complex sum = 0;
  for (int j = 0; j < length; ++j) {
    const double sample = first + j >= 0 && first + j < count ? signal[first + j] : 0;
    sum += (sample - offset) * hann_at(j, length) * cexp(-I * full_turn * j * bin / points);
  }
  return sum;
}

static double complex detrended_bin(const double* segment, int length, int bin) {
  double mean = 0;
  for (int j = 0; j < length; ++j) mean += segment[j] / length;
  return segment_bin(segment, length, 0, length, mean, bin, length);
}

double complex cross_density(const double* x, const double* y, int count, int length, int bin) {
  const double window_energy = 3.0 * length / 8;
  double complex sum = 0;
  int segments = 0;
  for (int first = 0; first + length <= count; first += length / 2, ++segments) {
    sum += conj(detrended_bin(x + first, length, bin)) * detrended_bin(y + first, length, bin);
  }
  return sum * (bin == 0 || 2 * bin == length ? 1 : 2) / segments / window_energy;
}

double convolved_at(const double* signal, int count, const double* taps, int tap_count, int place) {
  double sum = 0;
  for (int j = 0; j < tap_count; ++j) {
    if (place - j >= 0 && place - j < count) sum += taps[j] * signal[place - j];
  }
  return sum;
}
