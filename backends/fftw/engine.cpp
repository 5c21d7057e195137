#include "backends/fftw/engine.hpp"

#include <array>
#include <vector>

#include "backends/fftw/api.hpp"
#include "backends/fftw/habits.hpp"
#include "backends/fftw/planner.hpp"
#include "core/problem/primes.hpp"
#include "core/system/failure.hpp"
#include "core/system/host.hpp"

namespace crossfft::fftw {
namespace {

using core::Index;
using core::Problem;
using core::Type;

template <class T>
struct Arrays {
  using Complex = typename Api<T>::Complex;

  static T* reals(std::byte* data) { return reinterpret_cast<T*>(data); }
  static Complex* bins(std::byte* data) { return reinterpret_cast<Complex*>(data); }
};

template <class T>
class Fft final : public core::CpuFft, Arrays<T> {
 public:
  using Arrays<T>::reals;
  using Arrays<T>::bins;

  Fft(const Problem& problem, std::byte* in, std::byte* out, int threads, Effort effort)
      : type_(problem.type) {
    std::vector<fftw_iodim64> axes;
    axes.reserve(problem.shape.size());
    for (std::size_t i = 0; i < problem.shape.size(); ++i) {
      axes.push_back({problem.shape[i], problem.in.strides[i], problem.out.strides[i]});
    }
    const auto rank = static_cast<int>(problem.rank());
    const auto loops = static_cast<int>(problem.batch_rank);
    const fftw_iodim64* const batch = axes.data();
    const fftw_iodim64* const dims = batch + loops;
    const std::vector kinds(problem.rank(), r2r_kind(problem.kind));
    const unsigned flags =
        effort_flag(effort) | (problem.may_overwrite_input ? FFTW_DESTROY_INPUT : 0U);

    PlannerScope<T> scope(threads, effort);
    switch (type_) {
      case Type::c2c:
        plan_ = Api<T>::plan_c2c(rank, dims, loops, batch, bins(in), bins(out),
                                 problem.inverse ? FFTW_BACKWARD : FFTW_FORWARD, flags);
        break;
      case Type::r2c:
        plan_ = Api<T>::plan_r2c(rank, dims, loops, batch, reals(in), bins(out), flags);
        break;
      case Type::c2r:
        plan_ = Api<T>::plan_c2r(rank, dims, loops, batch, bins(in), reals(out), flags);
        break;
      case Type::r2r:
        plan_ =
            Api<T>::plan_r2r(rank, dims, loops, batch, reals(in), reals(out), kinds.data(), flags);
        break;
    }
    if (effort != Effort::quick) scope.remember();
  }

  ~Fft() override {
    const auto lock = lock_planner();
    Api<T>::destroy_plan(plan_);
  }

  bool exists() const { return plan_ != nullptr; }

  void run(std::byte* in, std::byte* out) const override {
    switch (type_) {
      case Type::c2c: return Api<T>::execute_c2c(plan_, bins(in), bins(out));
      case Type::r2c: return Api<T>::execute_r2c(plan_, reals(in), bins(out));
      case Type::c2r: return Api<T>::execute_c2r(plan_, bins(in), reals(out));
      case Type::r2r: return Api<T>::execute_r2r(plan_, reals(in), reals(out));
    }
  }

 private:
  static fftw_r2r_kind r2r_kind(Kind kind) {
    constexpr std::array kinds{FFTW_R2HC,    FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                               FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
    return kinds[static_cast<std::size_t>(kind)];
  }

  static unsigned effort_flag(Effort effort) {
    if (effort == Effort::quick) return FFTW_ESTIMATE;
    return effort == Effort::measure ? FFTW_MEASURE : FFTW_PATIENT;
  }

  Type type_;
  typename Api<T>::Plan plan_ = nullptr;
};

/// An address for estimating, which reads no array. FFTW plans a thread's part in place if its two
/// pointers are equal, so the two sides lie further apart than any array is long.
std::byte* unread_array(std::uintptr_t side) {
  static_assert(sizeof(side) == 8);
  return reinterpret_cast<std::byte*>(side << 61);  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
core::Planned<core::CpuFft> plan_in(const Problem& problem, int threads, Effort effort) {
  std::byte* in = unread_array(1);
  std::byte* out = unread_array(2);
  core::HostMemory arrays;  // measuring overwrites them
  if (effort != Effort::quick) {
    const Index in_bytes = problem.in.storage_bytes();
    const Index out_bytes = problem.out.storage_bytes();
    const Index bytes = problem.in_place ? std::max(in_bytes, out_bytes) : in_bytes + out_bytes;
    core::require_host_memory(bytes, "measuring this transform");
    arrays = core::allocate_host(bytes);
    in = arrays.get();
    out = in + in_bytes;
  }
  auto fft = std::make_unique<Fft<T>>(problem, in, problem.in_place ? in : out, threads, effort);
  if (!fft->exists()) return core::Declined{"FFTW has no algorithm for this layout"};
  return fft;
}

class Fftw final : public Habits {
 public:
  std::string_view name() const override { return "fftw"; }
  Index alignment() const override { return 16; }

  std::string description() const override {
    return core::text(static_cast<const char*>(fftw_version),
                      is_shared ? ", shared with the program" : ", a private copy");
  }

  Index memory_estimate(const Problem& problem) const override {
    // Twiddles and buffers grow with each length, and Bluestein's or Rader's with its largest
    // prime.
    Index values = 0;
    for (Index n : problem.lengths()) {
      n = problem.fourier_length(n);
      const Index prime = core::largest_prime_factor(n);
      const bool small_tables = problem.type == Type::c2c && !problem.in_place && prime == 2;
      values += (small_tables ? n / 2 : 2 * n) + 10 * prime;
    }
    return values * 2 * core::bytes_of(problem.precision());
  }

  Index memory_margin(const Problem& problem, int threads) const override {
    if (!is_shared) return 0;
    // The planner's own tables, and for each further thread a stack and buffers.
    return 2 * core::MiB + (threads - 1) * (9 * core::MiB + memory_estimate(problem) / 2);
  }

  core::Planned<core::CpuFft> plan_fft(const Problem& problem, int threads,
                                       Effort effort) override {
    if (problem.precision() == core::Scalar::f32) return plan_in<float>(problem, threads, effort);
    return plan_in<double>(problem, threads, effort);
  }

  std::vector<std::string> wisdom() override {
    return {measured_wisdom<float>(), measured_wisdom<double>()};
  }

  bool adopt_wisdom(const std::vector<std::string>& texts) override {
    if (texts.size() != 2) return true;
    if (!is_well_formed(texts[0]) || !is_well_formed(texts[1])) return false;
    offer_wisdom<float>(texts[0]);
    offer_wisdom<double>(texts[1]);
    return true;
  }
};

}  // namespace

core::CpuEngine* engine() {
  static auto* const fftw = new Fftw;
  return fftw;
}

}  // namespace crossfft::fftw
