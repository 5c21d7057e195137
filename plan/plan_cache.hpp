#pragma once

#include <boost/pfr.hpp>
#include <list>
#include <mutex>
#include <unordered_map>

#include "plan/fingerprint.hpp"
#include "plan/plan_state.hpp"

namespace crossfft::plan {

using core::Index;

/// The plans of the one-call functions. The least recently used go first.
class PlanCache {
 public:
  struct Size {
    Index plans, bytes;
  };

  /// A transform of one signal has the first fields, which need no allocation. Any other work has
  /// only `details`.
  struct Key {
    core::Scalar in_scalar{};
    core::Parts in_parts{}, out_parts{};
    Direction direction{};
    std::size_t length = 0, in_count = 0;
    std::string details{};  ///< a `Fingerprint`
  };

  struct Found {
    std::shared_ptr<const detail::PlanState> plan;
    Index uses = 1;  ///< this one included
  };

  static PlanCache& instance() { return core::of_this_process<PlanCache>(); }

  Found find(const Key& key);
  /// A plan that is larger than the whole cache is not kept.
  void keep(const Key& key, const Found& found, Index bytes);
  void clear();

  Size size();
  static Size limit() { return {most_plans_, most_bytes_}; }
  /// Also empties the cache.
  void set_limit(Size most);

 private:
  struct Entry {
    Key key;
    Found found;
    Index bytes;
  };
  /// So that a new field cannot be forgotten.
  struct ByFields {
    std::size_t operator()(const Key& key) const { return boost::pfr::hash_fields(key); }
    bool operator()(const Key& a, const Key& b) const { return boost::pfr::eq_fields(a, b); }
  };

  // Static, so that a forked child inherits them.
  static inline std::atomic<Index> most_plans_{64}, most_bytes_{256 * core::MiB};

  std::mutex mutex_;
  std::list<Entry> entries_;
  std::unordered_map<Key, std::list<Entry>::iterator, ByFields, ByFields> places_;
  Index bytes_ = 0;
};

/// Whether a plan that was kept off the GPU has by now been used often enough to move there.
bool now_repays_gpu(const PlanCache::Found& found);

/// The plan for `key`, which is made if need be. Work that has come some times is expected that
/// often again.
template <class MakeSettings, class Describe>
std::shared_ptr<const detail::PlanState> cached_plan(const PlanCache::Key& key,
                                                     const MakeSettings& make_settings,
                                                     const Describe& describe) {
  PlanCache& cache = PlanCache::instance();
  PlanCache::Found found = cache.find(key);
  if (!found.plan || now_repays_gpu(found)) {
    dispatch::Settings settings = make_settings();
    settings.expected_runs = std::max(settings.expected_runs, found.uses);
    found.plan = std::make_shared<const detail::PlanState>(describe(), settings);
    // A window or a kernel is in the key, in the description and in a table.
    const Index given_bytes = 3 * std::ssize(key.details);
    cache.keep(key, found, found.plan->prepared(settings.memory).route->held_bytes() + given_bytes);
  }
  return std::move(found.plan);
}

/// The same for any work. `work` is all that `describe` depends on.
template <class... Work>
std::shared_ptr<const detail::PlanState> one_call_plan(
    const dispatch::Settings& settings, const std::function<core::Description()>& describe,
    std::string_view name, const Work&... work) {
  Fingerprint details(name, settings, work...);
  if (!details.is_whole()) return std::make_shared<const detail::PlanState>(describe(), settings);
  return cached_plan(
      {.details = details.take()}, [&] { return settings; }, describe);
}

}  // namespace crossfft::plan
