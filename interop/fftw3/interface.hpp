// FFTW's interface in one precision; each includes this once. The including file defines the type
// R, X(name), which gives a function its prefix, and FORTRAN(name), for the legacy Fortran names.

// NOLINTBEGIN(misc-definitions-in-headers, misc-anonymous-namespace-in-header)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#include <fftw3.h>

#include "interop/fftw3/plans.hpp"
#include "interop/fftw3/real.hpp"

#define QUOTED(text) #text
#define NAME_OF(function) QUOTED(function)
#define REAL(name) real<&X(name)>(NAME_OF(X(name)))
#define REAL_THREADS(name) real<&X(name)>(NAME_OF(X(name)), Library::threads)

namespace {

using namespace crossfft::fftw3;
using Plan = X(plan);
using C = X(complex);
using RealKind = X(r2r_kind);

// Asking FFTW would load its threads library into programs that have no use for it.
constinit std::atomic<int> planner_threads{1};

/// All that a planner was told, but the axes.
struct Call {
  Family family;
  Arrays arrays;
  unsigned flags;
  int sign = FFTW_FORWARD;
  const RealKind* kinds = nullptr;
};

/// The arguments are valid, since FFTW has made a plan from them.
template <class... Axes>
Plan intercepted(Plan plan, const Call& call, int rank, const Axes&... axes) try {
  if (plan == nullptr) return plan;
  Request request{.family = call.family,
                  .is_double = std::is_same_v<R, double>,
                  .is_backward = call.sign != FFTW_FORWARD,
                  .in_place = call.arrays.in == call.arrays.out,
                  .flags = call.flags,
                  .threads = planner_threads};
  if (call.kinds != nullptr) request.kinds.assign(call.kinds, call.kinds + rank);
  set_axes(request, rank, axes...);
  intercept(plan, std::move(request), call.arrays);
  return plan;
} catch (const std::exception&) {
  return plan;  // and FFTW runs it
}

template <class OnFftw>
void execute(Plan plan, Family family, const Arrays& arrays, const OnFftw& on_fftw) {
  const Intercepted* const found = find_intercepted(plan);
  if (found == nullptr || found->work->request().family != family) return on_fftw();
  found->work->run(found->first_runs, arrays, on_fftw);
}

}  // namespace

