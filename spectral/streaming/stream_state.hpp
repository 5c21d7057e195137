// A signal that comes in blocks: what is kept between them, and the plans that have served it.
#pragma once

#include <array>
#include <bit>
#include <map>

#include "plan/plan_state.hpp"
#include "spectral/operations.hpp"

namespace crossfft::detail {

// Streams work in powers of two, so that blocks of any size need only a few plans.
inline core::Index power_of_two_below(core::Index n) {
  return static_cast<core::Index>(
      std::bit_floor(static_cast<std::uint64_t>(std::max<core::Index>(n, 1))));
}
inline core::Index power_of_two_above(core::Index n) {
  return static_cast<core::Index>(std::bit_ceil(static_cast<std::uint64_t>(n)));
}

/// It counts items: one sample, or one segment's bins, of every channel.
class StreamState : public core::Interface {
 public:
  using Index = core::Index;

  std::size_t results_for(const RawView& block, bool ends) const;
  void feed(const RawView& block, bool ends, void* results);
  std::size_t feed_into(const RawView& block, bool ends, const RawView& results,
                        std::size_t result_bytes);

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
  /// Whether results never run ahead of the samples that they come from.
  virtual bool works_in_place() const { return false; }
  /// For a new signal.
  virtual void restart() = 0;

  /// Units of `points` such elements in each channel that make one run.
  Index units_in_part(Element element, Index points) const;

  /// The plan for `key`, which is made if it is not among the last few.
  const PlanState& plan(const PlanKey& key, const std::function<core::Description()>& describe);

  /// Returns the end of the results.
  std::byte* run(const PlanState& plan, const Operand& in, std::byte* results);

  /// For work that takes no plan.
  void decide(Decision decision) { decision_ = std::move(decision); }

  const dispatch::Settings& settings() const { return settings_; }
  Index channels() const { return channels_; }
  Index seen() const { return seen_; }
  Index held() const { return std::ssize(held_) / item_bytes_; }
  RawView held_from(Index item) const;
  void hold_zeros(Index items);
  void drop_first(Index items);
  void copy_item(Index from, Index to);
  /// So that holding that many allocates nothing.
  void make_room(Index items) { held_.reserve(items * item_bytes_); }
  void drop_last(Index items) { held_.resize(held_.size() - items * item_bytes_); }
  void check_usable() const;

 private:
  Index items_in(const RawView& block) const;
  Index results_of(const RawView& block, bool ends) const;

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
