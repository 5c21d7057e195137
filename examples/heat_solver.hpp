#pragma once

#include <cuda_runtime_api.h>

#include <complex>

/// Lets the n x (n/2 + 1) bins of a periodic square of side 2 pi diffuse for `time`.
void diffuse(std::complex<float>* bins, int n, float time, cudaStream_t stream);

/// Lets each of `count` temperatures cool by `factor`.
void cool(float* field, int count, float factor, cudaStream_t stream);
