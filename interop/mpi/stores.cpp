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

Arena::Arena(Memory memory) {
  for (auto& phase : areas) phase.fill({memory});
}

Index Arena::bytes() const {
  Index most = 0;
  for (const auto& phase : areas) {
    Index sum = 0;
    for (const Area& area : phase) sum += area.bytes;
    most = std::max(most, sum);
  }
  return most;
}

void Arena::place_at(std::byte* start) {
  for (auto& phase : areas) {
    std::byte* next = start;
    for (Area& area : phase) area.data = std::exchange(next, next + area.bytes);
  }
}

Stores::Stores(const Problem& problem, const Ranks& ranks, const Way& way, Sites sites,
               core::Device* gpu)
    : problem_(problem),
      ranks_(ranks),
      way_(way),
      gpu_(gpu),
      input_{sites.in, false},
      output_{sites.out, false},
      scratch_{pinned_for(gpu, way.buffers), false},
      buffers_(ranks.near.size(), Arena(scratch_.memory)),
      mailboxes_(pinned_for(gpu, way.messages)) {}

bool Stores::shares_with(int peer) const {
  return way_.shares() && std::ranges::binary_search(ranks_.neighbours, peer);
}

std::vector<Array> Stores::arrays(const Phase& phase, const Placement& place, Index round) {
  const int rank = ranks_.all.rank();
  const Region& held = place.division[rank];
  switch (place.store) {
    case Store::input: return {{problem_.in.block(rank), &input_, 0}};
    case Store::output: return {{problem_.out.block(rank), &output_, 0}};
    case Store::scratch: return {placed(Block::packed(held, place.element), scratch_)};
    case Store::chunk:
      return {in_buffer(phase, rank, place.buffer, round,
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

Array Stores::in_buffer(const Phase& phase, int rank, int buffer, Index round, const Block& block,
                        Index offset) {
  const auto owner = std::ranges::lower_bound(ranks_.neighbours, rank) - ranks_.neighbours.begin();
  return placed(block, buffers_[owner].areas.at(phase.number).at(2 * buffer + round % 2), offset);
}

Array Stores::in_mailbox(const Phase& phase, int mailbox, const Block& block, Index offset) {
  return placed(block, mailboxes_.areas.at(phase.number).at(mailbox), offset);
}

void Stores::allocate(Needs arrays, Index device_memory_limit) {
  Arena& buffers = buffers_[ranks_.near.rank()];
  Needs needs = arrays;
  needs.add(scratch_.bytes + buffers.bytes(), way_.buffers);
  needs.add(mailboxes_.bytes(), way_.messages);
  // A whole second copy must not take the place of an array that the caller has yet to allocate, if
  // it could lie on the host.
  const Exchange& wanted = problem_.exchange;
  const bool gives_way = problem_.transform.in_place && way_.buffers == Memory::device &&
                         scratch_.bytes > 0 && wanted.within_node != WithinNode::cuda_ipc &&
                         wanted.messages != Messages::device;
  ranks_.require_room(needs, gpu_, "the arrays and the plan's buffers", gives_way);

  device_bytes_ = needs.device_bytes - arrays.device_bytes;
  const bool shares = way_.shares() && ranks_.all.most(buffers.bytes()) > 0;
  ranks_.all.together([&] {
    if (device_memory_limit > 0 && device_bytes_ > device_memory_limit / 2) {
      core::fail(Errc::out_of_memory, "buffers of ", core::bytes_text(device_bytes_),
                 " would take more than half of device_memory_limit");
    }
    scratch_.data = allocate_own(scratch_.bytes, scratch_.memory);
    mailboxes_.place_at(allocate_own(mailboxes_.bytes(), mailboxes_.memory()));
    if (!shares) buffers.place_at(allocate_own(buffers.bytes(), buffers.memory()));
  });
  if (!shares) return;

  shared_ = way_.buffers == Memory::device ? share_device_memory(ranks_, buffers.bytes(), *gpu_)
                                           : share_host_memory(ranks_, buffers.bytes(), gpu_);
  // This rank has seen only the parts of its neighbours' buffers that it reads.
  const std::vector<Arena::Areas> theirs = ranks_.near.gather(buffers.areas);
  for (int member = 0; member < ranks_.near.size(); ++member) {
    buffers_[member].areas = theirs[member];
    buffers_[member].place_at(shared_->segment(member));
  }
}

std::byte* Stores::allocate_own(Index bytes, Memory memory) {
  if (bytes == 0) return nullptr;
  return own_.emplace_back(bytes, memory, gpu_ != nullptr ? gpu_->index() : 0).data();
}

void Stores::bind(const void* input, const void* output) {
  input_.data = static_cast<std::byte*>(const_cast<void*>(input));
  output_.data = static_cast<std::byte*>(const_cast<void*>(output));
}

}  // namespace crossfft::mpi
