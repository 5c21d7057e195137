#include "interop/mpi/program.hpp"

namespace crossfft::mpi {
namespace {

bool is_callers(Store store) { return store == Store::input || store == Store::output; }
bool is_chunk(Store store) { return store == Store::chunk || store == Store::other_chunk; }

Extents element_strides(const Block& block) {
  const Triple bytes = block.strides();
  return {bytes[0] / block.element_bytes, bytes[1] / block.element_bytes, 1};
}

}  // namespace

Program::Program(const Context& context, Memory in, Memory out)
    : context_(context),
      problem_(context.problem),
      in_memory_(in),
      out_memory_(out),
      own_memory_(context.uses_gpu || in == Memory::device || out == Memory::device ? Memory::pinned
                                                                                    : Memory::host),
      phases_(schedule(problem_, context.chunk_bytes, in, out)) {
  allocate();
  Index packing_bytes = 0;
  for_each_action([&](const Action& action, Round round) {
    if (!action.axes.empty()) plan(action, round);
    if (!action.line) return;
    const auto [from, to] = endpoints_of(action, round);
    packing_bytes = std::max(packing_bytes, from.packing_bytes() + to.packing_bytes());
  });
  packing_ = Buffer<std::byte>(packing_bytes);
}

void Program::allocate() {
  std::map<Store, Index> needs;
  for (const Phase& phase : phases_) {
    for (const auto& [from, to, axes, line] : phase.actions) {
      if (is_callers(to.store)) continue;
      Index& bytes = needs[is_chunk(to.store) ? to.store : Store::scratch];
      bytes =
          std::max(bytes, blocks(to, {0, phase.rounds}).back().bytes());  // the first is largest
    }
  }
  for (const auto& [store, bytes] : needs) {
    if (bytes == 0) continue;
    const int device = own_memory_ == Memory::pinned ? context_.options.policy.device() : 0;
    buffers_[store] = Buffer<std::byte>(bytes, own_memory_, device);
    addresses_[store] = buffers_[store].data();
  }
}

std::vector<Block> Program::blocks(const Placement& place, Round round) const {
  const auto at = [&](Block block, Store store) {
    if (const auto found = addresses_.find(store); found != addresses_.end()) {
      block.data = found->second;
    }
    return block;
  };
  if (is_callers(place.store)) {
    return {at(problem_.side(place.store == Store::input, context_.rank), place.store)};
  }
  Block most = problem_.block(place.spread, context_.rank, round);
  if (place.store != Store::split_output) return {at(most, place.store)};
  Block last = most;
  last.region[2] = {--most.region[2].size, 1};
  last.row_bytes = last.element_bytes;
  most.row_bytes = problem_.side(false, context_.rank).row_bytes;
  return {at(most, Store::output), at(last, Store::scratch)};
}

Memory Program::memory_of(Store store) const {
  if (!is_callers(store)) return own_memory_;
  return store == Store::input ? in_memory_ : out_memory_;
}

Program::Key Program::key_of(const Action& action, Round round) const {
  const Region region = problem_.region(action.from.spread, context_.rank, round);
  return {&action, {region[0].size, region[1].size, region[2].size}};
}

void Program::plan(const Action& action, Round round) {
  const Key key = key_of(action, round);
  const Triple& extents = key.second;
  if (plans_.contains(key) || extents[0] * extents[1] * extents[2] == 0) return;

  const Transform& whole = problem_.transform;
  const bool takes_rows = action.axes.back() == 2;
  Transform local{
      .shape = extents,
      .axes = action.axes,
      .direction = whole.direction,
      .norm = whole.norm,
      .in_strides = element_strides(blocks(action.from, round).front()),
      .out_strides = element_strides(blocks(action.to, round).front()),
      .in_place = action.from.store == action.to.store ||
                  (whole.in_place && is_callers(action.from.store) && is_callers(action.to.store)),
      .kind = whole.kind};
  if (takes_rows) local.shape.back() = whole.shape.back();

  const Memory from = memory_of(action.from.store);
  const Memory to = memory_of(action.to.store);
  Options options = context_.options;
  options.memory =
      from == Memory::device || to == Memory::device ? Memory::device : std::min(from, to);
  options.expected_runs = std::min<Index>(options.expected_runs, 1 << 30) * round.count;
  options.may_overwrite_input |= action.from.store != Store::input;
  const interop::AnyPlan& made =
      plans_[key] = {takes_rows ? problem_.in : problem_.element(),
                     takes_rows ? problem_.out : problem_.element(), local, options};
  const Decision& decision = made.decision(from, to);
  if (round.number == 0) decisions_.push_back(&decision);
}

void Program::transform(const Action& action, Round round) const {
  const Region region = problem_.region(action.from.spread, context_.rank, round);
  if (count_of(region) == 0) return;
  const auto view = [&](const Placement& place, std::size_t count) {
    const Block block = blocks(place, round).front();
    return detail::RawView{block.data + block.offset_of(region), count, memory_of(place.store)};
  };
  if (action.axes.empty()) {
    return detail::copy_through(context_.options.policy.device(),
                                view(action.from, count_of(region)),
                                view(action.to, count_of(region)), bytes_of(problem_.element()));
  }
  const interop::AnyPlan& local = plans_.at(key_of(action, round));
  local.run({view(action.from, local.input_size())}, {view(action.to, local.output_size())},
            nullptr);
}

std::pair<Endpoint, Endpoint> Program::endpoints_of(const Action& action, Round round) const {
  // Any rank's bins may lie in a split output, so all send a row's last bin after the others.
  const bool splits_rows = problem_.is_c2r() && !problem_.transform.in_place &&
                           !(is_chunk(action.from.store) && is_chunk(action.to.store));
  const Index bins = problem_.extents()[2];
  const Index boundary = splits_rows ? bins - 1 : bins;
  const auto parcel = [&](Index sender, Index receiver) {
    const Region all = problem_.region(action.from.spread, sender, round) &
                       problem_.region(action.to.spread, receiver, round);
    Parcel parts;
    for (const Range range : {Range{0, boundary}, Range{boundary, bins - boundary}}) {
      const Region part{all[0], all[1], all[2] & range};
      if (count_of(part) > 0) parts.push_back(part);
    }
    return parts;
  };

  const Group* const peers = peers_of(action);
  const int own = peers != nullptr ? peers->rank() : 0;
  Endpoint from{blocks(action.from, round), {}, own};
  Endpoint to{blocks(action.to, round), {}, own};
  for (int peer = 0; peer < (peers != nullptr ? peers->size() : 1); ++peer) {
    const Index rank =
        context_.rank + (peer - own) * (action.line == Line::first ? problem_.grid(1) : 1);
    from.parcels.push_back(parcel(context_.rank, rank));
    to.parcels.push_back(parcel(rank, context_.rank));
  }
  return {std::move(from), std::move(to)};
}

const Group* Program::peers_of(const Action& action) const {
  if (action.line == Line::self) return nullptr;
  return action.line == Line::first ? &context_.first_line : &context_.second_line;
}

std::exception_ptr Program::run(const detail::RawView& in, const detail::RawView& out) {
  addresses_[Store::input] = static_cast<std::byte*>(const_cast<void*>(in.data));
  addresses_[Store::output] = static_cast<std::byte*>(const_cast<void*>(out.data));
  std::exception_ptr failure;
  for_each_action([&](const Action& action, Round round) {
    if (action.line) {
      const auto [from, to] = endpoints_of(action, round);
      return exchange(peers_of(action), from, to, packing_.data());
    }
    try {
      if (!failure) transform(action, round);
    } catch (...) {
      failure = std::current_exception();
    }
  });
  return failure;
}

}  // namespace crossfft::mpi