extern "C" {

// The advanced interface

Plan X(plan_many_dft)(int rank, const int* n, int howmany, C* in, const int* inembed, int istride,
                      int idist, C* out, const int* onembed, int ostride, int odist, int sign,
                      unsigned flags) {
  return intercepted(REAL(plan_many_dft)(rank, n, howmany, in, inembed, istride, idist, out,
                                         onembed, ostride, odist, sign, flags),
                     {Family::c2c, {in, out}, flags, sign}, rank, n, howmany,
                     Embedding{inembed, istride, idist}, Embedding{onembed, ostride, odist});
}

Plan X(plan_many_dft_r2c)(int rank, const int* n, int howmany, R* in, const int* inembed,
                          int istride, int idist, C* out, const int* onembed, int ostride,
                          int odist, unsigned flags) {
  return intercepted(REAL(plan_many_dft_r2c)(rank, n, howmany, in, inembed, istride, idist, out,
                                             onembed, ostride, odist, flags),
                     {Family::r2c, {in, out}, flags}, rank, n, howmany,
                     Embedding{inembed, istride, idist}, Embedding{onembed, ostride, odist});
}

Plan X(plan_many_dft_c2r)(int rank, const int* n, int howmany, C* in, const int* inembed,
                          int istride, int idist, R* out, const int* onembed, int ostride,
                          int odist, unsigned flags) {
  return intercepted(REAL(plan_many_dft_c2r)(rank, n, howmany, in, inembed, istride, idist, out,
                                             onembed, ostride, odist, flags),
                     {Family::c2r, {in, out}, flags}, rank, n, howmany,
                     Embedding{inembed, istride, idist}, Embedding{onembed, ostride, odist});
}

Plan X(plan_many_r2r)(int rank, const int* n, int howmany, R* in, const int* inembed, int istride,
                      int idist, R* out, const int* onembed, int ostride, int odist,
                      const RealKind* kinds, unsigned flags) {
  return intercepted(REAL(plan_many_r2r)(rank, n, howmany, in, inembed, istride, idist, out,
                                         onembed, ostride, odist, kinds, flags),
                     {Family::r2r, {in, out}, flags, FFTW_FORWARD, kinds}, rank, n, howmany,
                     Embedding{inembed, istride, idist}, Embedding{onembed, ostride, odist});
}

// The basic interface. FFTW's own versions call the advanced one by its public name, which is
// ours, so passing these on would have each plan intercepted twice.

#define PACKED(in, out) 1, in, nullptr, 1, 1, out, nullptr, 1, 1

Plan X(plan_dft)(int rank, const int* n, C* in, C* out, int sign, unsigned flags) {
  return X(plan_many_dft)(rank, n, PACKED(in, out), sign, flags);
}
Plan X(plan_dft_1d)(int n, C* in, C* out, int sign, unsigned flags) {
  return X(plan_dft)(1, &n, in, out, sign, flags);
}
Plan X(plan_dft_2d)(int n0, int n1, C* in, C* out, int sign, unsigned flags) {
  return X(plan_dft)(2, std::array{n0, n1}.data(), in, out, sign, flags);
}
Plan X(plan_dft_3d)(int n0, int n1, int n2, C* in, C* out, int sign, unsigned flags) {
  return X(plan_dft)(3, std::array{n0, n1, n2}.data(), in, out, sign, flags);
}

Plan X(plan_dft_r2c)(int rank, const int* n, R* in, C* out, unsigned flags) {
  return X(plan_many_dft_r2c)(rank, n, PACKED(in, out), flags);
}
Plan X(plan_dft_r2c_1d)(int n, R* in, C* out, unsigned flags) {
  return X(plan_dft_r2c)(1, &n, in, out, flags);
}
Plan X(plan_dft_r2c_2d)(int n0, int n1, R* in, C* out, unsigned flags) {
  return X(plan_dft_r2c)(2, std::array{n0, n1}.data(), in, out, flags);
}
Plan X(plan_dft_r2c_3d)(int n0, int n1, int n2, R* in, C* out, unsigned flags) {
  return X(plan_dft_r2c)(3, std::array{n0, n1, n2}.data(), in, out, flags);
}

Plan X(plan_dft_c2r)(int rank, const int* n, C* in, R* out, unsigned flags) {
  return X(plan_many_dft_c2r)(rank, n, PACKED(in, out), flags);
}
Plan X(plan_dft_c2r_1d)(int n, C* in, R* out, unsigned flags) {
  return X(plan_dft_c2r)(1, &n, in, out, flags);
}
Plan X(plan_dft_c2r_2d)(int n0, int n1, C* in, R* out, unsigned flags) {
  return X(plan_dft_c2r)(2, std::array{n0, n1}.data(), in, out, flags);
}
Plan X(plan_dft_c2r_3d)(int n0, int n1, int n2, C* in, R* out, unsigned flags) {
  return X(plan_dft_c2r)(3, std::array{n0, n1, n2}.data(), in, out, flags);
}

Plan X(plan_r2r)(int rank, const int* n, R* in, R* out, const RealKind* kinds, unsigned flags) {
  return X(plan_many_r2r)(rank, n, PACKED(in, out), kinds, flags);
}
Plan X(plan_r2r_1d)(int n, R* in, R* out, RealKind kind, unsigned flags) {
  return X(plan_r2r)(1, &n, in, out, &kind, flags);
}
Plan X(plan_r2r_2d)(int n0, int n1, R* in, R* out, RealKind k0, RealKind k1, unsigned flags) {
  return X(plan_r2r)(2, std::array{n0, n1}.data(), in, out, std::array{k0, k1}.data(), flags);
}
Plan X(plan_r2r_3d)(int n0, int n1, int n2, R* in, R* out, RealKind k0, RealKind k1, RealKind k2,
                    unsigned flags) {
  return X(plan_r2r)(3, std::array{n0, n1, n2}.data(), in, out, std::array{k0, k1, k2}.data(),
                     flags);
}

// The guru interface, with int and with 64-bit extents

#define AXES rank, dims, batch_rank, batch
#define AXES_OF(Dim) int rank, const X(Dim) * dims, int batch_rank, const X(Dim) * batch
#define DEFINE_GURU(guru, Dim)                                                               \
  Plan X(guru##_dft)(AXES_OF(Dim), C * in, C * out, int sign, unsigned flags) {              \
    return intercepted(REAL(guru##_dft)(AXES, in, out, sign, flags),                         \
                       {Family::c2c, {in, out}, flags, sign}, AXES);                         \
  }                                                                                          \
  Plan X(guru##_dft_r2c)(AXES_OF(Dim), R * in, C * out, unsigned flags) {                    \
    return intercepted(REAL(guru##_dft_r2c)(AXES, in, out, flags),                           \
                       {Family::r2c, {in, out}, flags}, AXES);                               \
  }                                                                                          \
  Plan X(guru##_dft_c2r)(AXES_OF(Dim), C * in, R * out, unsigned flags) {                    \
    return intercepted(REAL(guru##_dft_c2r)(AXES, in, out, flags),                           \
                       {Family::c2r, {in, out}, flags}, AXES);                               \
  }                                                                                          \
  Plan X(guru##_r2r)(AXES_OF(Dim), R * in, R * out, const RealKind* kinds, unsigned flags) { \
    return intercepted(REAL(guru##_r2r)(AXES, in, out, kinds, flags),                        \
                       {Family::r2r, {in, out}, flags, FFTW_FORWARD, kinds}, AXES);          \
  }                                                                                          \
  Plan X(guru##_split_dft)(AXES_OF(Dim), R * ri, R * ii, R * ro, R * io, unsigned flags) {   \
    return intercepted(REAL(guru##_split_dft)(AXES, ri, ii, ro, io, flags),                  \
                       {Family::split_c2c, {ri, ro, ii, io}, flags}, AXES);                  \
  }                                                                                          \
  Plan X(guru##_split_dft_r2c)(AXES_OF(Dim), R * in, R * ro, R * io, unsigned flags) {       \
    return intercepted(REAL(guru##_split_dft_r2c)(AXES, in, ro, io, flags),                  \
                       {Family::split_r2c, {in, ro, nullptr, io}, flags}, AXES);             \
  }                                                                                          \
  Plan X(guru##_split_dft_c2r)(AXES_OF(Dim), R * ri, R * ii, R * out, unsigned flags) {      \
    return intercepted(REAL(guru##_split_dft_c2r)(AXES, ri, ii, out, flags),                 \
                       {Family::split_c2r, {ri, out, ii}, flags}, AXES);                     \
  }

DEFINE_GURU(plan_guru, iodim)
DEFINE_GURU(plan_guru64, iodim64)

// Executing, copying and destroying

void X(execute)(Plan plan) {
  const Intercepted* const found = find_intercepted(plan);
  if (found == nullptr) return REAL(execute)(plan);
  found->work->run(found->first_runs, found->arrays, [=] { REAL(execute)(plan); });
}
void X(execute_dft)(Plan plan, C* in, C* out) {
  execute(plan, Family::c2c, {in, out}, [=] { REAL(execute_dft)(plan, in, out); });
}
void X(execute_dft_r2c)(Plan plan, R* in, C* out) {
  execute(plan, Family::r2c, {in, out}, [=] { REAL(execute_dft_r2c)(plan, in, out); });
}
void X(execute_dft_c2r)(Plan plan, C* in, R* out) {
  execute(plan, Family::c2r, {in, out}, [=] { REAL(execute_dft_c2r)(plan, in, out); });
}
void X(execute_r2r)(Plan plan, R* in, R* out) {
  execute(plan, Family::r2r, {in, out}, [=] { REAL(execute_r2r)(plan, in, out); });
}
void X(execute_split_dft)(Plan plan, R* ri, R* ii, R* ro, R* io) {
  execute(plan, Family::split_c2c, {ri, ro, ii, io}, [=] {
    REAL(execute_split_dft)(plan, ri, ii, ro, io);
  });
}
void X(execute_split_dft_r2c)(Plan plan, R* in, R* ro, R* io) {
  execute(plan, Family::split_r2c, {in, ro, nullptr, io}, [=] {
    REAL(execute_split_dft_r2c)(plan, in, ro, io);
  });
}
void X(execute_split_dft_c2r)(Plan plan, R* ri, R* ii, R* out) {
  execute(plan, Family::split_c2r, {ri, out, ii}, [=] {
    REAL(execute_split_dft_c2r)(plan, ri, ii, out);
  });
}

Plan X(copy_plan)(Plan plan) {
  if (plan != nullptr) add_copy(plan);
  return plan;
}
void X(destroy_plan)(Plan plan) {
  if (drop_copy(plan)) return;
  forget(plan);
  REAL(destroy_plan)(plan);
}

// FFTW's legacy Fortran layer plans through the public names, but executes behind their back.
void FORTRAN(execute)(const Plan* plan) { X(execute)(*plan); }
void FORTRAN(execute_dft)(const Plan* plan, C* in, C* out) { X(execute_dft)(*plan, in, out); }
void FORTRAN(execute_dft_r2c)(const Plan* plan, R* in, C* out) {
  X(execute_dft_r2c)(*plan, in, out);
}
void FORTRAN(execute_dft_c2r)(const Plan* plan, C* in, R* out) {
  X(execute_dft_c2r)(*plan, in, out);
}
void FORTRAN(execute_r2r)(const Plan* plan, R* in, R* out) { X(execute_r2r)(*plan, in, out); }
void FORTRAN(execute_split_dft)(const Plan* plan, R* ri, R* ii, R* ro, R* io) {
  X(execute_split_dft)(*plan, ri, ii, ro, io);
}
void FORTRAN(execute_split_dft_r2c)(const Plan* plan, R* in, R* ro, R* io) {
  X(execute_split_dft_r2c)(*plan, in, ro, io);
}
void FORTRAN(execute_split_dft_c2r)(const Plan* plan, R* ri, R* ii, R* out) {
  X(execute_split_dft_c2r)(*plan, ri, ii, out);
}

// Some builds of that layer would pass by the count of copies too.
void FORTRAN(copy_plan)(Plan* copy, const Plan* plan) { *copy = X(copy_plan)(*plan); }
void FORTRAN(destroy_plan)(const Plan* plan) { X(destroy_plan)(*plan); }

// The rest is FFTW's, and is here for programs that link the drop-in alone.

int X(init_threads)() { return REAL_THREADS(init_threads)(); }
int X(planner_nthreads)() { return REAL_THREADS(planner_nthreads)(); }
void X(plan_with_nthreads)(int threads) {
  REAL_THREADS(plan_with_nthreads)(threads);
  planner_threads = std::max(threads, 1);
}
void X(make_planner_thread_safe)() { REAL_THREADS(make_planner_thread_safe)(); }
void X(threads_set_callback)(void (*loop)(void* (*)(char*), char*, size_t, int, void*),
                             void* data) {
  REAL_THREADS(threads_set_callback)(loop, data);
}
void X(cleanup_threads)() {
  release_idle_plans();
  REAL_THREADS(cleanup_threads)();
  planner_threads = 1;
}
void X(cleanup)() {
  release_idle_plans();
  REAL(cleanup)();
  planner_threads = 1;
}
void X(set_timelimit)(double seconds) { REAL(set_timelimit)(seconds); }

void X(forget_wisdom)() { REAL(forget_wisdom)(); }
void X(export_wisdom)(X(write_char_func) write, void* data) { REAL(export_wisdom)(write, data); }
void X(export_wisdom_to_file)(FILE* file) { REAL(export_wisdom_to_file)(file); }
int X(export_wisdom_to_filename)(const char* path) { return REAL(export_wisdom_to_filename)(path); }
char* X(export_wisdom_to_string)() { return REAL(export_wisdom_to_string)(); }
int X(import_wisdom)(X(read_char_func) read, void* data) { return REAL(import_wisdom)(read, data); }
int X(import_wisdom_from_file)(FILE* file) { return REAL(import_wisdom_from_file)(file); }
int X(import_wisdom_from_filename)(const char* path) {
  return REAL(import_wisdom_from_filename)(path);
}
int X(import_wisdom_from_string)(const char* text) { return REAL(import_wisdom_from_string)(text); }
int X(import_system_wisdom)() { return REAL(import_system_wisdom)(); }

void X(print_plan)(Plan plan) { REAL(print_plan)(plan); }
void X(fprint_plan)(Plan plan, FILE* file) { REAL(fprint_plan)(plan, file); }
char* X(sprint_plan)(Plan plan) { return REAL(sprint_plan)(plan); }
void X(flops)(Plan plan, double* add, double* mul, double* fma) {
  REAL(flops)(plan, add, mul, fma);
}
double X(cost)(Plan plan) { return REAL(cost)(plan); }
double X(estimate_cost)(Plan plan) { return REAL(estimate_cost)(plan); }

void* X(malloc)(size_t bytes) { return REAL(malloc)(bytes); }
R* X(alloc_real)(size_t count) { return REAL(alloc_real)(count); }
C* X(alloc_complex)(size_t count) { return REAL(alloc_complex)(count); }
void X(free)(void* memory) { REAL(free)(memory); }
int X(alignment_of)(R* data) { return REAL(alignment_of)(data); }

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
// NOLINTEND(misc-definitions-in-headers, misc-anonymous-namespace-in-header)
