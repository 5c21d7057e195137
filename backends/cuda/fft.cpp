#include <vector>

#include "backends/cuda/context.hpp"
#include "backends/cuda/status.hpp"
#include "core/system/failure.hpp"

namespace crossfft::cuda {
namespace {

using core::Index;
using core::Problem;

cufftType type_of(const Problem& problem) {
  const bool single = problem.precision() == core::Scalar::f32;
  if (problem.type == core::Type::r2c) return single ? CUFFT_R2C : CUFFT_D2Z;
  if (problem.type == core::Type::c2r) return single ? CUFFT_C2R : CUFFT_Z2D;
  return single ? CUFFT_C2C : CUFFT_Z2Z;
}

class Fft final : public core::Step {
 public:
  Fft(const Context& context, bool inverse)
      : context_(context),
        cufft_(context.libraries()),
        direction_(inverse ? CUFFT_INVERSE : CUFFT_FORWARD) {
    check(cufft_.create(&plan_), "starting cuFFT");
  }
  ~Fft() override {
    context_.release([this] { cufft_.destroy(plan_); });
  }

  cufftResult make(const Problem& problem, const core::ManyLayout& in,
                   const core::ManyLayout& out) {
    using Sizes = std::vector<long long>;
    Sizes lengths(problem.lengths().begin(), problem.lengths().end());
    Sizes in_embed(in.embed.begin(), in.embed.end());
    Sizes out_embed(out.embed.begin(), out.embed.end());
    check(cufft_.set_auto_allocation(plan_, 0), "planning with cuFFT");
    // Without both embeds cuFFT would ignore the strides and distances.
    return cufft_.make_plan(plan_, static_cast<int>(lengths.size()), lengths.data(),
                            in_embed.data(), in.stride, in.distance, out_embed.data(), out.stride,
                            out.distance, type_of(problem), problem.batch(), &work_bytes_);
  }

  Index scratch_bytes() const override { return static_cast<Index>(work_bytes_); }

  void enqueue(core::Data in, core::Data out, std::byte* scratch,
               core::QueueId queue) const override {
    if (queue != queue_) {
      check(cufft_.set_stream(plan_, reinterpret_cast<cudaStream_t>(queue)),
            "giving cuFFT its stream");
      queue_ = queue;
    }
    if (work_bytes_ > 0 && scratch != work_area_) {
      check(cufft_.set_work_area(plan_, scratch), "giving cuFFT its work area");
      work_area_ = scratch;
    }
    check(cufft_.execute(plan_, in.re, out.re, direction_), "running cuFFT");
  }

 private:
  const Context& context_;
  const Libraries& cufft_;
  cufftHandle plan_ = 0;
  int direction_;
  std::size_t work_bytes_ = 0;
  mutable core::QueueId queue_ = nullptr;
  mutable std::byte* work_area_ = nullptr;
};

/// Planning uses the legacy stream, which would invalidate the capture of a blocking one.
void refuse_blocking_capture() {
  auto capture = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(cudaStreamLegacy, &capture) != cudaErrorStreamCaptureImplicit) return;
  cudaGetLastError();
  core::fail(Errc::unsupported,
             "cuFFT cannot plan while a blocking stream is being captured; make the plan first, "
             "with Options::memory set to where its data will be");
}

/// On a full GPU cuFFT cannot load its kernels, and calls that an internal error.
bool is_nearly_full() {
  constexpr std::size_t room_for_kernels = 64 * core::MiB;
  std::size_t free = 0;
  std::size_t total = 0;
  return cudaMemGetInfo(&free, &total) == cudaSuccess && free < room_for_kernels;
}

}  // namespace

core::Planned<core::Step> plan_fft(const Context& context, const Problem& problem) {
  const auto in = core::as_many(problem.in, problem.batch_rank);
  const auto out = core::as_many(problem.out, problem.batch_rank);
  if (!in || !out) return core::Declined{"cuFFT needs nested strides and one batch distance"};
  refuse_blocking_capture();

  try {
    auto fft = std::make_unique<Fft>(context, problem.inverse);
    const cufftResult status = fft->make(problem, *in, *out);
    static std::atomic<bool> planned_before{false};
    if (!planned_before.exchange(true)) Context::watch_exit();
    if (status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED ||
        status == CUFFT_NOT_IMPLEMENTED) {
      return core::Declined{
          core::text("cuFFT refuses ", describe(problem), " (", name_of(status), ")")};
    }
    check(status, status == CUFFT_INTERNAL_ERROR
                      ? "planning with cuFFT (which is best done before any stream is captured)"
                      : "planning with cuFFT");
    // Planning uploads its tables on the legacy stream, for which a non-blocking one does not wait.
    check(cudaStreamSynchronize(cudaStreamLegacy), "planning with cuFFT");
    return fft;
  } catch (const Error& error) {
    if (!is_nearly_full()) throw;
    core::fail(Errc::out_of_memory, "the GPU is full: ", core::cause(error.what()));
  }
}

}  // namespace crossfft::cuda
