#include "core/problem/layout.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

namespace crossfft::core {

Index product(std::span<const Index> values) {
  if (std::find(values.begin(), values.end(), 0) != values.end()) return 0;
  return std::accumulate(values.begin(), values.end(), Index{1}, std::multiplies<>());
}

Index Layout::span() const {
  if (count() == 0) return 0;
  Index last = 0;
  for (std::size_t i = 0; i < rank(); ++i) last += (extents[i] - 1) * strides[i];
  return last + 1;
}

Layout Layout::axes(std::size_t first, std::size_t last) const {
  return {element, Dims(extents.data() + first, extents.data() + last),
          Dims(strides.data() + first, strides.data() + last)};
}

std::vector<std::size_t> Layout::memory_order() const {
  const auto slowness = [&](std::size_t i) {
    return strides[i] == 0 || extents[i] == 1 ? std::numeric_limits<Index>::max() : strides[i];
  };
  std::vector<std::size_t> order(rank());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return slowness(a) != slowness(b) ? slowness(a) > slowness(b) : a < b;
  });
  return order;
}

bool Layout::same_places(const Layout& other) const {
  if (element != other.element || extents != other.extents) return false;
  for (std::size_t i = 0; i < rank(); ++i) {
    if (extents[i] > 1 && strides[i] != other.strides[i]) return false;
  }
  return true;
}

bool Layout::is_packed() const { return same_places(packed(element, extents)); }

Layout packed(Element element, const Dims& extents, const Dims& room) {
  const Dims& box = room.empty() ? extents : room;
  Dims strides(extents.size());
  Index stride = 1;
  for (std::size_t i = extents.size(); i-- > 0;) {
    strides[i] = stride;
    stride *= std::max<Index>(box[i], 1);
  }
  return {element, extents, strides};
}

Layout compacted(const Layout& layout) {
  Layout compact = layout;
  const auto order = layout.memory_order();
  Index stride = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    compact.strides[*axis] = stride;
    stride *= layout.extents[*axis];
  }
  return compact;
}

Layout merged(const Layout& layout) {
  Layout result{layout.element, {}, {}};
  for (const std::size_t axis : layout.memory_order()) {
    const Index extent = layout.extents[axis];
    const Index stride = layout.strides[axis];
    if (extent == 1) continue;
    if (result.rank() > 0 && result.strides.back() == extent * stride) {
      result.extents.back() *= extent;
      result.strides.back() = stride;
    } else {
      result.extents.push_back(extent);
      result.strides.push_back(stride);
    }
  }
  return result.rank() > 0 ? result : packed(layout.element, {1});
}

std::optional<ManyLayout> as_many(const Layout& layout, std::size_t batch_rank) {
  ManyLayout many;
  many.embed = layout.axes(batch_rank, layout.rank()).extents;
  many.stride = layout.extents.back() > 1 ? layout.strides.back() : 1;
  if (many.stride == 0) return std::nullopt;

  Index inner = many.stride;
  for (std::size_t axis = layout.rank() - 1; axis > batch_rank; --axis) {
    Index& embed = many.embed[axis - batch_rank];
    const Index outer = layout.extents[axis - 1] > 1 ? layout.strides[axis - 1] : inner * embed;
    if (outer % inner != 0 || outer / inner < embed) return std::nullopt;
    embed = outer / inner;
    inner = outer;
  }

  many.distance = inner * many.embed.front();
  Index items = 1;
  for (std::size_t axis = batch_rank; axis-- > 0;) {
    if (layout.extents[axis] == 1) continue;
    if (items == 1) many.distance = layout.strides[axis];
    if (many.distance == 0 || layout.strides[axis] != items * many.distance) return std::nullopt;
    items *= layout.extents[axis];
  }
  return many;
}

}  // namespace crossfft::core
