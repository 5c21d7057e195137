#pragma once

#include <cstdint>

namespace bench {

/// Multiplies numbers in device memory, on the default stream.
void scale_on_gpu(float* values, std::int64_t count, float scale);
void scale_on_gpu(double* values, std::int64_t count, double scale);

}  // namespace bench
