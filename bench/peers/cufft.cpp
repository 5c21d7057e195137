#include <cuda_runtime_api.h>
#include <cufftXt.h>

#include <memory>
#include <stdexcept>

#include "bench/peers/peers.hpp"
#include "bench/peers/products.hpp"

namespace bench {
namespace {

void check(int status) {
  if (status != 0) {
    throw std::runtime_error("a peer's CUDA call failed with status " + std::to_string(status));
  }
}

/// Full of NaN, so that a contender which computes nothing cannot pass.
std::shared_ptr<void> device_array(Index bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, bytes));
  check(cudaMemset(data, 0xff, bytes));
  return {data, cudaFree};
}

class RawPlan {
 public:
  explicit RawPlan(const Job& job) : job_(job) {
    const bool single = job.precision == Precision::f32;
    cufftType type = single ? CUFFT_C2C : CUFFT_Z2Z;
    if (job.is_real(true)) type = single ? CUFFT_R2C : CUFFT_D2Z;
    if (job.is_real(false)) type = single ? CUFFT_C2R : CUFFT_Z2D;
    std::vector<int> lengths(job.lengths.begin(), job.lengths.end());
    check(cufftPlanMany(&plan_, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1, 0,
                        nullptr, 1, 0, type, static_cast<int>(job.batch)));
  }
  RawPlan(const RawPlan&) = delete;
  RawPlan& operator=(const RawPlan&) = delete;
  ~RawPlan() { cufftDestroy(plan_); }

  void launch_unscaled(void* in, void* out) const {
    check(cufftXtExec(plan_, in, out, job_.is_inverse() ? CUFFT_INVERSE : CUFFT_FORWARD));
  }

  void launch(void* in, void* out) const {
    launch_unscaled(in, out);
    if (!job_.is_inverse()) return;
    const Index count = job_.bytes(false) / job_.scalar_bytes();
    const double scale = 1 / static_cast<double>(job_.points());
    if (job_.precision == Precision::f64) {
      return scale_on_gpu(static_cast<double*>(out), count, scale);
    }
    scale_on_gpu(static_cast<float*>(out), count, static_cast<float>(scale));
  }

 private:
  Job job_;
  cufftHandle plan_ = 0;
};

}  // namespace

Runner raw_cufft(const Job& job, const void* in, void* out) {
  const Index bytes = job.bytes(true);
  const auto copy = job.type == Type::real_inverse ? device_array(bytes) : nullptr;
  return [=, plan = std::make_shared<RawPlan>(job)] {
    if (copy) check(cudaMemcpyAsync(copy.get(), in, bytes, cudaMemcpyDeviceToDevice));
    plan->launch(copy ? copy.get() : const_cast<void*>(in), out);
    check(cudaStreamSynchronize(nullptr));
  };
}

Runner unscaled_cufft(const Job& job, void* in, void* out) {
  return [=, plan = std::make_shared<RawPlan>(job)] {
    plan->launch_unscaled(in, out);
    check(cudaStreamSynchronize(nullptr));
  };
}

Runner cufft_filter(const Job& job, std::vector<std::complex<float>> response, void* in,
                    void* out) {
  Job back = job;
  back.type = job.is_real(true) ? Type::real_inverse : Type::inverse;
  for (auto& factor : response) factor /= static_cast<float>(job.points());
  const auto length = static_cast<int>(response.size());
  const Index bytes = length * Index{sizeof(response[0])};
  const auto factors = device_array(bytes);
  check(cudaMemcpy(factors.get(), response.data(), bytes, cudaMemcpyHostToDevice));
  return [=, forward = std::make_shared<RawPlan>(job), inverse = std::make_shared<RawPlan>(back),
          bins = device_array(job.bytes(false))] {
    forward->launch_unscaled(in, bins.get());
    multiply_on_gpu(bins.get(), static_cast<int>(job.batch) * length, factors.get(), length);
    inverse->launch_unscaled(bins.get(), out);
    check(cudaStreamSynchronize(nullptr));
  };
}

Runner copying_cufft(const Job& job, const void* in, void* out) {
  const Index up = job.bytes(true);
  const Index down = job.bytes(false);
  return [=, plan = std::make_shared<RawPlan>(job), source = device_array(up),
          result = device_array(down)] {
    check(cudaMemcpy(source.get(), in, up, cudaMemcpyHostToDevice));
    plan->launch(source.get(), result.get());
    check(cudaMemcpy(out, result.get(), down, cudaMemcpyDeviceToHost));
  };
}

Runner both_ways(Index bytes, const void* in, void* out) {
  const auto stream = [] {
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    return std::shared_ptr<CUstream_st>(made, cudaStreamDestroy);
  };
  return [=, up = stream(), down = stream(), source = device_array(bytes),
          result = device_array(bytes)] {
    check(cudaMemcpyAsync(source.get(), in, bytes, cudaMemcpyHostToDevice, up.get()));
    check(cudaMemcpyAsync(out, result.get(), bytes, cudaMemcpyDeviceToHost, down.get()));
    check(cudaStreamSynchronize(up.get()));
    check(cudaStreamSynchronize(down.get()));
  };
}

}  // namespace bench
