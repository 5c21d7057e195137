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

// A run along the fastest axis at a time.
void Packing::copy(Way way, std::byte* array, Index first, Index count, std::byte* packed,
                   bool streaming) const {
  const Index gap = axes_.strides.back() * element_bytes_;
  const auto [to_step, from_step] =
      way == Way::pack ? std::pair(element_bytes_, gap) : std::pair(gap, element_bytes_);
  const std::size_t last = axes_.rank() - 1;
  std::array<Index, core::Remap::max_rank> position{};
  Index offset = 0;
  for (std::size_t i = last + 1; i-- > 0; first /= axes_.extents[i]) {
    position[i] = first % axes_.extents[i];
    offset += position[i] * axes_.strides[i];
  }
  for (Index done = 0; done < count;) {
    Index step = std::min(count - done, axes_.extents[last] - position[last]);
    std::byte* from = array + offset * element_bytes_;
    std::byte* to = packed + done * element_bytes_;
    if (way == Way::unpack) std::swap(from, to);
    to_step == from_step ? core::copy_bytes(to, from, step * element_bytes_, streaming)
                         : copy_strided(to, to_step, from, from_step, step, element_bytes_);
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

}  // namespace crossfft::routes
