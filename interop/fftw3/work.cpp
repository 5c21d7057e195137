#include "interop/fftw3/work.hpp"

#include <cfenv>

#include "interop/fftw3/real.hpp"
#include "interop/fftw3/settings.hpp"

namespace crossfft::fftw3 {
namespace {

using interop::cause_of;

constinit std::atomic<double> seconds_lost{0};
constinit std::atomic<bool> cuda_started{false};
thread_local bool inside_library = false;

/// Simulations often trap floating-point exceptions, which FFTW does not raise but others may.
class InsideLibrary {
 public:
  InsideLibrary() {
    std::feholdexcept(&programs_);
    inside_library = true;
  }
  InsideLibrary(const InsideLibrary&) = delete;
  InsideLibrary& operator=(const InsideLibrary&) = delete;
  ~InsideLibrary() {
    inside_library = false;
    std::fesetenv(&programs_);
  }

 private:
  std::fenv_t programs_{};
};

bool is_small(const Request& request) { return request.points() < SizeRule{}.large_points; }

Index moved_bytes(const Request& request) {
  // A real transform's half spectrum is as large as its signal.
  const bool is_complex = request.family == Family::c2c || request.family == Family::split_c2c;
  return 2 * request.points() * (request.is_double ? 8 : 4) * (is_complex ? 2 : 1);
}

bool may_have_written(const std::exception& failure) {
  const auto* const error = dynamic_cast<const Error*>(&failure);
  return error == nullptr || error->code() == Errc::backend_failure ||
         error->code() == Errc::out_of_memory;
}

/// One for all plans, so that a program with many holds little of the GPU.
const Workspace& shared_workspace() {
  static const auto* const workspace = new Workspace;
  return *workspace;
}

}  // namespace

bool Work::is_inside_library() { return inside_library; }

bool Work::is_watched(const Request& request) {
  const Settings& s = settings();
  return s.ledger != nullptr || s.rule == Rule::gpu || (s.rule != Rule::cpu && !is_small(request));
}

Work::Work(Request request)
    : request_(std::move(request)),
      entry_(settings().ledger != nullptr ? &settings().ledger->entry(request_.name()) : nullptr),
      arbiter_(moved_bytes(request_), cpu_count()) {
  try {
    choose_first_place();
  } catch (const Error& error) {
    settle(Place::fftw, cause_of(error));
  }
}

void Work::count_plan() const {
  if (entry_ != nullptr) ++entry_->plans;
}

void Work::choose_first_place() {
  const Rule rule = settings().rule;
  if (rule == Rule::cpu) return settle(Place::fftw, "the policy asks for the CPU");
  if (rule != Rule::gpu && is_small(request_)) return settle(Place::fftw, "too small for the GPU");
  transform_ = request_.transform();

  // For a described machine, so that CUDA stays asleep. This also finds what crossfft refuses.
  const detail::MachineRecord machine{sizeof(machine), request_.threads, 1};
  const Policy policy = rule == Rule::automatic ? Policy::automatic() : Policy::by_size();
  const Decision decision =
      interop::decide(request_.in_element(), request_.out_element(), transform_,
                      {.policy = policy, .expected_runs = 1}, &machine);
  if (rule == Rule::gpu) return move_to_gpu("the policy asks for the GPU");
  if (rule == Rule::by_size) return move_to_gpu(decision.reason);
  one_run_repays_ = rule == Rule::automatic && decision.backend != Backend::cpu;
}

void Work::consider_moving() {
  const std::unique_lock lock(judging_, std::try_to_lock);
  if (!lock || place_ != Place::undecided) return;
  if (one_run_repays_) return move_to_gpu("one run is long enough to repay starting CUDA");
  const bool is_paid = cuda_started || settings().rule == Rule::measure;
  if (arbiter_.should_move(is_paid ? 0 : Arbiter::start_seconds - seconds_lost)) {
    move_to_gpu("it had run long enough on FFTW to repay moving");
  }
}

void Work::move_to_gpu(std::string_view reason) {
  const InsideLibrary inside;
  const Stopwatch watch;
  Ledger* const ledger = settings().ledger;
  try {
    if (gpu_count() > 0 && !cuda_started.exchange(true) && ledger != nullptr) ++ledger->cuda_starts;
    gpu_plan_ = {request_.in_element(),
                 request_.out_element(),
                 transform_,
                 {.policy = Policy::gpu(), .workspace = shared_workspace()}};
    holds_gpu_plan_ = true;
    settle(Place::gpu, reason);
  } catch (const std::exception& error) {
    const std::string absent = gpu_count() == 0 ? system_info().no_gpu_reason : "";
    settle(Place::fftw, absent.empty() ? cause_of(error) : absent);
    static constinit std::atomic<bool> has_warned{false};
    if (settings().rule == Rule::gpu && !absent.empty() && !has_warned.exchange(true)) {
      warn("CROSSFFT_POLICY asks for the GPU, but " + absent + "; FFTW runs everything");
    }
  }
  if (ledger != nullptr) ledger->gpu_planning.add(watch.seconds());
}

bool Work::run_on_gpu(const Arrays& arrays) {
  const InsideLibrary inside;
  const Stopwatch watch;
  try {
    const std::size_t reads = gpu_plan_.input_size();
    const std::size_t writes = gpu_plan_.output_size();
    gpu_plan_.run({{arrays.in, reads}, {arrays.in_imag, reads}},
                  {{arrays.out, writes}, {arrays.out_imag, writes}}, nullptr);
  } catch (const std::exception& failure) {
    if (request_.in_place && may_have_written(failure)) {
      give_up("the GPU failed during " + request_.name() +
              ", whose data is now lost: " + std::string(cause_of(failure)));
    }
    settle(Place::fftw, cause_of(failure));
    return false;
  }
  const double seconds = watch.seconds();
  if (entry_ != nullptr) entry_->gpu.add(seconds);
  const std::unique_lock lock(judging_, std::try_to_lock);
  if (lock && !arbiter_.count_gpu(seconds)) {
    settle(Place::fftw, "the GPU was tried, and was slower");
  }
  return true;
}

void Work::count_fftw(double seconds) {
  if (entry_ != nullptr) entry_->fftw.add(seconds);
  if (place_ != Place::undecided) return;
  const std::unique_lock lock(judging_, std::try_to_lock);
  if (!lock || place_ != Place::undecided) return;
  const double saving = arbiter_.count_fftw(seconds);
  if (saving > 0) seconds_lost += saving;
  explain(saving > 0 ? "it did not run long enough to repay moving to the GPU"
                     : "FFTW is faster than moving the data");
}

void Work::settle(Place place, std::string_view reason) {
  explain(reason);
  place_ = place;
}

void Work::explain(std::string_view reason) const {
  if (entry_ != nullptr) entry_->reason.set(reason);
}

}  // namespace crossfft::fftw3
