#include "interop/fftw3/gpu_plan.hpp"

#include <dlfcn.h>

#include <array>
#include <cfenv>
#include <climits>
#include <cstdlib>

#include "core/system/failure.hpp"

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
  }

 private:
  std::fenv_t programs_{};
};

constinit std::array<char, PATH_MAX> own_path{};

// At the start, before the program can change its folder.
[[gnu::constructor]] void find_own_path() {
  Dl_info own{};
  if (dladdr(own_path.data(), &own) == 0 || realpath(own.dli_fname, own_path.data()) == nullptr) {
    own_path.front() = '\0';
  }
}

struct Library {
  void* handle = RTLD_DEFAULT;
  std::string why_absent;

  /// The program's own crossfft if it has one, or else the one beside the drop-in.
  Library() {
    if (dlsym(handle, "crossfft_version") != nullptr) return;
    const std::string own = own_path.data();
    handle = dlopen(CROSSFFT_LIBRARY, RTLD_NOW | RTLD_NOLOAD);
    if (handle != nullptr) return;
    handle = dlopen((own.substr(0, own.rfind('/') + 1) + CROSSFFT_LIBRARY).c_str(), RTLD_NOW);
    if (handle == nullptr) why_absent = dlerror();
  }
};

const Library& library() {
  static const auto* const opened = new Library;  // programs run plans while they exit
  return *opened;
}

#define CALL(function)                                             \
  [] {                                                             \
    static void* const found = dlsym(library().handle, #function); \
    return reinterpret_cast<decltype(&(function))>(found);         \
  }()

Outcome outcome_of(crossfft_status status) {
  if (status == CROSSFFT_OK) return {};
  return {status, std::string(core::cause(CALL(crossfft_last_error)()))};
}

}  // namespace

bool is_inside_library() { return inside_library; }

Outcome GpuPlan::make(const Request& request) {
  const InsideLibrary inside;
  if (!library().why_absent.empty()) return {CROSSFFT_NO_DEVICE, library().why_absent};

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
  const crossfft_transform transform{
      sizeof(transform),  list(shape),
      list(axes),         request.is_backward ? CROSSFFT_INVERSE : CROSSFFT_NATURAL,
      CROSSFFT_NORM_NONE, list(in_strides),
      list(out_strides),  request.in_place ? 1 : 0,
      request.kind(),     {}};
  crossfft_options options{};
  options.size = sizeof(options);
  options.policy = CROSSFFT_POLICY_GPU;

  crossfft_plan* plan = nullptr;
  Outcome outcome = outcome_of(CALL(crossfft_plan_create)(request.in_type(), request.out_type(),
                                                          &transform, &options, &plan));
  plan_.reset(plan);
  if (outcome.status == CROSSFFT_NO_DEVICE && CALL(crossfft_gpu_count)() == 0) {
    outcome.cause = CALL(crossfft_no_gpu_reason)();
  }
  return outcome;
}

Outcome GpuPlan::run(const Arrays& arrays) const {
  const InsideLibrary inside;
  const crossfft_plan* const plan = plan_.get();
  return outcome_of(CALL(crossfft_execute)(
      plan, {arrays.in, CALL(crossfft_input_size)(plan), CROSSFFT_HOST, arrays.in_imag},
      {arrays.out, CALL(crossfft_output_size)(plan), CROSSFFT_HOST, arrays.out_imag}));
}

void GpuPlan::Destroy::operator()(crossfft_plan* plan) const { CALL(crossfft_plan_destroy)(plan); }

}  // namespace crossfft::fftw3
