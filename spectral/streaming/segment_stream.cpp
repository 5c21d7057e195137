#include "spectral/streaming/segment_stream.hpp"

#include <algorithm>

namespace crossfft::detail {

using core::Index;

SegmentStream::SegmentStream(Element in, Index channels, const spectral::Segments& segments,
                             const OptionsRecord& options)
    : StreamState(in, channels, 1, options), in_(in), segments_(segments), inner_(segments) {
  inner_.edges = Edges::none;
  hold_zeros(segments_.margin());
}

void SegmentStream::restart() {
  done_ = next_ = 0;
  hold_zeros(segments_.margin());
}

Index SegmentStream::segments_after(Index items, bool ends) const {
  if (ends) return segments_.count(items);
  return items > segments_.reflected() ? inner_.count(items + segments_.margin()) : 0;
}

Index SegmentStream::most_held() const {
  // The first segment needs one sample more than its own, if it holds a mirror image.
  return next_ + samples_for(units_in_part(in_, std::max(inner_.points(), inner_.hop()))) +
         (segments_.reflected() > 0 ? 1 : 0);
}

std::byte* SegmentStream::work(bool ends, std::byte* results) {
  const Index reflected = segments_.reflected();
  Index left = segments_after(seen(), ends) - done_;
  if (left > 0) {
    for (Index i = 1; done_ == 0 && i <= reflected; ++i) copy_item(reflected + i, reflected - i);
    const Index last = held() - 1;
    hold_zeros(std::max<Index>(next_ + samples_for(left) - held(), 0));
    for (Index i = 1; i <= reflected && last + i < held(); ++i) copy_item(last - i, last + i);
  }
  while (left > 0) {
    const Index count = power_of_two_below(left);
    results = run_segments(count, next_, results);
    next_ += count * inner_.hop();
    left -= count;
    done_ += count;
  }
  // The last samples may yet be mirrored.
  const Index spent = std::clamp<Index>(held() - (reflected > 0 ? reflected + 1 : 0), 0, next_);
  drop_first(spent);
  next_ -= spent;
  return results;
}

std::shared_ptr<const Segmentation> segmentation_of(const StreamHandle& stream) {
  return std::make_shared<const Segmentation>(
      dynamic_cast<const SegmentStream&>(stream.state()).segmentation());
}

}  // namespace crossfft::detail
