#include <algorithm>
#include <cstring>
#include <memory>

#include "bench/peers/fftw_plan.hpp"
#include "bench/peers/peers.hpp"

namespace bench {
namespace {

template <class T>
Runner raw_fftw_in(const Job& job, int threads, double measuring_seconds, const void* in,
                   void* out) {
  using Api = cf::fftw::Api<T>;
  using Complex = typename Api::Complex;

  // A real inverse destroys its input, so it works on a copy.
  const std::shared_ptr<void> copy(fftw_malloc(job.bytes(true)), fftw_free);
  void* const source = job.type == Type::real_inverse ? copy.get() : const_cast<void*>(in);
  Api::init_threads();
  Api::plan_with_nthreads(threads);
  Api::set_timelimit(measuring_seconds > 0 ? measuring_seconds : FFTW_NO_TIMELIMIT);
  const unsigned flags = measuring_seconds > 0 ? FFTW_MEASURE : FFTW_ESTIMATE;
  const auto reals = [](void* data) { return static_cast<T*>(data); };
  const auto bins = [](void* data) { return static_cast<Complex*>(data); };
  const std::shared_ptr<std::remove_pointer_t<typename Api::Plan>> plan(
      plan_with_fftw<T>(job, copy.get(), out, flags), Api::destroy_plan);

  if (job.type == Type::forward) {
    return [=] { Api::execute_c2c(plan.get(), bins(source), bins(out)); };
  }
  if (job.type == Type::real_forward) {
    return [=] { Api::execute_r2c(plan.get(), reals(source), bins(out)); };
  }
  const T scale = 1 / static_cast<T>(job.points());
  return [=, real = job.is_real(false), bytes = job.bytes(true),
          count = job.bytes(false) / job.scalar_bytes()] {
    if (real) std::memcpy(copy.get(), in, bytes);
    real ? Api::execute_c2r(plan.get(), bins(source), reals(out))
         : Api::execute_c2c(plan.get(), bins(source), bins(out));
    std::for_each_n(reals(out), count, [scale](T& value) { value *= scale; });
  };
}

}  // namespace

Runner raw_fftw(const Job& job, int threads, double measuring_seconds, const void* in, void* out) {
  return (job.precision == Precision::f32
              ? raw_fftw_in<float>
              : raw_fftw_in<double>)(job, threads, measuring_seconds, in, out);
}

}  // namespace bench
