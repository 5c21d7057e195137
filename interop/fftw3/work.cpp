#include "interop/fftw3/work.hpp"

#include "interop/fftw3/real.hpp"
#include "interop/fftw3/settings.hpp"

namespace crossfft::fftw3 {
namespace {

constexpr Index least_simd_points = 256;  // fewer gain less than passing them on takes
constexpr Index least_gpu_points = 8192;  // as for Policy::by_size()

// What must have been spent on FFTW, so that loading the library, and then planning one problem
// there, add little to it.
constexpr double least_program_seconds = 0.05;
constexpr double least_problem_seconds = 0.002;
// One run of this much takes longer than both.
constexpr Index bytes_worth_a_look = 256 * core::MiB;
// Reading the clock this seldom costs nothing that can be measured.
constexpr double seconds_between_timings = 20e-6;

constinit std::atomic<double> seconds_on_cpu{0};
constinit std::atomic<double> seconds_lost{0};
constinit std::atomic<bool> cuda_started{false};
constinit std::atomic<bool> has_warned{false};

bool follows_clock(Rule rule) { return rule == Rule::automatic || rule == Rule::measure; }

bool may_use_simd(const Request& request) {
  const Settings& asked = settings();
  return asked.engine != Engine::automatic
             ? asked.engine == Engine::simd
             : follows_clock(asked.rule) && request.points() >= least_simd_points;
}

bool may_use_gpu(const Request& request) {
  return settings().rule == Rule::gpu || request.points() >= least_gpu_points;
}

}  // namespace

const char* Work::why_it_stays(const Request& request) {
  if (settings().rule == Rule::cpu) return "the policy asks for the CPU";
  if (may_use_simd(request) || may_use_gpu(request)) return request.why_only_fftw();
  return request.points() < least_simd_points
             ? "too small to gain by moving"
             : "too small for the GPU, and the settings rule out the simd engine";
}

Work::Work(Request request)
    : request_(std::move(request)),
      threads_(std::max(request_.threads, settings().threads)),
      entry_(settings().ledger != nullptr ? &settings().ledger->entry(request_.name()) : nullptr) {
  const Rule rule = settings().rule;
  if (const char* const why = why_it_stays(request_)) {
    gpu_ = Stage::closed;
    set_stage(Side::simd, Stage::closed, why);
    return;
  }
  if (!may_use_simd(request_)) simd_ = Stage::closed;
  if (!may_use_gpu(request_)) {
    gpu_ = Stage::closed;
  } else if (!follows_clock(rule)) {
    move_to_gpu(rule == Rule::gpu ? "the policy asks for the GPU" : "large enough for the GPU");
  }
  if (settings().engine == Engine::simd) plan_simd("CROSSFFT_ENGINE asks for the simd engine");
  is_due_ = rule == Rule::automatic && request_.bytes() >= bytes_worth_a_look;
  publish();
}

void Work::count_plan() const {
  if (entry_ != nullptr) ++entry_->plans;
}

bool Work::release_unused_plans(std::list<LibraryPlan>& unused) {
  const std::unique_lock lock(judging_, std::try_to_lock);
  if (!lock) return true;
  if (simd_ == Stage::closed && simd_plan_) unused.push_back(std::move(simd_plan_));
  if (gpu_ == Stage::closed && gpu_plan_) unused.push_back(std::move(gpu_plan_));
  return simd_plan_ || gpu_plan_;
}

bool Work::run_in_library(Side side, const Arrays& arrays) noexcept {
  const crossfft_status status = (side == Side::gpu ? gpu_plan_ : simd_plan_).run(arrays);
  if (status == CROSSFFT_OK) return true;
  const std::string cause = last_cause();
  // The simd engine fails before it writes, and so does the GPU for arrays that do not suit it.
  if (side == Side::gpu) {
    if (status == CROSSFFT_INVALID_ARGUMENT || status == CROSSFFT_UNSUPPORTED) {
      if (entry_ != nullptr) entry_->reason.set(cause);
      return false;
    }
    if (request_.in_place && status != CROSSFFT_NO_DEVICE) {
      give_up("the GPU failed during " + request_.name() + ", whose data is now lost: " + cause);
    }
  }
  if (const std::unique_lock lock(judging_, std::try_to_lock); lock) {
    set_stage(side, Stage::closed, cause);
  }
  return false;
}

void Work::count(Side side, double seconds) noexcept {
  const std::unique_lock lock(judging_, std::try_to_lock);
  if (!lock) return;
  if (side == Side::gpu) {
    if (gpu_ == Stage::taken && !account_.count_gpu(seconds)) {
      set_stage(Side::gpu, Stage::closed, "the GPU was tried, and was slower");
    }
    return;
  }
  const double between = simd_ == Stage::open && trial_ ? 0 : seconds_between_timings;
  const auto spared = static_cast<int>(std::min(between / (seconds + 1e-9), 255.0));
  spared_runs_.store(spared, std::memory_order_relaxed);
  const double spent = account_.count_cpu(side, seconds, 1 + spared);
  if (seconds_on_cpu < least_program_seconds) seconds_on_cpu += spent;

  if (simd_ == Stage::open && trial_) {
    trial_->count(side, seconds);
    if (!trial_->is_over()) {
      publish();
    } else if (trial_->side() == Side::simd) {
      set_stage(Side::simd, Stage::taken, "the simd engine was faster than FFTW's plan");
    } else {
      set_stage(Side::simd, Stage::closed, "FFTW's plan was as fast as the simd engine");
    }
  }
  if (gpu_ == Stage::open && forecast_) {
    seconds_lost += account_.lost(*forecast_) - lost_;
    lost_ = account_.lost(*forecast_);
    if (!account_.would_gain(*forecast_)) {
      set_stage(Side::gpu, Stage::closed,
                forecast_->gpu_seconds < untimed
                    ? "the CPU is about as fast as moving the data to a GPU"
                    : "");
    }
  }
  is_due_.store(has_earned_a_look() || should_move(), std::memory_order_relaxed);
}

bool Work::has_earned_a_look() const {
  const bool has_question =
      (simd_ == Stage::open && !trial_) || (gpu_ == Stage::open && !forecast_);
  return has_question && account_.spent() >= least_problem_seconds &&
         (seconds_on_cpu >= least_program_seconds || settings().rule == Rule::measure);
}

bool Work::should_move() const {
  // The simd engine gets its trial first, so that the GPU is held against the CPU's best.
  if (gpu_ != Stage::open || !forecast_ || simd_ == Stage::open) return false;
  const bool is_paid = cuda_started || settings().rule == Rule::measure;
  return account_.should_move(*forecast_, is_paid ? 0 : forecast_->start_seconds - seconds_lost);
}

// This comes before a run and not after one, which may have been the last.
void Work::reconsider() noexcept {
  const std::unique_lock lock(judging_, std::try_to_lock);
  if (!lock || !is_due_.exchange(false)) return;
  const bool tries_simd = simd_ == Stage::open && !trial_ && has_earned_a_look();
  if (gpu_ == Stage::open && !forecast_) forecast_ = forecast_for(request_, threads_);
  if (gpu_ == Stage::open && account_.spent() == 0 && forecast_ && forecast_->is_repaid_at_once()) {
    move_to_gpu("one run is long enough to repay starting CUDA");
  } else if (should_move()) {
    move_to_gpu("it had run long enough on the CPU to repay moving");
  }
  if (tries_simd && gpu_ != Stage::taken) plan_simd("the simd engine was still being tried");
}

void Work::plan_simd(std::string_view reason) {
  const auto [status, cause] = simd_plan_.make(request_, Side::simd, threads_);
  if (status != CROSSFFT_OK) return set_stage(Side::simd, Stage::closed, cause);
  has_planned_ = true;
  if (settings().engine == Engine::simd) return set_stage(Side::simd, Stage::taken, reason);
  trial_.emplace(account_.best(Side::fftw));
  spared_runs_ = 0;
  set_stage(Side::simd, Stage::open, reason);
}

void Work::move_to_gpu(std::string_view reason) {
  const core::Stopwatch clock;
  const auto [status, cause] = gpu_plan_.make(request_, Side::gpu, 0);
  const bool reached_gpu = status == CROSSFFT_OK || status >= CROSSFFT_OUT_OF_MEMORY;
  if (reached_gpu) cuda_started = true;
  if (Ledger* const ledger = settings().ledger; ledger != nullptr && reached_gpu) {
    ledger->gpu_planning.add(clock.seconds());
  }
  if (status == CROSSFFT_OK) {
    has_planned_ = true;
    return set_stage(Side::gpu, Stage::taken, reason);
  }
  set_stage(Side::gpu, Stage::closed, cause);
  if (status == CROSSFFT_NO_DEVICE && settings().rule == Rule::gpu && !has_warned.exchange(true)) {
    warn("CROSSFFT_POLICY asks for the GPU, but " + cause + "; the CPU runs everything");
  }
}

void Work::set_stage(Side side, Stage stage, std::string_view reason) {
  (side == Side::gpu ? gpu_ : simd_) = stage;
  if (entry_ != nullptr) (side == Side::gpu ? gpu_reason_ : simd_reason_) = reason;
  publish();
}

void Work::publish() {
  const Side on_cpu = simd_ == Stage::open && trial_
                          ? trial_->side()
                          : (simd_ == Stage::taken ? Side::simd : Side::fftw);
  side_ = gpu_ == Stage::taken ? Side::gpu : on_cpu;
  is_settled_ = simd_ != Stage::open && gpu_ == Stage::closed;
  if (entry_ == nullptr) return;
  if (gpu_ == Stage::taken) return entry_->reason.set(gpu_reason_);
  const std::string too_short = "it did not run long enough to repay moving";
  if (simd_reason_.empty()) {
    return entry_->reason.set(gpu_reason_.empty() ? too_short : gpu_reason_);
  }
  const std::string& of_gpu = gpu_ == Stage::open ? too_short + " to a GPU" : gpu_reason_;
  entry_->reason.set(of_gpu.empty() ? simd_reason_ : simd_reason_ + "; " + of_gpu);
}

}  // namespace crossfft::fftw3
