#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/problem/element.hpp"

namespace crossfft::core {

using Dims = std::vector<Index>;

Index product(std::span<const Index> values);

/// What `cudaMalloc` gives, and more than any SIMD unit asks.
constexpr Index storage_alignment = 256;

/// Where the elements of an array lie. Strides count elements and are never negative.
struct Layout {
  Element element;
  Dims extents;
  Dims strides;

  std::size_t rank() const { return extents.size(); }
  Index count() const { return product(extents); }
  Index bytes() const { return count() * bytes_of(element) * planes_of(element); }

  /// The last offset + 1.
  Index span() const;
  Index span_bytes() const { return span() * bytes_of(element); }

  /// Aligned room for such an array, and the array in that room.
  Index storage_bytes() const {
    return planes_of(element) * round_up(span_bytes(), storage_alignment);
  }
  Data in_storage(std::byte* storage) const {
    return {storage, planes_of(element) == 2 ? storage + storage_bytes() / 2 : nullptr};
  }

  /// The axes from `first` up to `last` alone.
  Layout axes(std::size_t first, std::size_t last) const;

  /// Axes from the slowest in memory to the fastest. Broadcast axes count as slowest.
  std::vector<std::size_t> memory_order() const;

  /// Equal, apart from the strides of axes that have one element.
  bool same_places(const Layout& other) const;

  /// Row-major, without gaps.
  bool is_packed() const;

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// Row-major without gaps, in a box of `room` if that is given.
Layout packed(Element element, const Dims& extents, const Dims& room = {});

/// The same order in memory, without gaps or shared elements.
Layout compacted(const Layout& layout);

/// The same elements in as few axes as possible, in memory order.
Layout merged(const Layout& layout);

/// A batch as the usual "advanced" interfaces describe one side of it.
struct ManyLayout {
  Dims embed;
  Index stride = 1;
  Index distance = 0;
};

/// Nothing if strides are zero or not nested multiples, or the batch axes do not merge into one.
std::optional<ManyLayout> as_many(const Layout& layout, std::size_t batch_rank);

}  // namespace crossfft::core
