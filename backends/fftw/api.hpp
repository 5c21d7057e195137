// FFTW's two sets of names, selected by type.
#pragma once

#include <fftw3.h>

namespace crossfft::fftw {

template <class T>
struct Api;

#define CROSSFFT_FFTW_API(Real, prefix)                                                \
  template <>                                                                          \
  struct Api<Real> {                                                                   \
    using Plan = prefix##plan;                                                         \
    using Complex = prefix##complex;                                                   \
    static constexpr auto plan_c2c = prefix##plan_guru64_dft;                          \
    static constexpr auto plan_r2c = prefix##plan_guru64_dft_r2c;                      \
    static constexpr auto plan_c2r = prefix##plan_guru64_dft_c2r;                      \
    static constexpr auto plan_r2r = prefix##plan_guru64_r2r;                          \
    static constexpr auto execute_c2c = prefix##execute_dft;                           \
    static constexpr auto execute_r2c = prefix##execute_dft_r2c;                       \
    static constexpr auto execute_c2r = prefix##execute_dft_c2r;                       \
    static constexpr auto execute_r2r = prefix##execute_r2r;                           \
    static constexpr auto destroy_plan = prefix##destroy_plan;                         \
    static constexpr auto init_threads = prefix##init_threads;                         \
    static constexpr auto cleanup_threads = prefix##cleanup_threads;                   \
    static constexpr auto make_planner_thread_safe = prefix##make_planner_thread_safe; \
    static constexpr auto threads_set_callback = prefix##threads_set_callback;         \
    static constexpr auto planner_nthreads = prefix##planner_nthreads;                 \
    static constexpr auto plan_with_nthreads = prefix##plan_with_nthreads;             \
    static constexpr auto set_timelimit = prefix##set_timelimit;                       \
    static constexpr auto export_wisdom = prefix##export_wisdom;                       \
    static constexpr auto import_wisdom = prefix##import_wisdom_from_string;           \
    static constexpr auto forget_wisdom = prefix##forget_wisdom;                       \
  }

CROSSFFT_FFTW_API(float, fftwf_);
CROSSFFT_FFTW_API(double, fftw_);

#undef CROSSFFT_FFTW_API

}  // namespace crossfft::fftw
