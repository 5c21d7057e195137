#include "interop/mpi/exchange.hpp"

#include <cstring>

namespace crossfft::mpi {
namespace {

// MPI counts in int, so each peer gets one element of a type that describes all its bytes.
constexpr Index most_count = Index{1} << 30;

const Block& holder_of(const Region& region, std::span<const Block> blocks) {
  return *std::find_if(blocks.begin(), blocks.end(), [&](const Block& block) {
    return count_of(block.region & region) == count_of(region);
  });
}

/// Owns the datatypes of one side of an exchange.
class Types {
 public:
  Types(std::span<const Block> blocks, const std::vector<Parcel>& parcels, int own_rank)
      : blocks_(blocks), counts_(parcels.size()), types_(parcels.size(), MPI_BYTE) {
    for (int peer = 0; peer < std::ssize(parcels); ++peer) {
      if (peer == own_rank || parcels[peer].empty()) continue;
      counts_[peer] = 1;
      types_[peer] = of_parcel(parcels[peer]);
    }
  }
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;
  ~Types() {
    for (MPI_Datatype& type : made_) MPI_Type_free(&type);
  }

  void* base() const { return blocks_.front().data; }
  const int* counts() const { return counts_.data(); }
  const MPI_Datatype* types() const { return types_.data(); }

 private:
  MPI_Datatype of_parcel(const Parcel& parcel) {
    std::vector<MPI_Datatype> parts;
    std::vector<MPI_Aint> offsets;
    for (const Region& region : parcel) {
      const Block& block = holder_of(region, blocks_);
      parts.push_back(of_region(region, block));
      offsets.push_back(reinterpret_cast<MPI_Aint>(block.data) + block.offset_of(region) -
                        reinterpret_cast<MPI_Aint>(base()));
    }
    joined(parts, offsets);
    check(MPI_Type_commit(&made_.back()));
    return made_.back();
  }

  /// As one run of bytes as far as it is one, which MPI can move without packing.
  MPI_Datatype of_region(const Region& region, const Block& block) {
    Index run = block.element_bytes;
    int axis = 2;
    for (; axis >= 0 && (region[axis].size == 1 || block.strides()[axis] == run); --axis) {
      run *= region[axis].size;
    }
    MPI_Datatype type = repeated(MPI_BYTE, run, 1);
    for (; axis >= 0; --axis) type = repeated(type, region[axis].size, block.strides()[axis]);
    return type;
  }

  MPI_Datatype repeated(MPI_Datatype item, Index count, Index stride) {
    if (count == 1) return item;
    if (count > most_count) {
      const Index rest = count % most_count;
      MPI_Datatype most =
          repeated(repeated(item, most_count, stride), count / most_count, most_count * stride);
      if (rest == 0) return most;
      return joined({most, repeated(item, rest, stride)}, {0, (count - rest) * stride});
    }
    MPI_Datatype type = MPI_DATATYPE_NULL;
    check(item == MPI_BYTE && stride == 1
              ? MPI_Type_contiguous(static_cast<int>(count), item, &type)
              : MPI_Type_create_hvector(static_cast<int>(count), 1, stride, item, &type));
    return made_.emplace_back(type);
  }

  MPI_Datatype joined(const std::vector<MPI_Datatype>& parts,
                      const std::vector<MPI_Aint>& offsets) {
    const std::vector<int> ones(parts.size(), 1);
    MPI_Datatype type = MPI_DATATYPE_NULL;
    check(MPI_Type_create_struct(static_cast<int>(parts.size()), ones.data(), offsets.data(),
                                 parts.data(), &type));
    return made_.emplace_back(type);
  }

  std::span<const Block> blocks_;
  std::vector<int> counts_;
  std::vector<MPI_Datatype> types_, made_;
};

}  // namespace

void copy_parcel(std::span<const Block> from, std::span<const Block> to, const Parcel& parcel) {
  for (const Region& region : parcel) {
    const Block& source = holder_of(region, from);
    const Block& target = holder_of(region, to);
    const std::byte* const read = source.data + source.offset_of(region);
    std::byte* const written = target.data + target.offset_of(region);
    for (Index plane = 0; plane < region[0].size; ++plane) {
      for (Index row = 0; row < region[1].size; ++row) {
        std::memcpy(written + plane * target.strides()[0] + row * target.row_bytes,
                    read + plane * source.strides()[0] + row * source.row_bytes,
                    region[2].size * source.element_bytes);
      }
    }
  }
}

void exchange(const Group& peers, std::span<const Block> from, const std::vector<Parcel>& sent,
              std::span<const Block> to, const std::vector<Parcel>& received) {
  copy_parcel(from, to, sent[peers.rank()]);
  const Types source(from, sent, peers.rank());
  const Types target(to, received, peers.rank());
  const std::vector<int> zeros(peers.size());
  check(MPI_Alltoallw(source.base(), source.counts(), zeros.data(), source.types(), target.base(),
                      target.counts(), zeros.data(), target.types(), peers.handle()));
}

}  // namespace crossfft::mpi
