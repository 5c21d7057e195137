#include <crossfft/transform.hpp>

#include "core/problem/records.hpp"
#include "core/problem/validate.hpp"

namespace crossfft {
namespace {

using core::Dims;
using core::Index;
using core::refuse;

/// The strides of one side, batch first; none if it is packed. `side` is "i" or "o".
Extents strides_of(const detail::ManySideRecord& given, const Dims& n, Index batch,
                   std::string_view side) {
  const Dims embed = core::list(given.embed);
  const std::string embed_name = core::text(side, "nembed");
  if (embed.empty()) {
    if (given.stride == 1 && (given.has_distance == 0 || batch <= 1)) return {};
    refuse(side, given.stride != 1 ? "stride" : "dist", " is ",
           given.stride != 1 ? given.stride : given.distance, " but ", embed_name,
           " is empty, and then cuFFT ignores it while FFTW does not; give ", embed_name,
           ", or leave both out for a packed array");
  }
  if (embed.size() != n.size()) {
    refuse(embed_name, " ", embed, " has ", embed.size(), " entries, but n ", n, " has ", n.size());
  }
  if (given.stride < 0 || given.distance < 0) {
    refuse(side, "stride ", given.stride, " and ", side, "dist ", given.distance,
           " must not be negative");
  }
  Dims whole = embed;
  whole.push_back(given.stride);
  core::checked_count(whole, embed_name.c_str());

  Dims strides(n.size() + 1);
  Index stride = given.stride;
  for (std::size_t axis = n.size(); axis > 0; --axis) {
    // The last axis may hold a real transform's bins.
    const Index least = axis == n.size() ? n.back() / 2 + 1 : n[axis - 1];
    if (axis > 1 && embed[axis - 1] < least) {
      refuse(embed_name, " ", embed, " is too small on axis ", axis - 1, " to hold n ", n);
    }
    strides[axis] = stride;
    stride *= embed[axis - 1];
  }
  strides[0] = given.has_distance != 0 ? given.distance : stride;
  return strides;
}

}  // namespace

std::shared_ptr<const Transform> detail::from_many(const ManyRecord& many) {
  const auto record = core::upgraded(many);
  const Dims n = core::list(record.n);
  if (n.empty() || n.size() >= core::max_rank) {
    refuse("n ", n, " has rank ", n.size(), ", but must have 1 to ", core::max_rank - 1, " axes");
  }
  core::checked_count(n, "n");
  const Index batch = core::not_negative(record.batch, "batch");

  Transform transform{
      .shape = {batch},
      .direction = core::enumerator(record.direction, Direction::inverse, "direction"),
      .norm = Norm::none,
      .in_strides = strides_of(record.in, n, batch, "i"),
      .out_strides = strides_of(record.out, n, batch, "o"),
      .in_place = record.in_place != 0};
  for (const Index length : n) {
    transform.axes.push_back(std::ssize(transform.shape));
    transform.shape.push_back(length);
  }
  return std::make_shared<const Transform>(std::move(transform));
}

}  // namespace crossfft
