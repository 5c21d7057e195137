#include "interop/fftw3/library.hpp"

#include <dlfcn.h>
#include <fftw3.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cfenv>
#include <climits>
#include <cstdlib>
#include <span>

#include "core/system/failure.hpp"
#include "interop/fftw3/settings.hpp"

namespace crossfft::fftw3 {
namespace {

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
    errno = programs_errno_;
  }

 private:
  std::fenv_t programs_{};
  int programs_errno_ = errno;
};

/// Much quicker to ask than to switch them off and on.
bool has_traps() {
#if defined(__x86_64__)
  constexpr unsigned all_masked = 0x1f80;  // in MXCSR, which fegetexcept does not read
  return (__builtin_ia32_stmxcsr() & all_masked) != all_masked;
#else
  return fegetexcept() > 0;
#endif
}

constinit std::array<char, PATH_MAX> own_path{};

// At the start, before the program can change its folder.
[[gnu::constructor]] void find_own_path() {
  Dl_info own{};
  if (dladdr(own_path.data(), &own) == 0 || realpath(own.dli_fname, own_path.data()) == nullptr) {
    own_path.front() = '\0';
  }
}

/// The program's own crossfft if it has one, or else the one beside the drop-in.
void* open_library() {
  if (void* const program = dlopen(nullptr, RTLD_NOW);
      dlsym(program, "crossfft_version") != nullptr) {
    return program;
  }
  if (void* const loaded = dlopen(CROSSFFT_LIBRARY, RTLD_NOW | RTLD_NOLOAD)) return loaded;
  const std::string own = own_path.data();
  return dlopen((own.substr(0, own.rfind('/') + 1) + CROSSFFT_LIBRARY).c_str(), RTLD_NOW);
}

