#include "plan/arrays/given.hpp"

#include <crossfft/arrays.hpp>
#include <crossfft/buffer.hpp>
#include <cstring>

#include "core/problem/records.hpp"
#include "core/problem/validate.hpp"
#include "core/system/host.hpp"

namespace crossfft {

static_assert(detail::ArrayRecord::most_axes == core::max_rank);

namespace plan {
namespace {

core::Element element_in(const detail::ArrayRecord& array) {
  return {core::enumerator(array.scalar, core::Scalar::i16, "an array's scalar"),
          core::enumerator(array.parts, core::Parts::interleaved, "an array's parts")};
}

/// Copies the axes from `axis` on, and returns the end of what it wrote.
std::byte* gather_axes(const GivenArray& array, std::size_t axis, const std::byte* from,
                       std::byte* to) {
  const core::Index bytes = core::bytes_of(array.element);
  const std::size_t left = array.shape.size() - axis;
  if (left == 0 || (left == 1 && array.strides[axis] == 1)) {
    const core::Index run = bytes * (left == 0 ? 1 : array.shape[axis]);
    std::memcpy(to, from, run);
    return to + run;
  }
  for (core::Index i = 0; i < array.shape[axis]; ++i) {
    to = gather_axes(array, axis + 1, from + i * array.strides[axis] * bytes, to);
  }
  return to;
}

}  // namespace

GivenArray::GivenArray(const detail::ArrayRecord& given, const char* name) {
  const auto record = core::upgraded(given);
  if (record.scalar == detail::other_scalar) {
    core::refuse(name, " holds ", type_text(record), "; convert it, as with cv::Mat::convertTo");
  }
  if (record.rank > detail::ArrayRecord::most_axes) {
    core::refuse(name, " has ", record.rank, " axes, but may have at most ", core::max_rank,
                 "; merge some of its batch axes");
  }
  data = static_cast<const std::byte*>(record.data);
  memory = core::enumerator(record.memory, Memory::device, "an array's memory");
  element = element_in(record);
  is_flat = record.is_flat != 0;
  shape.assign(record.shape.begin(), record.shape.begin() + record.rank);
  const bool is_empty = core::checked_count(shape, "an array's shape") == 0;

  const core::Index bytes = core::bytes_of(element);
  strides.resize(shape.size());
  core::Index next = 1;
  for (std::size_t i = shape.size(); i-- > 0;) {
    // Libraries give any stride where no index steps along an axis; xtensor gives 0.
    const core::Index step = is_empty || shape[i] == 1 ? next * bytes : record.byte_strides[i];
    if (step % bytes != 0) {
      core::refuse(name, " steps ", step, " bytes along axis ", i,
                   ", which is no multiple of its elements' ", bytes, "; pass a packed copy");
    }
    strides[i] = step / bytes;
    next = std::max<core::Index>(std::abs(strides[i]) * shape[i], 1);
  }
}

bool GivenArray::is_reversed() const {
  return std::ranges::any_of(strides, [](core::Index stride) { return stride < 0; });
}

std::optional<Extents> GivenArray::strides_as(const core::Dims& wanted) const {
  if (wanted == shape) return strides;
  Extents found;
  std::size_t axis = 0;
  const auto skip_single = [&] {
    while (axis < shape.size() && shape[axis] == 1) ++axis;
  };
  for (const core::Index extent : wanted) {
    skip_single();
    if (extent != 1 && (axis == shape.size() || shape[axis] != extent)) return std::nullopt;
    found.push_back(extent == 1 ? 1 : strides[axis++]);
  }
  skip_single();
  if (axis < shape.size()) return std::nullopt;
  return found;
}

std::string type_text(core::Element element) {
  const bool is_real = element.parts == core::Parts::real;
  if (element.scalar == core::Scalar::i16) return is_real ? "int16" : "ComplexInt16";
  const char* const part = element.scalar == core::Scalar::f32 ? "float" : "double";
  return is_real ? part : core::text("std::complex<", part, ">");
}

std::string type_text(const detail::ArrayRecord& array) {
  if (array.scalar == detail::other_scalar) return "numbers that are not float, double or int16";
  return type_text(element_in(array));
}

}  // namespace plan

Extents detail::shape_of_record(const ArrayRecord& array) {
  return plan::GivenArray(array, "the array").shape;
}

Extents detail::strides_of_record(const ArrayRecord& array) {
  return plan::GivenArray(array, "the array").strides;
}

void detail::give_shape(ArrayRecord& array, const Extents& shape, const Extents& strides) {
  const plan::GivenArray range(array, "the range");
  const core::Index count = core::product(range.shape);
  if (range.strides != core::packed(range.element, range.shape).strides) {
    core::refuse("with_shape needs a packed, row-major array, but shape ", range.shape,
                 " has strides ", range.strides, "; pass row_major_copy of it");
  }
  const core::Side side = core::input_side(range.element, shape, strides);
  if (side.size > count) {
    core::refuse("the range holds ", count, " elements, but shape ", shape, " with strides ",
                 side.strides, " needs ", side.size);
  }
  array.is_flat = 0;
  array.rank = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    array.add_axis(shape[i], side.strides[i] * core::bytes_of(range.element));
  }
}

Extents detail::packed_strides(const Extents& shape, std::size_t element_bytes) {
  const core::Index count = core::checked_count(shape, "shape");
  core::require_host_memory(count * Count(element_bytes), "an array of that shape");
  return core::packed({}, shape).strides;
}

void detail::copy_row_major(const ArrayRecord& from, void* to) {
  const plan::GivenArray array(from, "the array");
  if (core::product(array.shape) == 0) return;
  if (array.data == nullptr) core::refuse("the array is a null pointer");

  const std::byte* first = array.data;
  std::vector<std::byte> fetched;
  if (array.memory == Memory::device) {
    const core::Index bytes = core::bytes_of(array.element);
    core::Index before = 0, after = bytes;
    for (std::size_t i = 0; i < array.shape.size(); ++i) {
      const core::Index reach = (array.shape[i] - 1) * array.strides[i] * bytes;
      (reach < 0 ? before : after) += std::abs(reach);
    }
    core::require_host_memory(before + after, "a copy of the array");
    fetched.resize(before + after);
    copy({first - before, fetched.size(), Memory::device}, {fetched.data(), fetched.size()}, 1,
         nullptr);
    first = fetched.data() + before;
  }
  plan::gather_axes(array, 0, first, static_cast<std::byte*>(to));
}

}  // namespace crossfft
