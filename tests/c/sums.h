/* Results straight from their definitions. */
#pragma once

#include <complex.h>
#include <stddef.h>

extern const double full_turn;

/* Numbers from -1 to 1 without a pattern, which differ for each seed. */
void fill_noise(double* values, size_t count, unsigned seed);

/* The periodic Hann window. */
double hann_at(int place, int length);

/* Bin `bin` of `points`, of the Hann-windowed samples from `first` on, less `offset`. The signal is
 * zero beyond its `count` samples. */
double complex segment_bin(const double* signal, int count, int first, int length, double offset,
                           int bin, int points);

/* The mean of conj(X) Y over Hann segments that overlap by half and have lost their means, as a
 * one-sided density at a sample rate of 1. */
double complex cross_density(const double* x, const double* y, int count, int length, int bin);

/* Output `place` of the full convolution. */
double convolved_at(const double* signal, int count, const double* taps, int tap_count, int place);
