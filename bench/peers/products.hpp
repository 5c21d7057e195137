#pragma once

#include <cstdint>

namespace bench {

/// Multiplies numbers in device memory, on the default stream.
void scale_on_gpu(float* values, std::int64_t count, float scale);
void scale_on_gpu(double* values, std::int64_t count, double scale);

/// Multiplies each packed row of complex floats by one row of factors, likewise.
void multiply_on_gpu(void* values, int count, const void* factors, int length);

}  // namespace bench
