/* As much of CUDA as the manual's fragments name, so that they compile where there is none. */
#pragma once

using cudaStream_t = struct CUstream_st*;
int cudaStreamSynchronize(cudaStream_t stream);

using cudaGraph_t = struct CUgraph_st*;
enum cudaStreamCaptureMode { cudaStreamCaptureModeGlobal };
int cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
int cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
