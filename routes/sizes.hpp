// The sizes at which the routes change their ways. docs/performance.md says how they were measured.
#pragma once

#include "core/problem/element.hpp"

namespace crossfft::routes::sizes {

using core::GiB;
using core::Index;
using core::KiB;
using core::MiB;

// A tile and its two scratch copies fit a core's second-level cache.
constexpr Index cpu_tile_bytes = 128 * KiB;
constexpr Index cpu_least_tile_bytes = 32 * KiB;
// Of the transforms in a tile of an operation, which has as much again in its other arrays.
constexpr Index cpu_operation_tile_bytes = 128 * KiB;
// Scratch memory this small lies on the stack: leasing it would take as long as a short transform.
constexpr Index cpu_stack_bytes = 8 * KiB;
// From here a batch is streamed through the cores' caches, if its transforms fit them.
constexpr Index cpu_streaming_bytes = 64 * MiB;
constexpr Index cpu_streamed_item_bytes = 512 * KiB;
// Interleaved channels are gathered a cache line or more at a time.
constexpr Index cpu_run_bytes = 128;
// Strided data that fits the first two levels of cache is not worth repacking.
constexpr Index cpu_strided_bytes = 64 * KiB;

// Bounds the scratch memory of repacking. Smaller tiles lose more to launches than the cache wins.
constexpr Index gpu_tile_bytes = 128 * MiB;
// Of an operation on resident data, so that its steps find a tile in the cache.
constexpr Index gpu_operation_tile_bytes = 16 * MiB;
// Of a step that repacks nothing, whose library may still need as much scratch memory.
constexpr Index gpu_step_bytes = 1 * GiB;
constexpr Index gpu_run_bytes = 256;

// Partial sums of a spectrum let more threads work on it, but must be cleared and added up.
constexpr Index sums_bytes = 32 * MiB;
constexpr Index cpu_sums_bytes = 40 * KiB;  // for each thread

// One chunk goes up, one is transformed and one comes down, with one to spare.
constexpr Index lanes = 4;
// With nothing to copy, a second lane only fills the gaps between kernels. It divides `lanes`.
constexpr Index resident_lanes = 2;
// The copy engines need rows this long; shorter ones are read by a kernel.
constexpr Index copied_row_bytes = 256;
constexpr Index chunk_run_bytes = 4 * KiB;

// Pinned memory is lent in buffers, which a ring divides into slots. A ring must be deep, or one
// slow thread stalls PCIe.
constexpr Index staging_buffer_bytes = 8 * MiB;
constexpr Index ring_bytes = 32 * MiB;
constexpr Index most_ring_slots = 16;
constexpr Index staging_limit_bytes = 256 * MiB;
// What one thread copies at a time.
constexpr Index slice_bytes = 128 * KiB;
// Results this large would only push other data out of the cache, so they bypass it.
constexpr Index streaming_bytes = 16 * MiB;
// Inputs this small would be sent from the cores' own caches, which is slower than from memory.
constexpr Index cached_input_bytes = 48 * MiB;

}  // namespace crossfft::routes::sizes
