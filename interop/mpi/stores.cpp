#include "interop/mpi/stores.hpp"

#include "core/problem/layout.hpp"

namespace crossfft::mpi {
namespace {

Array placed(const Block& block, Area& area, Index offset = 0) {
  area.bytes =
      std::max(area.bytes, core::round_up(offset + block.bytes(), core::storage_alignment));
  return {block, &area, offset};
}

Memory pinned_for(const core::Device* gpu, Memory memory) {
  return memory == Memory::host && gpu != nullptr ? Memory::pinned : memory;
}

}  // namespace

Stores::Stores(const Problem& problem, const Ranks& ranks, const Way& way, Sites sites,
               core::Device* gpu)
    : problem_(problem),
      ranks_(ranks),
      way_(way),
      gpu_(gpu),
      input_{sites.in, false},
      output_{sites.out, false},
      scratch_{pinned_for(gpu, way.buffers), false},
      buffers_(ranks.near.size()) {
  for (Halves& halves : buffers_) halves.fill({scratch_.memory});
}

std::optional<int> Stores::as_neighbour(int rank) const {
  return way_.shares() || rank == ranks_.all.rank() ? ranks_.as_neighbour(rank) : std::nullopt;
}

std::vector<Array> Stores::arrays(const Phase& phase, const Placement& place, Index round) {
  const int rank = ranks_.all.rank();
  const Region& held = place.division[rank];
  switch (place.store) {
    case Store::input: return {{problem_.in.block(rank), &input_, 0}};
    case Store::output: return {{problem_.out.block(rank), &output_, 0}};
    case Store::scratch: return {placed(Block::packed(held, place.element), scratch_)};
    case Store::chunk:
      return {in_buffer(rank, place.buffer, round,
                        problem_.packed(phase.chunk_of(held, round), place.element, true))};
    case Store::split_output: break;
  }
  const Block reals = problem_.out.block(rank);
  const bool are_adjacent = reals.strides[last_axis] == bytes_of(reals.element);
  const Range row = held[last_axis];
  const Index fitting = are_adjacent ? std::min(reals.region[last_axis].size / 2, row.size) : 0;
  Block most{held, place.element, reals.strides};
  most.region[last_axis].size = fitting;
  most.strides[last_axis] = bytes_of(place.element);
  Region rest = held;
  rest[last_axis] = {row.start + fitting, row.size - fitting};
  return {{most, &output_, 0}, placed(Block::packed(rest, place.element), scratch_)};
}

Array Stores::in_buffer(int rank, int buffer, Index round, const Block& block, Index offset) {
  const auto owner = std::ranges::lower_bound(ranks_.neighbours, rank) - ranks_.neighbours.begin();
  return placed(block, buffers_[owner].at(2 * buffer + round % 2), offset);
}

Array Stores::in_mailbox(int mailbox, const Block& block, Index offset) {
  const Area empty{pinned_for(gpu_, way_.messages)};
  return placed(block, mailboxes_.try_emplace(mailbox, empty).first->second, offset);
}

void Stores::allocate(Needs arrays, Index device_memory_limit) {
  Halves& halves = buffers_[ranks_.near.rank()];
  std::array<Index, std::tuple_size_v<Halves> + 1> starts{};
  for (std::size_t i = 0; i < halves.size(); ++i) starts[i + 1] = starts[i] + halves[i].bytes;
  const bool shares = way_.shares() && ranks_.all.most(starts.back()) > 0;

  std::vector<Area*> unshared{&scratch_};
  for (auto& mailbox : mailboxes_) unshared.push_back(&mailbox.second);
  for (Area& half : halves) {
    if (!shares) unshared.push_back(&half);
  }
  Needs needs = arrays;
  needs.add(shares ? starts.back() : 0, way_.buffers);
  for (const Area* area : unshared) needs.add(area->bytes, area->memory);
  ranks_.require_room(needs, gpu_, "the arrays and the plan's buffers");

  device_bytes_ = needs.device_bytes - arrays.device_bytes;
  ranks_.all.together([&] {
    if (device_memory_limit > 0 && device_bytes_ > device_memory_limit / 2) {
      core::fail(Errc::out_of_memory, "buffers of ", core::bytes_text(device_bytes_),
                 " would take more than half of device_memory_limit");
    }
    for (Area* area : unshared) allocate_own(*area);
  });
  if (!shares) return;

  shared_ = way_.buffers == Memory::device ? share_device_memory(ranks_, starts.back(), *gpu_)
                                           : share_host_memory(ranks_, starts.back(), gpu_);
  const auto all_starts = ranks_.near.gather(starts);
  for (int member = 0; member < ranks_.near.size(); ++member) {
    for (std::size_t i = 0; i < halves.size(); ++i) {
      buffers_[member][i].data = shared_->segment(member) + all_starts[member][i];
    }
  }
}

void Stores::allocate_own(Area& area) {
  if (area.bytes == 0) return;
  area.data =
      own_.emplace_back(area.bytes, area.memory, gpu_ != nullptr ? gpu_->index() : 0).data();
}

void Stores::bind(const void* input, const void* output) {
  input_.data = static_cast<std::byte*>(const_cast<void*>(input));
  output_.data = static_cast<std::byte*>(const_cast<void*>(output));
}

}  // namespace crossfft::mpi
