/** @file
 * crossfft for C99 and later. Names and meanings are those of the C++ interface.
 *
 * A function that can fail returns a status, and leaves its message for crossfft_last_error().
 * What it would have made is then null. Every `destroy` accepts null.
 *
 * A struct that starts with `size` may gain fields at its end. Set `size` to its sizeof and start
 * the rest at zero, which is every field's default. Such structs hold enumerators and flags as
 * int64_t, so that no new field can hide in padding. */
#ifndef CROSSFFT_CROSSFFT_H
#define CROSSFFT_CROSSFFT_H

#include <crossfft/c/filters.h>
#include <crossfft/c/plans.h>
#include <crossfft/c/spectral.h>
#include <crossfft/c/streams.h>

#endif
