#include "plan/plan_cache.hpp"

#include <bit>

namespace crossfft::plan {

PlanCache::Found PlanCache::find(const Key& key) {
  const std::lock_guard lock(mutex_);
  const auto place = places_.find(key);
  if (place == places_.end()) return {};
  entries_.splice(entries_.begin(), entries_, place->second);
  ++place->second->found.uses;
  return place->second->found;
}

void PlanCache::keep(const Key& key, const Found& found, Index bytes) {
  std::list<Entry> dropped;  // destroyed after the lock is released
  const std::lock_guard lock(mutex_);
  const auto drop = [&](std::list<Entry>::iterator entry) {
    bytes_ -= entry->bytes;
    places_.erase(entry->key);
    dropped.splice(dropped.end(), entries_, entry);
  };
  if (const auto place = places_.find(key); place != places_.end()) drop(place->second);
  const Size most = limit();
  if (most.plans == 0 || bytes > most.bytes) return;
  while (std::ssize(entries_) >= most.plans || bytes_ + bytes > most.bytes) {
    drop(std::prev(entries_.end()));
  }
  entries_.push_front({key, found, bytes});
  bytes_ += bytes;
  places_.emplace(key, entries_.begin());
}

void PlanCache::clear() {
  std::list<Entry> dropped;
  const std::lock_guard lock(mutex_);
  places_.clear();
  dropped.swap(entries_);
  bytes_ = 0;
}

PlanCache::Size PlanCache::size() {
  const std::lock_guard lock(mutex_);
  return {std::ssize(entries_), bytes_};
}

void PlanCache::set_limit(Size most) {
  most_plans_ = most.plans;
  most_bytes_ = most.bytes;
  clear();
}

bool now_repays_gpu(const PlanCache::Found& found) {
  if (!std::has_single_bit(static_cast<std::uint64_t>(found.uses))) return false;
  dispatch::Settings settings = found.plan->settings();
  if (found.plan->prepared(settings.memory).nanoseconds_lost == 0) return false;
  settings.expected_runs = found.uses;
  return decide(found.plan->description().work, settings, {{settings.memory}, {settings.memory}},
                dispatch::Hardware::here(*settings.policy), dispatch::Purpose::explain)
             .seconds_lost == 0;
}

}  // namespace crossfft::plan
