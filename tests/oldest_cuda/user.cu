// A user's CUDA file: the public headers and their templates, as nvcc's front end reads them.
#include <cuda_runtime.h>

#include <array>
#include <crossfft/spectral.hpp>
#include <span>

namespace cf = crossfft;
using c64 = std::complex<float>;

static_assert(std::ranges::borrowed_range<cf::View<float>>);
static_assert(!std::ranges::borrowed_range<cf::Buffer<float>>);

__global__ void halve(float2* bins) { bins[threadIdx.x].x /= 2; }

void plans(float* samples, float2* bins, cudaStream_t stream) {
  const cf::Plan<float, c64> plan({.shape = {4, 64}, .axes = {1}}, {.policy = cf::Policy::gpu()});
  const auto spectra = cf::on_device(cf::as_complex(bins), plan.output_size());
  plan.execute(cf::on_device(samples, plan.input_size()), spectra, cf::Stream{stream});
  halve<<<1, 33, 0, stream>>>(bins);
  plan.inverse().submit(spectra, cf::on_device(samples, plan.input_size())).wait();

  std::vector<float> re(8);
  std::array<float, 8> im{};
  cf::Plan<cf::Split<float>>({.shape = {8}, .in_place = true}).execute({re, im});
  cf::Plan<float, c64>({.shape = {6}, .in_place = true}).execute(cf::as_complex(re));
  cf::Plan<float>({.shape = {8}, .kind = cf::Kind::dct2}).execute(re, std::span(im));
  cf::decide<c64>(cf::from_many({.n = {8}, .batch = 2}), {}, {.cores = 4});
}

void memory(std::vector<float2>& pairs, cudaStream_t stream) {
  const cf::View view = cf::as_complex(pairs);
  const cf::Pinned pinned(view);
  cf::Buffer<c64> buffer(view.size(), cf::Memory::device);
  cf::copy(pinned, buffer, cf::Stream{stream});
  cf::copy(buffer.view().subview(1), view.subview(1));
}

std::vector<double> one_call(const std::vector<double>& x) {
  const auto bins = cf::ifftshift(cf::fftshift(cf::full_spectrum(cf::rfft(x), x.size())));
  return cf::irfft(cf::fft(cf::ifft(bins)), x.size());
}

struct DeviceImage {
  static constexpr int rank() { return 2; }
  int extent(int axis) const;
  int stride(int axis) const;
  float* data_handle() const;
};

cf::NdArray<float> shaped(DeviceImage image, cf::Buffer<c64>& bins, cudaStream_t stream) {
  const auto spectrum = cf::with_shape(bins, {8, 5});
  cf::Plan(cf::on_device(image), spectrum)
      .execute(cf::on_device(image), spectrum, cf::Stream{stream});
  cf::Filter<float>(cf::transform_of(image, image), spectrum).execute(cf::on_device(image));
  return cf::irfftn(cf::rfftn(cf::on_device(image), {.axes = {0, 1}}));
}

cf::Spectrum spectral(const std::vector<std::int16_t>& x, const std::vector<float>& taps) {
  const cf::Stft<std::int16_t> stft({{x.size()}}, {.segment = 64, .window = cf::Window::kaiser(8)});
  cf::Buffer<c64> bins(stft.output_size());
  std::vector<float> y = cf::convolve(x, taps, cf::Mode::same);
  stft.execute(x, bins);
  stft.inverse().execute(bins, y);
  cf::Welch<std::int16_t>({{x.size()}}).execute(x, y);
  cf::Convolver<std::int16_t>({{x.size()}}, taps, {.mode = cf::Mode::same}).execute(x, y);

  cf::WelchStream<float>(1).push(cf::ConvolverStream<float>(1, taps).push(y));
  cf::InverseStftStream<float>(1).push(cf::StftStream<float>(1).push(y));
  return cf::welch(cf::correlate(y, std::vector<c64>(3)), {.sample_rate = 48000});
}
