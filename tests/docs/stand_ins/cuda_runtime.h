/* As much of CUDA as the manual's fragments name, so that they compile where there is none. */
#pragma once

using cudaStream_t = struct CUstream_st*;
int cudaStreamSynchronize(cudaStream_t stream);
