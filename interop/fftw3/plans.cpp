#include "interop/fftw3/plans.hpp"

#include <pthread.h>

#include <list>

namespace crossfft::fftw3 {
namespace {

// Many programs plan anew for each transform, so a problem is remembered after its last plan.
constexpr std::size_t most_remembered = 256;
constexpr std::size_t most_idle_gpu_plans = 8;

using Works = std::list<std::shared_ptr<Work>>;

constinit std::mutex recent_mutex;

/// The latest first. Never destroyed, since programs run and destroy plans while they exit.
Works& recent() {
  static auto* const works = new Works;
  return *works;
}

[[gnu::constructor]] void guard_forks() {
  const auto unlock = [] { recent_mutex.unlock(); };
  pthread_atfork([] { recent_mutex.lock(); }, unlock, unlock);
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

void remember(const std::shared_ptr<Work>& work) {
  Works forgotten;  // destroyed after the lock is released
  const std::lock_guard lock(recent_mutex);
  Works& works = recent();
  works.push_front(work);
  std::size_t idle = 0;
  for (auto next = works.begin(); next != works.end();) {
    const auto place = next++;
    const bool is_idle = place->use_count() == 1 && (*place)->holds_gpu_plan();
    if ((is_idle && ++idle > most_idle_gpu_plans) ||
        (next == works.end() && works.size() > most_remembered)) {
      forgotten.splice(forgotten.end(), works, place);
    }
  }
}

/// A node that no plan can find yet.
Watched& claim(std::atomic<Watched*>& bucket) {
  for (Watched* node = bucket; node != nullptr; node = node->next) {
    if (const void* none = nullptr; node->plan.compare_exchange_strong(none, node)) return *node;
  }
  auto* const node = new Watched;
  node->plan = node;
  node->next = bucket;
  while (!bucket.compare_exchange_weak(node->next, node)) {
  }
  return *node;
}

}  // namespace

void watch(const void* plan, Request request, const Arrays& arrays) {
  unwatch(plan);  // the address may be that of a plan which FFTW destroyed by itself
  if (Work::is_inside_library() || !Work::is_watched(request)) return;
  std::shared_ptr<Work> work = remembered(request);
  if (!work) {
    work = std::make_shared<Work>(std::move(request));
    remember(work);
  }
  work->count_plan();
  Watched& node = claim(bucket_of(plan));
  node.work = std::move(work);
  node.arrays = arrays;
  node.plan = plan;
}

void unwatch(const void* plan) noexcept {
  Watched* const node = plan != nullptr ? find_watched(plan) : nullptr;
  if (node == nullptr) return;
  const std::shared_ptr<Work> work = std::move(node->work);
  node->plan = nullptr;
}

}  // namespace crossfft::fftw3
