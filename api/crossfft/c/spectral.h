/** @file
 * Spectral plans and convolution, for C. Include crossfft.h.
 *
 * Samples have a real or complex type, never a split one. Results are F64 for F64 samples, and
 * otherwise F32. `settings` and `options` may be null. The plans never run in place. */
#ifndef CROSSFFT_C_SPECTRAL_H
#define CROSSFFT_C_SPECTRAL_H

#include <crossfft/c/plans.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
/* NOLINTBEGIN(modernize-use-using) */

/** The arrays of a spectral plan. */
typedef struct crossfft_samples {
  size_t size;
  crossfft_list shape;       /**< the signal's, after any batch axes such as channels */
  crossfft_list in_strides;  /**< {1, channels} reads interleaved channels; empty: packed */
  crossfft_list out_strides; /**< one per axis of the output; empty: packed */
} crossfft_samples;

/** @name Windows and segments */

enum {
  CROSSFFT_WINDOW_HANN,
  CROSSFFT_WINDOW_RECTANGULAR,
  CROSSFFT_WINDOW_HAMMING,
  CROSSFFT_WINDOW_BLACKMAN,
  CROSSFFT_WINDOW_FLAT_TOP,
  CROSSFFT_WINDOW_KAISER,
  CROSSFFT_WINDOW_CUSTOM
};

/** A segment's window. Named ones are periodic. It will never gain a field. */
typedef struct crossfft_window {
  int64_t name;         /**< one of the `CROSSFFT_WINDOW_` constants */
  double beta;          /**< for CROSSFFT_WINDOW_KAISER */
  const double* values; /**< for CROSSFFT_WINDOW_CUSTOM */
  size_t count;         /**< of those values; it replaces `segment` */
} crossfft_window;

/** Writes the window's `length` values, such as a plan takes for weights. */
crossfft_status crossfft_window_values(crossfft_window window, int64_t length, double* values);

/** The `overlap` of segments that share no sample, since 0 stands for the default. */
enum { CROSSFFT_NO_OVERLAP = -1 };
/* These two start at 1, since Welch's method and the STFT have different defaults. */
enum { CROSSFFT_DETREND_CONSTANT = 1, CROSSFFT_DETREND_NONE, CROSSFFT_DETREND_LINEAR };
enum { CROSSFFT_SCALING_DENSITY = 1, CROSSFFT_SCALING_SPECTRUM, CROSSFFT_SCALING_NONE };

/** How a signal is cut. Only the library makes these. */
typedef struct crossfft_segmentation {
  size_t size;
  const double* frequencies; /**< one-sided for real samples; as `fftfreq` for complex ones */
  size_t bins;
  int64_t segment;   /**< samples in each segment */
  int64_t hop;       /**< samples from one segment to the next */
  int64_t segments;  /**< in each channel; for a stream, so far */
  double first_time; /**< of the first segment's middle */
  double time_step;
} crossfft_segmentation;

/** For a plan of Welch's method, of two signals or of the STFT. */
crossfft_status crossfft_plan_segmentation(const crossfft_plan* plan,
                                           crossfft_segmentation** segmentation);
void crossfft_segmentation_destroy(crossfft_segmentation* segmentation);

/** @name Welch's method */

enum { CROSSFFT_AVERAGE_MEAN, CROSSFFT_AVERAGE_MEDIAN, CROSSFFT_AVERAGE_MAX };

/** How Welch's method cuts, windows and scales a signal. */
typedef struct crossfft_welch_settings {
  size_t size;
  double sample_rate; /**< 0: 1 */
  int64_t segment;    /**< samples; 0: 256 */
  int64_t overlap;    /**< samples, or CROSSFFT_NO_OVERLAP; 0: half a segment */
  crossfft_window window;
  int64_t detrend;    /**< 0: CROSSFFT_DETREND_CONSTANT */
  int64_t scaling;    /**< 0: CROSSFFT_SCALING_DENSITY */
  int64_t fft_length; /**< the length to which segments are zero-padded; 0: not at all */
  int64_t average;    /**< one of the `CROSSFFT_AVERAGE_` constants */
} crossfft_welch_settings;

/** A plan from {samples} to {bins} of real powers. */
crossfft_status crossfft_welch_create(crossfft_type in, const crossfft_samples* samples,
                                      const crossfft_welch_settings* settings,
                                      const crossfft_options* options, crossfft_plan** plan);

/** What is found of two signals: conj(X) Y, their coherence, or the response from x to y. */
typedef int crossfft_relation;
enum { CROSSFFT_CSD, CROSSFFT_COHERENCE, CROSSFFT_RESPONSE_H1, CROSSFFT_RESPONSE_H2 };

/** A plan from two arrays of {samples} to {bins}, which are complex but for a coherence. */
crossfft_status crossfft_cross_create(crossfft_relation relation, crossfft_type in,
                                      const crossfft_samples* samples,
                                      const crossfft_welch_settings* settings,
                                      const crossfft_options* options, crossfft_plan** plan);
