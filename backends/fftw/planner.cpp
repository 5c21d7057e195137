#include "backends/fftw/planner.hpp"

#include <pthread.h>

#include <atomic>
#include <string>
#include <utility>

#include "backends/fftw/api.hpp"
#include "core/system/failure.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::fftw {
namespace {

constexpr double measure_seconds = 2;
constexpr double patient_seconds = 20;

// FFTW remembers every problem it has met, so ever-changing sizes would grow its table for good.
constexpr int estimates_between_purges = 512;

constinit std::mutex planner_mutex;
constinit bool started = false;

/// Set when FFTW has been denied memory, which may have left its tables half made.
template <class T>
constinit std::atomic<bool> was_interrupted{false};

struct Wisdom {
  std::string measured;
  std::string offered;
  int estimates = 0;
};

template <class T>
Wisdom& wisdom() {
  static auto* const kept = new Wisdom;  // plans in static storage may outlive any static
  return *kept;
}

template <class T>
void purge_estimates() {
  Wisdom& kept = wisdom<T>();
  if (is_shared || (!was_interrupted<T>.exchange(false) && kept.estimates == 0)) return;
  Api<T>::forget_wisdom();
  if (!kept.measured.empty()) Api<T>::import_wisdom(kept.measured.c_str());
  kept.estimates = 0;
}

template <class T>
void keep_as_measured() {
  std::string text;
  Api<T>::export_wisdom([](char c, void* to) { static_cast<std::string*>(to)->push_back(c); },
                        &text);
  wisdom<T>().measured = std::move(text);
}

template <class T>
void import_offered() {
  const std::string text = std::exchange(wisdom<T>().offered, {});
  if (text.empty()) return;
  purge_estimates<T>();
  if (Api<T>::import_wisdom(text.c_str()) != 0) keep_as_measured<T>();
}

/// FFTW's own workers would be missing in a forked child, and would compete with the pool's.
void use_thread_pool() {
  const auto loop = [](void* (*work)(char*), char* jobs, std::size_t size, int count, void*) {
    core::parallel_for(count, count, [&](core::Index job) { work(jobs + job * size); });
  };
  Api<float>::threads_set_callback(loop, nullptr);
  Api<double>::threads_set_callback(loop, nullptr);
}

void start() {
  if (was_interrupted<float> || was_interrupted<double>) {
    Api<float>::cleanup_threads();
    Api<double>::cleanup_threads();
  }
  // Before any other call, or FFTW never registers its threaded solvers.
  Api<float>::init_threads();
  Api<double>::init_threads();
  if (is_shared) {
    Api<float>::make_planner_thread_safe();
    Api<double>::make_planner_thread_safe();
  } else {
    use_thread_pool();
  }
  started = true;
}

// A fork waits for the planner, so that no child inherits its tables half changed.
[[gnu::constructor(101)]] void guard_forks() {
  pthread_atfork([] { planner_mutex.lock(); }, [] { planner_mutex.unlock(); },
                 [] {
                   if (started) use_thread_pool();
                   planner_mutex.unlock();
                 });
}

}  // namespace

std::unique_lock<std::mutex> lock_planner() {
  std::unique_lock lock(planner_mutex);
  if (!started) start();
  return lock;
}

template <class T>
PlannerScope<T>::PlannerScope(int threads, Effort effort)
    : lock_(lock_planner()), threads_before_(Api<T>::planner_nthreads()), effort_(effort) {
  // If the program has ended FFTW's threads, setting their number would end all its plans.
  if (is_shared) Api<T>::init_threads();
  import_offered<T>();
  if (effort != Effort::quick || was_interrupted<T> ||
      wisdom<T>().estimates >= estimates_between_purges) {
    purge_estimates<T>();
  }
  if (effort == Effort::quick) {
    ++wisdom<T>().estimates;
  } else {
    Api<T>::set_timelimit(effort == Effort::measure ? measure_seconds : patient_seconds);
  }
  Api<T>::plan_with_nthreads(threads);
}

template <class T>
PlannerScope<T>::~PlannerScope() {
  Api<T>::plan_with_nthreads(threads_before_);
  if (effort_ != Effort::quick) Api<T>::set_timelimit(FFTW_NO_TIMELIMIT);
}

template <class T>
void PlannerScope<T>::remember() {
  keep_as_measured<T>();
}

template <class T>
std::string measured_wisdom() {
  const auto lock = lock_planner();
  import_offered<T>();
  return wisdom<T>().measured;
}

template <class T>
void offer_wisdom(const std::string& text) {
  const std::lock_guard lock(planner_mutex);
  wisdom<T>().offered = text;
}

template std::string measured_wisdom<float>();
template std::string measured_wisdom<double>();
template void offer_wisdom<float>(const std::string&);
template void offer_wisdom<double>(const std::string&);
template class PlannerScope<float>;
template class PlannerScope<double>;

}  // namespace crossfft::fftw

#if !CROSSFFT_SHARED_FFTW
namespace crossfft::fftw {
namespace {

/// FFTW times a plan with tables of zeros. If it is interrupted, those of Rader's algorithm stay in
/// a list from which every later plan of that prime would take them, and nothing can empty it.
constinit std::atomic<bool> may_share_rader_tables{true};

template <class T>
void* required(void* memory, std::size_t bytes) {
  if (memory != nullptr) return memory;
  was_interrupted<T> = true;
  may_share_rader_tables = false;
  core::fail(Errc::out_of_memory, "FFTW cannot allocate ",
             core::bytes_text(static_cast<core::Index>(bytes)), " of host memory");
}

}  // namespace
}  // namespace crossfft::fftw

// FFTW aborts if it gets no memory. The linker sends the private copy's requests here, and the
// error unwinds FFTW's frames, whose half-built plans and buffers are then lost.
// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" {

void* __real_fftw_kernel_malloc(std::size_t bytes);
void* __real_fftwf_kernel_malloc(std::size_t bytes);

void* __wrap_fftw_kernel_malloc(std::size_t bytes) {
  return crossfft::fftw::required<double>(__real_fftw_kernel_malloc(bytes), bytes);
}
void* __wrap_fftwf_kernel_malloc(std::size_t bytes) {
  return crossfft::fftw::required<float>(__real_fftwf_kernel_malloc(bytes), bytes);
}

void* __real_fftw_rader_tl_find(ptrdiff_t k1, ptrdiff_t k2, ptrdiff_t k3, void* list);
void* __real_fftwf_rader_tl_find(ptrdiff_t k1, ptrdiff_t k2, ptrdiff_t k3, void* list);

void* __wrap_fftw_rader_tl_find(ptrdiff_t k1, ptrdiff_t k2, ptrdiff_t k3, void* list) {
  if (!crossfft::fftw::may_share_rader_tables) return nullptr;
  return __real_fftw_rader_tl_find(k1, k2, k3, list);
}
void* __wrap_fftwf_rader_tl_find(ptrdiff_t k1, ptrdiff_t k2, ptrdiff_t k3, void* list) {
  if (!crossfft::fftw::may_share_rader_tables) return nullptr;
  return __real_fftwf_rader_tl_find(k1, k2, k3, list);
}
}
// NOLINTEND(bugprone-reserved-identifier)
#endif
