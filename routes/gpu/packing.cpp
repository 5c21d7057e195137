#include "routes/gpu/packing.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/kernels/nontemporal_copy.hpp"

namespace crossfft::routes {
namespace {

template <Index Bytes = 16>
void copy_strided(std::byte* to, Index to_step, const std::byte* from, Index from_step, Index count,
                  Index bytes) {
  if constexpr (Bytes > 2) {
    if (bytes != Bytes) return copy_strided<Bytes / 2>(to, to_step, from, from_step, count, bytes);
  }
  for (Index i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, Bytes);
}

}  // namespace

Packing::Packing(const Layout& layout)
    : axes_(merged(layout)), count_(layout.count()), element_bytes_(bytes_of(layout.element)) {}

/// Calls `visit(array offset, packed offset, elements)` for each stretch along the fastest axis.
template <class Visit>
void Packing::for_each_run(Index first, Index count, Visit visit) const {
  const std::size_t last = axes_.rank() - 1;
  std::array<Index, core::Remap::max_rank> position{};
  Index offset = 0;
  for (std::size_t i = last + 1; i-- > 0; first /= axes_.extents[i]) {
    position[i] = first % axes_.extents[i];
    offset += position[i] * axes_.strides[i];
  }
  for (Index done = 0; done < count;) {
    Index step = std::min(count - done, axes_.extents[last] - position[last]);
    visit(offset * element_bytes_, done * element_bytes_, step);
    done += step;
    for (std::size_t i = last + 1; i-- > 0; step = 1) {
      position[i] += step;
      offset += step * axes_.strides[i];
      if (position[i] < axes_.extents[i]) break;
      offset -= position[i] * axes_.strides[i];
      position[i] = 0;
    }
  }
}

void Packing::pack(const std::byte* array, Index first, Index count, std::byte* packed,
                   bool streaming) const {
  const Index step = axes_.strides.back() * element_bytes_;
  for_each_run(first, count, [&](Index from, Index to, Index run) {
    if (step != element_bytes_) {
      return copy_strided(packed + to, element_bytes_, array + from, step, run, element_bytes_);
    }
    core::copy_bytes(packed + to, array + from, run * element_bytes_, streaming);
  });
}

void Packing::unpack(const std::byte* packed, Index first, Index count, std::byte* array,
                     bool streaming) const {
  const Index step = axes_.strides.back() * element_bytes_;
  for_each_run(first, count, [&](Index to, Index from, Index run) {
    if (step != element_bytes_) {
      return copy_strided(array + to, step, packed + from, element_bytes_, run, element_bytes_);
    }
    core::copy_bytes(array + to, packed + from, run * element_bytes_, streaming);
  });
}

}  // namespace crossfft::routes