/** Joins two signals, which lie in one kind of memory, into the input of such a plan. */
crossfft_view crossfft_pair(crossfft_view x, crossfft_view y);

/** @name The short-time Fourier transform */

enum { CROSSFFT_EDGES_ZEROS, CROSSFFT_EDGES_NONE, CROSSFFT_EDGES_REFLECT };
enum {
  CROSSFFT_OUTPUT_COMPLEX = 1,
  CROSSFFT_OUTPUT_MAGNITUDE,
  CROSSFFT_OUTPUT_POWER,
  CROSSFFT_OUTPUT_DECIBEL
};

/** How the STFT cuts, windows and scales a signal. */
typedef struct crossfft_stft_settings {
  size_t size;
  double sample_rate; /**< 0: 1 */
  int64_t segment;    /**< samples; 0: 256 */
  int64_t overlap;    /**< samples, or CROSSFFT_NO_OVERLAP; 0: half a segment */
  crossfft_window window;
  int64_t detrend;           /**< 0: CROSSFFT_DETREND_NONE */
  int64_t scaling;           /**< 0: CROSSFFT_SCALING_SPECTRUM */
  int64_t fft_length;        /**< the length to which segments are zero-padded; 0: not at all */
  int64_t edges;             /**< one of the `CROSSFFT_EDGES_` constants */
  int64_t output;            /**< 0: complex for a complex result, and power for a real one */
  int64_t hop;               /**< samples from one segment to the next, in place of `overlap` */
  int64_t whole_segments;    /**< drops a last segment that more zeros would have to fill */
  double decibel_floor;      /**< the least value of CROSSFFT_OUTPUT_DECIBEL; 0: none */
  int64_t has_decibel_floor; /**< makes a floor of 0 count too */
} crossfft_stft_settings;

/** A plan from {samples} to {segments, bins}, which are real or complex as `out` says. */
crossfft_status crossfft_stft_create(crossfft_type in, crossfft_type out,
                                     const crossfft_samples* samples,
                                     const crossfft_stft_settings* settings,
                                     const crossfft_options* options, crossfft_plan** plan);
/** A plan that undoes an STFT of that shape and those settings, to samples of the type `out`. */
crossfft_status crossfft_inverse_stft_create(crossfft_type out, const crossfft_samples* samples,
                                             const crossfft_stft_settings* settings,
                                             const crossfft_options* options, crossfft_plan** plan);
/** Counts the samples of each channel that no window of an inverse STFT reaches, and writes the
 * places of up to `capacity` of them. */
crossfft_status crossfft_plan_lost_samples(const crossfft_plan* plan, int64_t* places,
                                           size_t capacity, size_t* count);

/** @name Convolution */

enum { CROSSFFT_MODE_FULL, CROSSFFT_MODE_SAME, CROSSFFT_MODE_VALID };

/** Which outputs a convolution gives, and the shape of its kernel. */
typedef struct crossfft_convolver_settings {
  size_t size;
  int64_t mode;               /**< one of the `CROSSFFT_MODE_` constants */
  int64_t correlate;          /**< correlates instead of convolving */
  crossfft_list kernel_shape; /**< {rows, columns} or {planes, rows, columns}; empty: one axis */
  int64_t per_channel;        /**< the taps are one such kernel after another, for each channel */
} crossfft_convolver_settings;

/** A plan that convolves each channel with a kernel, which has the type `out` and is copied. */
crossfft_status crossfft_convolver_create(crossfft_type in, crossfft_type out,
                                          const crossfft_samples* samples, crossfft_view kernel,
                                          const crossfft_convolver_settings* settings,
                                          const crossfft_options* options, crossfft_plan** plan);

/** @name Whole signals */

/** What is kept of a signal before its envelope is taken. */
typedef struct crossfft_envelope_settings {
  size_t size;
  double sample_rate; /**< 0: 1 */
  double low;         /**< the band's first frequency; if both ends are 0, all is kept */
  double high;        /**< its last */
} crossfft_envelope_settings;

/** A plan from real samples to their analytic signal. */
crossfft_status crossfft_hilbert_create(crossfft_type in, const crossfft_samples* samples,
                                        const crossfft_options* options, crossfft_plan** plan);
/** A plan for the magnitude of the analytic signal, or of complex samples. */
crossfft_status crossfft_envelope_create(crossfft_type in, const crossfft_samples* samples,
                                         const crossfft_envelope_settings* settings,
                                         const crossfft_options* options, crossfft_plan** plan);
/** A plan from {samples} to {length} that span the same time. */
crossfft_status crossfft_resampler_create(crossfft_type in, const crossfft_samples* samples,
                                          int64_t length, const crossfft_options* options,
                                          crossfft_plan** plan);

/* NOLINTEND(modernize-use-using) */
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
