/** @file
 * Weights and filters, for C. Include crossfft.h.
 *
 * Factors are real or complex, F32 or F64. They are copied, from any kind of memory. */
#ifndef CROSSFFT_C_FILTERS_H
#define CROSSFFT_C_FILTERS_H

#include <crossfft/c/plans.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/** @name Weights */

/** One vector for each transformed axis, in the order of `axes`. An empty one leaves it alone. */
crossfft_status crossfft_weights_per_axis(crossfft_type type, const crossfft_view* vectors,
                                          size_t count, crossfft_weights** weights);
/** One packed array, with the side's shape less its batch axes. */
crossfft_status crossfft_weights_array(crossfft_type type, crossfft_view values,
                                       crossfft_weights** weights);
/** The plans that were made with the weights do not need them. */
void crossfft_weights_destroy(crossfft_weights* weights);

/** @name Filters */

/** A plan that transforms, multiplies by a factor for each bin of one transform, and transforms
 * back. Its output has the transform's `shape` and the type `in`, with int16 widened to F32. */
crossfft_status crossfft_filter_create(crossfft_type in, const crossfft_transform* transform,
                                       crossfft_type response_type, crossfft_view response,
                                       const crossfft_options* options, crossfft_plan** plan);
/** The extents of the bins, less the batch axes. It is empty if the plan is no filter. */
crossfft_list crossfft_response_shape(const crossfft_plan* plan);
/** Replaces the response without planning again. The filter must be idle. */
crossfft_status crossfft_set_response(crossfft_plan* plan, crossfft_type type,
                                      crossfft_view response);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
