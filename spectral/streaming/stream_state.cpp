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
  const Index count = Count(block.count);
  // The check allocates, which a real-time thread must not.
  if (count > core::max_elements) core::checked_count({count}, "the block's count");
  if (count % item_elements_ != 0) {
    refuse("the block holds ", count, " elements, but must hold a multiple of ", item_elements_,
           ": as many whole samples or segments of each channel");
  }
  if (count > 0 && block.data == nullptr) refuse("the block is a null pointer");
  return count / item_elements_;
}

Index StreamState::results_of(const RawView& block, bool ends) const {
  return results_after(seen_ + items_in(block), ends) - results_after(seen_, false);
}

std::size_t StreamState::results_for(const RawView& block, bool ends) const {
  const Index count = results_of(block, ends);
  return count == 0 ? 0 : checked_length(count);
}

std::size_t StreamState::feed_into(const RawView& block, bool ends, const RawView& results,
                                   std::size_t result_bytes) {
  const auto count = static_cast<std::size_t>(results_of(block, ends));
  if (results.memory == Memory::device) refuse_host_access();
  if (results.count < count) {
    refuse("out holds ", results.count, " elements, but this call gives ", count);
  }
  if (count > 0 && results.data == nullptr) refuse("out is a null pointer");
  const auto from = reinterpret_cast<std::uintptr_t>(block.data);
  const auto to = reinterpret_cast<std::uintptr_t>(results.data);
  const auto sample_bytes = static_cast<std::size_t>(item_bytes_ / item_elements_);
  const bool overlaps =
      count > 0 && from < to + count * result_bytes && to < from + block.count * sample_bytes;
  if (overlaps && !(from == to && result_bytes == sample_bytes && works_in_place())) {
    refuse("the block and out overlap; use separate arrays",
           works_in_place() ? ", or the very same one" : "");
  }
  feed(block, ends, const_cast<void*>(results.data));
  return count;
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

std::byte* StreamState::run(const PlanState& plan, const Operand& in, std::byte* results) {
  const core::Side& side = plan.description().out;
  const Operand out{{results, static_cast<std::size_t>(side.size)}};
  plan.run(in, out, nullptr);
  const core::Problem& problem = plan.description().work.transforms;
  if (problem.batch() * problem.points() > most_points_) {
    most_points_ = problem.batch() * problem.points();
    decision_ = plan.route_for(in, out).shown;
  }
  return results + side.size * core::bytes_of(side.element);
}

Index StreamState::units_in_part(Element element, Index points) const {
  constexpr Index part_bytes = 32 * core::MiB;  // of the transforms in one run: enough for a GPU
  return power_of_two_below(part_bytes /
                            core::bytes_of({core::precision_of(element), element.parts}) /
                            channels_ / points);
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

void StreamState::copy_item(Index from, Index to) {
  std::copy_n(held_.begin() + from * item_bytes_, item_bytes_, held_.begin() + to * item_bytes_);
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

std::size_t StreamHandle::feed_into(const RawView& block, bool ends, const RawView& results,
                                    std::size_t result_bytes) {
  return state().feed_into(block, ends, results, result_bytes);
}

std::shared_ptr<const Decision> StreamHandle::shared_decision() const {
  return std::make_shared<const Decision>(state().decision());
}

}  // namespace crossfft::detail
