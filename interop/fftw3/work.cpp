#include "interop/fftw3/work.hpp"

#include <cmath>

#include "core/system/affinity.hpp"
#include "interop/fftw3/real.hpp"
#include "interop/fftw3/settings.hpp"

namespace crossfft::fftw3 {
namespace {

constexpr Index least_gpu_points = 8192;  // as for Policy::by_size()

constinit std::atomic<double> seconds_lost{0};
constinit std::atomic<bool> cuda_started{false};
constinit std::atomic<bool> has_warned{false};

/// On each of FFTW's threads. A real transform has half as many.
double butterflies(const Request& request) {
  const auto complex_points = static_cast<double>(request.bytes()) / (request.is_double ? 16 : 8);
  return complex_points / 2 * std::log2(static_cast<double>(request.length())) / request.threads;
}

}  // namespace

const char* Work::why_it_stays(const Request& request) {
  const Rule rule = settings().rule;
  if (rule == Rule::cpu) return "the policy asks for the CPU";
  if (rule != Rule::gpu && request.points() < least_gpu_points) return "too small for the GPU";
  return request.why_only_fftw();
}

Work::Work(Request request)
    : request_(std::move(request)),
      entry_(settings().ledger != nullptr ? &settings().ledger->entry(request_.name()) : nullptr),
      arbiter_(2 * request_.bytes(), static_cast<int>(core::process_cores().count())) {
  if (const char* const why = why_it_stays(request_)) {
    settle(State::fftw, why);
  } else if (settings().rule == Rule::gpu) {
    move_to_gpu("the policy asks for the GPU");
  } else if (settings().rule == Rule::by_size) {
    move_to_gpu("large enough for the GPU");
  }
}

void Work::count_plan() const {
  if (entry_ != nullptr) ++entry_->plans;
}

GpuPlan Work::take_unused_plan() {
  return state_ == State::fftw ? std::move(gpu_plan_) : GpuPlan();
}

void Work::consider_moving() noexcept {
  const std::unique_lock lock(judging_, std::try_to_lock);
  if (!lock || state_ != State::undecided) return;
  const bool measures = settings().rule == Rule::measure;
  if (!measures && !arbiter_.is_timed() && arbiter_.is_repaid_at_once(butterflies(request_))) {
    move_to_gpu("one run is long enough to repay starting CUDA");
  } else if (arbiter_.should_move(
                 cuda_started || measures ? 0 : Arbiter::start_seconds - seconds_lost)) {
    move_to_gpu("it had run long enough on FFTW to repay moving");
  }
}

void Work::move_to_gpu(std::string_view reason) {
  const core::Stopwatch clock;
  const auto [status, cause] = gpu_plan_.make(request_);
  const bool reached_gpu = status == CROSSFFT_OK || status >= CROSSFFT_OUT_OF_MEMORY;
  if (reached_gpu) cuda_started = true;
  if (Ledger* const ledger = settings().ledger; ledger != nullptr && reached_gpu) {
    ledger->gpu_planning.add(clock.seconds());
  }
  if (status == CROSSFFT_OK) return settle(State::gpu, reason);
  settle(State::fftw, cause);
  if (status == CROSSFFT_NO_DEVICE && settings().rule == Rule::gpu && !has_warned.exchange(true)) {
    warn("CROSSFFT_POLICY asks for the GPU, but " + cause + "; FFTW runs everything");
  }
}

bool Work::run_on_gpu(const Arrays& arrays) noexcept {
  const core::Stopwatch clock;
  const auto [status, cause] = gpu_plan_.run(arrays);
  // Arrays that do not suit the plan are refused before anything is written. FFTW may take them.
  if (status == CROSSFFT_INVALID_ARGUMENT || status == CROSSFFT_UNSUPPORTED) {
    explain(cause);
    return false;
  }
  if (status != CROSSFFT_OK) {
    if (request_.in_place && status != CROSSFFT_NO_DEVICE) {
      give_up("the GPU failed during " + request_.name() + ", whose data is now lost: " + cause);
    }
    settle(State::fftw, cause);
    return false;
  }
  const double seconds = clock.seconds();
  if (entry_ != nullptr) entry_->gpu.add(seconds);
  const std::unique_lock lock(judging_, std::try_to_lock);
  if (lock && !arbiter_.count_gpu(seconds)) {
    settle(State::fftw, "the GPU was tried, and was slower");
  }
  return true;
}

void Work::count_fftw(double seconds) {
  if (entry_ != nullptr) entry_->fftw.add(seconds);
  if (state_ != State::undecided) return;
  const std::unique_lock lock(judging_, std::try_to_lock);
  if (!lock || state_ != State::undecided) return;
  const double saving = arbiter_.count_fftw(seconds);
  if (saving > 0) seconds_lost += saving;
  explain(saving > 0 ? "it did not run long enough to repay moving to the GPU"
                     : "FFTW is faster than moving the data");
}

void Work::settle(State state, std::string_view reason) {
  explain(reason);
  state_ = state;
}

void Work::explain(std::string_view reason) const {
  if (entry_ != nullptr) entry_->reason.set(reason);
}

}  // namespace crossfft::fftw3
