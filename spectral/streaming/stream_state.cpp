#include "spectral/streaming/stream_state.hpp"

#include "core/system/failure.hpp"
#include "core/system/host.hpp"
#include "dispatch/backends.hpp"

namespace crossfft::detail {

using core::Index;
using core::refuse;

StreamState::StreamState(Element in, Index channels, Index elements_per_channel,
                         const OptionsRecord& options)
    : settings_(dispatch::read_settings(options)), channels_(channels) {
  if (channels < 1) refuse("channels is ", channels, ", but a stream needs at least 1");
  item_elements_ = core::checked_count({channels, elements_per_channel}, "channels");
  item_bytes_ = item_elements_ * core::bytes_of(in);
  if (settings_.memory == Memory::device) {
    refuse("memory is device, but a stream takes blocks in host or pinned memory; use a plan");
  }
  if (settings_.policy->rule == dispatch::Rule::gpu) {
    dispatch::require_device(settings_.policy->device(), "the policy asks for the GPU");
  }
  settings_.memory = Memory::host;  // where blocks are joined
  // The plans take turns, so one area serves them all.
  if (!settings_.workspace) settings_.workspace = std::make_shared<routes::Arena>();
}

void StreamState::check_usable() const {
  if (is_broken_) refuse("the stream has lost part of a block to an error; make a new one");
}

Index StreamState::items_in(const RawView& block) const {
  check_usable();
  if (block.memory == Memory::device) refuse_host_access();
  const Index count = core::checked_count({Count(block.count)}, "the block's count");
  if (count % item_elements_ != 0) {
    refuse("the block holds ", count, " elements, but must hold a multiple of ", item_elements_,
           ": as much of each channel");
  }
  if (count > 0 && block.data == nullptr) refuse("the block is a null pointer");
  return count / item_elements_;
}

std::size_t StreamState::results_for(const RawView& block, bool ends) const {
  const Index count = results_after(seen_ + items_in(block), ends) - results_after(seen_, false);
  return count == 0 ? 0 : checked_length(count);
}

void StreamState::feed(const RawView& block, bool ends, void* results) {
  const auto* next = static_cast<const std::byte*>(block.data);
  auto* out = static_cast<std::byte*>(results);
  Index left = items_in(block);
  is_broken_ = true;
  while (left > 0) {
    const Index items = std::min(left, most_held() - held());
    held_.insert(held_.end(), next, next + items * item_bytes_);
    next += items * item_bytes_;
    left -= items;
    seen_ += items;
    out = work(false, out);
  }
  if (ends) {
    if (seen_ > 0) work(true, out);
    held_.clear();
    seen_ = 0;
    restart();
  }
  is_broken_ = false;
}

const PlanState& StreamState::plan(const PlanKey& key,
                                   const std::function<core::Description()>& describe) {
  constexpr std::size_t most_plans = 48;  // more than there are powers of two in use
  if (const auto known = plans_.find(key); known != plans_.end()) return *known->second;
  if (plans_.size() == most_plans) plans_.clear();
  return *plans_.emplace(key, std::make_unique<const PlanState>(describe(), settings_))
              .first->second;
}

std::byte* StreamState::run(const PlanState& plan, const RawView& in, std::byte* results) {
  const core::Side& side = plan.description().out;
  const Operand out{{results, static_cast<std::size_t>(side.size)}};
  plan.run({in}, out, nullptr);
  note(plan, plan.route_for({in}, out).shown);
  return results + side.size * core::bytes_of(side.element);
}

void StreamState::note(const PlanState& plan, const Decision& decision) {
  const core::Problem& problem = plan.description().work.transforms;
  if (problem.batch() * problem.points() <= most_points_) return;
  most_points_ = problem.batch() * problem.points();
  decision_ = decision;
}

RawView StreamState::held_from(Index item) const {
  return {held_.data() + item * item_bytes_,
          static_cast<std::size_t>((held() - item) * item_elements_)};
}

void StreamState::hold_zeros(Index items) {
  core::require_host_memory(core::checked_count({items, item_elements_}, "a stream's padding") *
                                (item_bytes_ / item_elements_),
                            "the stream");
  held_.resize(held_.size() + items * item_bytes_);
}

void StreamState::drop_first(Index items) {
  held_.erase(held_.begin(), held_.begin() + items * item_bytes_);
}

StreamState& StreamHandle::state() const {
  if (!state_) refuse("the stream is empty: it was default-constructed or moved from");
  return *state_;
}

std::size_t StreamHandle::results_for(const RawView& block, bool ends) const {
  return state().results_for(block, ends);
}

void StreamHandle::feed(const RawView& block, bool ends, void* results) {
  state().feed(block, ends, results);
}

std::shared_ptr<const Decision> StreamHandle::shared_decision() const {
  return std::make_shared<const Decision>(state().decision());
}

}  // namespace crossfft::detail
