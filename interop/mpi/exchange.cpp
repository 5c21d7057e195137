#include "interop/mpi/exchange.hpp"

#include <algorithm>
#include <cstring>

namespace crossfft::mpi {
namespace {

const Block& holder_of(const Region& region, const std::vector<Block>& blocks) {
  return *std::find_if(blocks.begin(), blocks.end(), [&](const Block& block) {
    return count_of(block.region & region) == count_of(region);
  });
}

Index bytes_of(const Parcel& parcel, const Endpoint& side) {
  Index count = 0;
  for (const Region& region : parcel) count += count_of(region);
  return count * side.blocks.front().element_bytes;
}

bool needs_packing(const Endpoint& side, int peer) {
  const Parcel& parcel = side.parcels[peer];
  if (peer == side.own || parcel.empty()) return false;
  const Region& region = parcel.front();
  const Block& block = holder_of(region, side.blocks);
  Index span = block.element_bytes;
  for (int axis = 0; axis < 3; ++axis) span += (region[axis].size - 1) * block.strides()[axis];
  return parcel.size() > 1 || span != bytes_of(parcel, side);
}

void copy_region(const Region& region, const Block& from, const Block& to) {
  const std::byte* const source = from.data + from.offset_of(region);
  std::byte* const target = to.data + to.offset_of(region);
  Index rows = region[1].size;
  Index run = region[2].size * from.element_bytes;
  if (from.row_bytes == run && to.row_bytes == run) run *= std::exchange(rows, 1);
  for (Index plane = 0; plane < region[0].size; ++plane) {
    for (Index row = 0; row < rows; ++row) {
      std::memcpy(target + plane * to.strides()[0] + row * to.row_bytes,
                  source + plane * from.strides()[0] + row * from.row_bytes, run);
    }
  }
}

/// One side's parcels as runs of bytes. MPI counts in int, so each peer gets a single element of
/// a type that is its whole run, at its address.
class Runs {
 public:
  Runs(const Endpoint& side, std::byte* room)
      : side_(side), counts_(side.parcels.size()), types_(side.parcels.size(), MPI_BYTE) {
    for (int peer = 0; peer < std::ssize(side.parcels); ++peer) {
      const Parcel& parcel = side.parcels[peer];
      if (peer == side.own || parcel.empty()) continue;
      const Block& first = holder_of(parcel.front(), side.blocks);
      const bool packs = needs_packing(side, peer);
      types_[peer] = type_of(packs ? room : first.data + first.offset_of(parcel.front()),
                             bytes_of(parcel, side));
      counts_[peer] = 1;
      for (std::size_t i = 0; packs && i < parcel.size(); ++i) {
        const Index element = first.element_bytes;
        room += packed_.emplace_back(Block{parcel[i], element, parcel[i][2].size * element, room})
                    .bytes();
      }
    }
  }
  Runs(const Runs&) = delete;
  Runs& operator=(const Runs&) = delete;
  ~Runs() {
    for (MPI_Datatype& type : types_) {
      if (type != MPI_BYTE) MPI_Type_free(&type);
    }
  }

  const int* counts() const { return counts_.data(); }
  const MPI_Datatype* types() const { return types_.data(); }

  void pack() const {
    for (const Block& b : packed_) copy_region(b.region, holder_of(b.region, side_.blocks), b);
  }
  void unpack() const {
    for (const Block& b : packed_) copy_region(b.region, b, holder_of(b.region, side_.blocks));
  }

 private:
  static MPI_Datatype type_of(const std::byte* start, Index bytes) {
    constexpr Index most_bytes = Index{1} << 30;
    std::vector<int> lengths;
    std::vector<MPI_Aint> addresses;
    for (Index done = 0; done < bytes; done += most_bytes) {
      lengths.push_back(static_cast<int>(std::min(most_bytes, bytes - done)));
      MPI_Get_address(start + done, &addresses.emplace_back());
    }
    MPI_Datatype type = MPI_DATATYPE_NULL;
    check(MPI_Type_create_hindexed(static_cast<int>(lengths.size()), lengths.data(),
                                   addresses.data(), MPI_BYTE, &type));
    check(MPI_Type_commit(&type));
    return type;
  }

  const Endpoint& side_;
  std::vector<int> counts_;
  std::vector<MPI_Datatype> types_;
  std::vector<Block> packed_;
};

}  // namespace

Index Endpoint::packing_bytes() const {
  Index bytes = 0;
  for (int peer = 0; peer < std::ssize(parcels); ++peer) {
    if (needs_packing(*this, peer)) bytes += bytes_of(parcels[peer], *this);
  }
  return bytes;
}

void exchange(const Group* peers, const Endpoint& from, const Endpoint& to, std::byte* room) {
  for (const Region& region : from.parcels[from.own]) {
    copy_region(region, holder_of(region, from.blocks), holder_of(region, to.blocks));
  }
  if (peers == nullptr) return;
  const Runs sent(from, room);
  const Runs received(to, room + from.packing_bytes());
  const std::vector<int> zeros(peers->size());
  sent.pack();
  check(MPI_Alltoallw(MPI_BOTTOM, sent.counts(), zeros.data(), sent.types(), MPI_BOTTOM,
                      received.counts(), zeros.data(), received.types(), peers->handle()));
  received.unpack();
}

}  // namespace crossfft::mpi