#define FUNCTION(name)                    \
  decltype(&crossfft_##name) const name = \
      reinterpret_cast<decltype(&crossfft_##name)>(dlsym(handle, "crossfft_" #name))

struct Library {
  void* const handle = open_library();
  const std::string why_absent = handle != nullptr ? "" : dlerror();

  FUNCTION(decide);
  FUNCTION(decision_destroy);
  FUNCTION(plan_create);
  FUNCTION(plan_destroy);
  FUNCTION(input_size);
  FUNCTION(output_size);
  FUNCTION(execute);
  FUNCTION(last_error);
  FUNCTION(gpu_count);
  FUNCTION(no_gpu_reason);
};

const Library& library() {
  static const auto* const opened = new Library;  // programs run plans while they exit
  return *opened;
}

constinit std::atomic<int> planning_threads{0};
constinit std::atomic<bool> was_forked_while_planning{false};

[[gnu::constructor]] void watch_forks() {
  pthread_atfork(nullptr, nullptr, [] {
    if (planning_threads > 0) was_forked_while_planning = true;
  });
}

/// Planning loads the library and sets up its state. A child that is forked meanwhile would wait
/// for ever for that to end, so it plans nothing more.
class Planning {
 public:
  Planning() { ++planning_threads; }
  Planning(const Planning&) = delete;
  Planning& operator=(const Planning&) = delete;
  ~Planning() { --planning_threads; }

  /// Empty if it can.
  static std::string why_impossible() {
    return was_forked_while_planning ? "the process was forked while another thread was planning"
                                     : library().why_absent;
  }

 private:
  InsideLibrary inside_;
};

/// Calls `use(in, out, transform)` with the request in crossfft's terms.
template <class Use>
crossfft_status with_transform(const Request& request, const Use& use) {
  std::vector<Index> shape;
  std::vector<Index> axes;
  std::vector<Index> in_strides;
  std::vector<Index> out_strides;
  for (const std::vector<Axis>* group : {&request.batch, &request.axes}) {
    for (const Axis& axis : *group) {
      if (group == &request.axes) axes.push_back(std::ssize(shape));
      shape.push_back(axis.length);
      in_strides.push_back(axis.length > 1 ? axis.in_stride : 1);
      out_strides.push_back(axis.length > 1 ? axis.out_stride : 1);
    }
  }
  const auto list = [](const std::vector<Index>& values) {
    return crossfft_list{values.data(), values.size()};
  };
  const crossfft_transform transform{sizeof(transform),
                                     list(shape),
                                     list(axes),
                                     request.is_backward ? CROSSFFT_INVERSE : CROSSFFT_NATURAL,
                                     CROSSFFT_NORM_NONE,
                                     list(in_strides),
                                     list(out_strides),
                                     request.in_place ? 1 : 0,
                                     request.kind(),
                                     {},
                                     nullptr,
                                     nullptr};
  return use(request.in_type(), request.out_type(), &transform);
}

crossfft_options options_for(const Request& request, Side side, int threads) {
  crossfft_options options{};
  options.size = sizeof(options);
  options.policy = side == Side::gpu ? CROSSFFT_POLICY_GPU : CROSSFFT_POLICY_CPU;
  // A program's own crossfft may be too old to know of engines, and still serve the GPU. Naming one
  // keeps a newer library from refusing a misspelt CROSSFFT_ENGINE, of which the drop-in has
  // warned.
  if (side == Side::simd || settings().engine != Engine::automatic) {
    options.engine = CROSSFFT_ENGINE_SIMD;
  }
  options.threads = threads;
  // Only where FFTW surely does. After a GPU's failure, FFTW needs the input.
  const bool is_spent = request.family == Family::c2r && request.axes.size() > 1 &&
                        (request.flags & FFTW_PRESERVE_INPUT) == 0;
  options.may_overwrite_input = is_spent && side == Side::simd ? 1 : 0;
  return options;
}

}  // namespace

bool is_inside_library() { return inside_library; }

std::string last_cause() { return std::string(core::cause(library().last_error())); }

Forecast forecast_for(const Request& request, int threads) {
  const Planning planning;
  if (!Planning::why_impossible().empty()) return {};
  const crossfft_options options = options_for(request, Side::simd, 0);
  crossfft_decision* decision = nullptr;
  with_transform(request, [&](auto... transform) {
    return library().decide(transform..., &options, nullptr, &decision);
  });
  Forecast forecast;
  // The program's own crossfft may be too old to say.
  if (decision != nullptr && decision->size >= sizeof(*decision)) {
    forecast = {untimed, untimed, decision->gpu_start_seconds, decision->gpu_plan_seconds};
    for (const crossfft_candidate& c : std::span(decision->candidates, decision->candidate_count)) {
      const bool is_cpu = c.backend == CROSSFFT_CPU;
      double& least = is_cpu ? forecast.cpu_seconds : forecast.gpu_seconds;
      if (!is_cpu || c.threads <= threads) least = std::min(least, c.seconds);
    }
  }
  library().decision_destroy(decision);
  return forecast;
}

Outcome LibraryPlan::make(const Request& request, Side side, int threads) {
  const Planning planning;
  if (std::string why = Planning::why_impossible(); !why.empty()) return {CROSSFFT_NO_DEVICE, why};
  const crossfft_options options = options_for(request, side, threads);
  crossfft_plan* plan = nullptr;
  const crossfft_status status = with_transform(request, [&](auto... transform) {
    return library().plan_create(transform..., &options, &plan);
  });
  plan_.reset(plan);
  is_on_gpu_ = side == Side::gpu;
  in_size_ = library().input_size(plan);
  out_size_ = library().output_size(plan);
  if (status == CROSSFFT_OK) return {};
  const std::string cause = last_cause();
  const bool has_none = status == CROSSFFT_NO_DEVICE && library().gpu_count() == 0;
  return {status, has_none ? library().no_gpu_reason() : cause};
}

crossfft_status LibraryPlan::run(const Arrays& arrays) const {
  const auto execute = [&] {
    return library().execute(plan_.get(), {arrays.in, in_size_, CROSSFFT_HOST, arrays.in_imag},
                             {arrays.out, out_size_, CROSSFFT_HOST, arrays.out_imag});
  };
  if (!is_on_gpu_ && !has_traps()) return execute();
  const InsideLibrary inside;
  return execute();
}

void LibraryPlan::Destroy::operator()(crossfft_plan* plan) const { library().plan_destroy(plan); }

}  // namespace crossfft::fftw3
