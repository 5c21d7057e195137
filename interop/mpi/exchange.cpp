#include "interop/mpi/exchange.hpp"

namespace crossfft::mpi {
namespace {

// A rank's part that is larger than this leaves the cache before it is read again.
constexpr Index cached_bytes = 8 * core::MiB;

class TrafficPlanner {
 public:
  TrafficPlanner(const ExchangeRound& exchange, const Problem& problem, const Ranks& ranks,
                 Stores& stores, Copier& copier)
      : phase_(exchange.phase),
        from_(exchange.action.from),
        to_(exchange.action.to),
        number_(exchange.number),
        round_(exchange.round),
        problem_(problem),
        ranks_(ranks),
        own_(ranks.all.rank()),
        stores_(stores),
        copier_(copier),
        sources_(stores.arrays(phase_, from_, round_)),
        targets_(stores.arrays(phase_, to_, round_)) {}

  Traffic plan() && {
    copy(traffic_.reading, parcel(own_, own_), sources_, targets_);
    // Each rank starts with another peer, so that not all crowd one.
    const int count = ranks_.all.size();
    for (int step = 1; step < count; ++step) receive_from((own_ + count - step) % count);
    for (int step = 1; step < count; ++step) send_to((own_ + step) % count);
    return std::move(traffic_);
  }

 private:
  Region held(const Placement& place, int rank) const {
    const Region& all = place.division[rank];
    return place.store == Store::chunk ? phase_.chunk_of(all, round_) : all;
  }

  Region parcel(int sender, int receiver) const {
    return held(from_, sender) & held(to_, receiver);
  }

  Index room_for(const Region& region) const {
    return core::round_up(count_of(region) * bytes_of(from_.element), core::line_bytes);
  }

  /// Where neighbours find it. A chunk they read as it lies. They cannot reach a caller's array, so
  /// its parcels are packed into a buffer, in the order of their receivers.
  Array offered(int sender, int receiver) {
    if (from_.store == Store::chunk) {
      return stores_.in_buffer(phase_, sender, from_.buffer, round_,
                               problem_.packed(held(from_, sender), from_.element, true));
    }
    Index offset = 0;
    for (const int earlier : ranks_.neighbours) {
      if (earlier < receiver && earlier != sender) offset += room_for(parcel(sender, earlier));
    }
    return stores_.in_buffer(phase_, sender, from_.buffer, round_,
                             Block::packed(parcel(sender, receiver), from_.element), offset);
  }

  Array message(bool is_sent, int peer, const Region& region) {
    Index& end = is_sent ? sent_bytes_ : received_bytes_;
    const Array array = stores_.in_mailbox(phase_, 2 * number_ + (is_sent ? 1 : 0),
                                           Block::packed(region, from_.element),
                                           std::exchange(end, end + room_for(region)));
    traffic_.messages.push_back(
        {is_sent, peer, number_, array.address_of(region), array.block.bytes()});
    return array;
  }

  void send_to(int peer) {
    const Region region = parcel(own_, peer);
    if (count_of(region) == 0) return;
    if (!stores_.shares_with(peer)) {
      copy(traffic_.packing, region, sources_, {message(true, peer, region)});
    } else if (from_.store != Store::chunk) {
      copy(traffic_.packing, region, sources_, {offered(own_, peer)});
    }
  }

  void receive_from(int peer) {
    const Region region = parcel(peer, own_);
    if (count_of(region) == 0) return;
    if (stores_.shares_with(peer)) {
      copy(traffic_.reading, region, {offered(peer, own_)}, targets_);
    } else {
      copy(traffic_.unpacking, region, {message(false, peer, region)}, targets_);
    }
  }

  void copy(std::vector<Copier::Job>& jobs, const Region& region, const std::vector<Array>& sources,
            const std::vector<Array>& targets) {
    for (const Array& source : sources) {
      for (const Array& target : targets) {
        const Region part = region & source.block.region & target.block.region;
        if (count_of(part) == 0) continue;
        const bool streams = !target.area->is_chunk && target.block.bytes() > cached_bytes;
        const std::size_t shape = copier_.prepare(
            {from_.element, extents_of(part), source.block.strides, target.block.strides,
             source.area->memory, target.area->memory, streams});
        jobs.push_back({shape, source.address_of(part), target.address_of(part)});
      }
    }
  }

  const Phase& phase_;
  const Placement &from_, &to_;
  int number_;
  Index round_;
  const Problem& problem_;
  const Ranks& ranks_;
  int own_;
  Stores& stores_;
  Copier& copier_;
  std::vector<Array> sources_, targets_;
  Index sent_bytes_ = 0, received_bytes_ = 0;
  Traffic traffic_;
};

}  // namespace

Traffic traffic_of(const ExchangeRound& exchange, const Problem& problem, const Ranks& ranks,
                   Stores& stores, Copier& copier) {
  return TrafficPlanner(exchange, problem, ranks, stores, copier).plan();
}

}  // namespace crossfft::mpi
