#include "interop/fftw3/plans.hpp"

#include <pthread.h>

#include <algorithm>
#include <list>
#include <set>
#include <utility>

#include "interop/fftw3/settings.hpp"

namespace crossfft::fftw3 {
namespace {

// Many programs plan anew for each transform, so a problem is remembered after its last plan.
constexpr std::size_t most_remembered = 256;
// The library's plans are kept for the latest few, and on the CPU for more if they are small.
constexpr std::size_t most_idle_plans = 8;
constexpr Index most_idle_bytes = 64 * core::MiB;

using Works = std::list<std::shared_ptr<Work>>;

constinit std::mutex recent_mutex;

/// The latest first. Never destroyed, since programs run and destroy plans while they exit.
Works& recent() {
  static auto* const works = new Works;
  return *works;
}

constinit std::mutex copies_mutex;

/// Each plan, intercepted or not, once for every copy of it. Never destroyed either.
std::multiset<const void*>& copies() {
  static auto* const plans = new std::multiset<const void*>;
  return *plans;
}

[[gnu::constructor]] void guard_forks() {
  const auto unlock = [] {
    copies_mutex.unlock();
    recent_mutex.unlock();
  };
  pthread_atfork([] { std::lock(recent_mutex, copies_mutex); }, unlock, unlock);
}

std::shared_ptr<Work> remembered(const Request& request) {
  const std::lock_guard lock(recent_mutex);
  Works& works = recent();
  const auto found = std::find_if(works.begin(), works.end(),
                                  [&](const auto& work) { return work->request() == request; });
  if (found == works.end()) return nullptr;
  works.splice(works.begin(), works, found);
  return works.front();
}

/// Lets go of the library's plans that none of the program's needs, but for the latest.
void tidy(std::size_t most_idle, Index most_bytes) {
  Works forgotten;  // these two are destroyed after the lock is released
  std::list<LibraryPlan> unused;
  const std::lock_guard lock(recent_mutex);
  Works& works = recent();
  std::size_t idle = 0;
  Index idle_bytes = 0;
  for (auto next = works.begin(); next != works.end();) {
    const auto place = next++;
    Work& work = **place;
    if (place->use_count() > 1 || !work.has_planned() || !work.release_unused_plans(unused)) {
      continue;
    }
    idle_bytes += work.request().bytes();
    if (++idle > most_idle && (work.side() == Side::gpu || idle_bytes > most_bytes)) {
      forgotten.splice(forgotten.end(), works, place);
    }
  }
}

void remember(const std::shared_ptr<Work>& work) {
  std::shared_ptr<Work> forgotten;
  const std::lock_guard lock(recent_mutex);
  recent().push_front(work);
  if (recent().size() <= most_remembered) return;
  forgotten = std::move(recent().back());
  recent().pop_back();
}

/// A node that no plan can find yet.
Intercepted& claim(std::atomic<Intercepted*>& bucket) {
  for (Intercepted* node = bucket; node != nullptr; node = node->next) {
    if (const void* none = nullptr; node->plan.compare_exchange_strong(none, node)) return *node;
  }
  auto* const node = new Intercepted;
  node->plan = node;
  node->next = bucket;
  while (!bucket.compare_exchange_weak(node->next, node)) {
  }
  return *node;
}

}  // namespace

void intercept(const void* plan, Request request, const Arrays& arrays) {
  forget(plan);  // the address may be that of a plan which FFTW destroyed by itself
  const bool may_move = Work::why_it_stays(request) == nullptr;
  if (is_inside_library() || (!may_move && settings().ledger == nullptr)) return;
  std::shared_ptr<Work> work = may_move ? remembered(request) : nullptr;
  if (!work) {
    work = std::make_shared<Work>(std::move(request));
    if (may_move) remember(work);
  }
  work->count_plan();
  Intercepted& node = claim(bucket_of(plan));
  node.work = std::move(work);
  node.arrays = arrays;
  node.first_runs.count = 0;
  node.first_runs.side = Side::fftw;
  node.plan = plan;
}

void forget(const void* plan) noexcept {
  Intercepted* const node = plan != nullptr ? find_intercepted(plan) : nullptr;
  if (node == nullptr) return;
  const bool has_planned = std::exchange(node->work, nullptr)->has_planned();
  node->plan = nullptr;
  if (has_planned) tidy(most_idle_plans, most_idle_bytes);
}

void add_copy(const void* plan) noexcept {
  const std::lock_guard lock(copies_mutex);
  copies().insert(plan);
}

bool drop_copy(const void* plan) noexcept {
  const std::lock_guard lock(copies_mutex);
  return !copies().extract(plan).empty();
}

void release_idle_plans() noexcept { tidy(0, 0); }

}  // namespace crossfft::fftw3
