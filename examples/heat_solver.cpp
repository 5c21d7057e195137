// Solves du/dt = laplacian(u) - u. The field stays on the GPU between crossfft's transforms and
// the program's own kernels, and one time step is captured as a CUDA graph.
#include "examples/heat_solver.hpp"

#include <crossfft/crossfft.hpp>
#include <iostream>
#include <numbers>

namespace cf = crossfft;

int main() {
  if (cf::gpu_count() == 0) {
    std::cout << "this example needs a GPU, but " << cf::system_info().no_gpu_reason << '\n';
    return 77;
  }
  constexpr int n = 512;
  constexpr int steps = 50;
  constexpr float step_time = 0.002F;
  const cf::Plan<float, std::complex<float>> forward(
      {.shape = {n, n}},
      {.memory = cf::Memory::device, .may_overwrite_input = true, .workspace = cf::Workspace()});
  const auto back = forward.inverse();

  const auto wave = [](int j) {
    return std::cos(2 * std::numbers::pi * (2 * (j % n) + 3 * (j / n % n)) / n);
  };
  std::vector<float> values(forward.input_size());
  for (int j = 0; j < n * n; ++j) values[j] = static_cast<float>(wave(j));
  cf::Buffer<float> field(forward.input_size(), cf::Memory::device);
  cf::Buffer<std::complex<float>> bins(forward.output_size(), cf::Memory::device);
  cf::copy(values, field);

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t time_step = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  forward.execute(field, bins, cf::Stream{stream});
  diffuse(bins.data(), n, step_time, stream);
  back.execute(bins, field, cf::Stream{stream});
  cool(field.data(), n * n, std::exp(-step_time), stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&time_step, graph, 0);
  for (int step = 0; step < steps; ++step) cudaGraphLaunch(time_step, stream);
  cudaStreamSynchronize(stream);
  cudaGraphExecDestroy(time_step);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    std::cerr << cudaGetErrorString(status) << '\n';
    return 1;
  }

  cf::copy(field, values);
  const double decay = std::exp(-(2 * 2 + 3 * 3 + 1) * steps * step_time);
  double error = 0;
  for (int j = 0; j < n * n; ++j) error += std::abs(values[j] - decay * wave(j)) / (n * n);
  std::cout << "the wave has decayed to " << values[0] << " (exactly " << decay
            << "), with a mean error of " << error << '\n';
  return error < 1e-5 ? 0 : 1;
}
