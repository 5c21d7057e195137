// A signal that comes in blocks: what is kept between them, and the plans that have served it.
#pragma once

#include <array>
#include <map>

#include "plan/plan_state.hpp"
#include "spectral/operations.hpp"

namespace crossfft::detail {

/// It counts items: one sample, or one segment's bins, of every channel.
class StreamState : public core::Interface {
 public:
  using Index = core::Index;

  std::size_t results_for(const RawView& block, bool ends) const;
  void feed(const RawView& block, bool ends, void* results);

  const Decision& decision() const { return decision_; }

 protected:
  using PlanKey = std::array<Index, 3>;

  StreamState(Element in, Index channels, Index elements_per_channel, const OptionsRecord& options);

  /// Elements of results that `items` in all give; with `ends`, when no more follow.
  virtual Index results_after(Index items, bool ends) const = 0;
  /// How many items to hold before working, so that a long block goes in parts of bounded size.
  virtual Index most_held() const = 0;
  /// Does what the held items allow, and returns the end of its results.
  virtual std::byte* work(bool ends, std::byte* results) = 0;
  /// For a new signal.
  virtual void restart() = 0;

  /// The plan for `key`, which is made if it is not among the last few.
  const PlanState& plan(const PlanKey& key, const std::function<core::Description()>& describe);

  /// Returns the end of the results.
  std::byte* run(const PlanState& plan, const RawView& in, std::byte* results);

  /// Notes the decision if it is for the most work so far.
  void note(const PlanState& plan, const Decision& decision);

  Index channels() const { return channels_; }
  Index seen() const { return seen_; }
  Index held() const { return std::ssize(held_) / item_bytes_; }
  RawView held_from(Index item) const;
  void hold_zeros(Index items);
  void drop_first(Index items);
  void drop_last(Index items) { held_.resize(held_.size() - items * item_bytes_); }
  void check_usable() const;

 private:
  Index items_in(const RawView& block) const;

  dispatch::Settings settings_;
  Index channels_, item_elements_, item_bytes_;
  std::vector<std::byte> held_;
  Index seen_ = 0;
  bool is_broken_ = false;
  std::map<PlanKey, std::unique_ptr<const PlanState>> plans_;
  Decision decision_;
  Index most_points_ = 0;
};

}  // namespace crossfft::detail
