/** @file
 * Signals that come in blocks, for C. Include crossfft.h.
 *
 * Types and settings are those of the plans in spectral.h. */
#ifndef CROSSFFT_C_STREAMS_H
#define CROSSFFT_C_STREAMS_H

#include <crossfft/c/spectral.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
/* NOLINTBEGIN(modernize-use-using) */

/** It has nothing to do with a CUDA stream. One thread at a time may use it. */
typedef struct crossfft_stream crossfft_stream;

/** @name Making a stream */

/** It writes no results; crossfft_stream_spectrum() gives them. */
crossfft_status crossfft_welch_stream_create(crossfft_type in, int64_t channels,
                                             const crossfft_welch_settings* settings,
                                             const crossfft_options* options,
                                             crossfft_stream** stream);
/** Its two channels are x and y. It writes no results; crossfft_stream_relation() gives them. */
crossfft_status crossfft_cross_stream_create(crossfft_type in,
                                             const crossfft_welch_settings* settings,
                                             const crossfft_options* options,
                                             crossfft_stream** stream);
/** Its results are {segments, channels, bins}. */
crossfft_status crossfft_stft_stream_create(crossfft_type in, crossfft_type out, int64_t channels,
                                            const crossfft_stft_settings* settings,
                                            const crossfft_options* options,
                                            crossfft_stream** stream);
/** It undoes such a stream. */
crossfft_status crossfft_inverse_stft_stream_create(crossfft_type out, int64_t channels,
                                                    const crossfft_stft_settings* settings,
                                                    const crossfft_options* options,
                                                    crossfft_stream** stream);
/** Each output comes with the last sample that it needs. */
crossfft_status crossfft_convolver_stream_create(crossfft_type in, crossfft_type out,
                                                 int64_t channels, crossfft_view kernel,
                                                 const crossfft_convolver_settings* settings,
                                                 const crossfft_options* options,
                                                 crossfft_stream** stream);
/** Readies a convolver's stream for blocks of up to that many samples a channel, before the first
 * is pushed. From then on pushing and finishing neither plan, allocate nor lock. */
crossfft_status crossfft_stream_prepare(crossfft_stream* stream, int64_t largest_block);
void crossfft_stream_destroy(crossfft_stream* stream);

/** @name Feeding it */

/** Takes a block of any size in host or pinned memory, its channels interleaved. The results that
 * it completes go to the start of `out`, and their number to `written` if that is not null. If
 * `out` is too small for them, the call fails and takes nothing. */
crossfft_status crossfft_stream_push(crossfft_stream* stream, crossfft_view block,
                                     crossfft_view out, size_t* written);
/** Writes the results that are left, if any, and readies the stream for another signal. */
crossfft_status crossfft_stream_finish(crossfft_stream* stream, crossfft_view out, size_t* written);
/** How many elements the next call would write: a push of `count` elements, or a finish. */
crossfft_status crossfft_stream_push_size(const crossfft_stream* stream, size_t count,
                                          size_t* size);
crossfft_status crossfft_stream_finish_size(const crossfft_stream* stream, size_t* size);

/** @name What it has found */

/** An estimate from all the samples so far. Only the library makes these. */
typedef struct crossfft_spectrum {
  size_t size;
  const double* frequencies;
  size_t bins;
  const double* values; /**< the bins of one channel after another; complex ones are pairs */
  size_t count;         /**< of values, where a complex one counts as one */
  int64_t type;         /**< CROSSFFT_REAL_F64 or CROSSFFT_COMPLEX_F64 */
  int64_t segment;      /**< samples in each segment */
  int64_t segments;     /**< how many were averaged */
} crossfft_spectrum;

/** For a stream of Welch's method. More samples may follow. */
crossfft_status crossfft_stream_spectrum(const crossfft_stream* stream,
                                         crossfft_spectrum** spectrum);
/** For a stream of two signals. More samples may follow. */
crossfft_status crossfft_stream_relation(const crossfft_stream* stream, crossfft_relation relation,
                                         crossfft_spectrum** spectrum);
void crossfft_spectrum_destroy(crossfft_spectrum* spectrum);

/** For a stream of the STFT. */
crossfft_status crossfft_stream_segmentation(const crossfft_stream* stream,
                                             crossfft_segmentation** segmentation);
/** As crossfft_plan_lost_samples(), if the segments so far were the last. */
crossfft_status crossfft_stream_lost_samples(const crossfft_stream* stream, int64_t* places,
                                             size_t capacity, size_t* count);
/** The decision for the largest block of work so far. Its route is empty before the first. */
crossfft_status crossfft_stream_decision(const crossfft_stream* stream,
                                         crossfft_decision** decision);

/* NOLINTEND(modernize-use-using) */
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
