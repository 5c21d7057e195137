// A shaped array without its type. crossfft/detail/records.hpp has the rules of records.
#pragma once

#include <array>
#include <crossfft/detail/element.hpp>
#include <crossfft/detail/export.hpp>
#include <crossfft/detail/records.hpp>
#include <crossfft/view.hpp>

namespace crossfft::detail {

/// The scalar of elements that are not samples.
constexpr std::int64_t other_scalar = -1;

/// It holds its own lists, so that passing an array allocates nothing.
struct ArrayRecord {
  static constexpr std::int64_t most_axes = 8;

  std::size_t size = 0;
  const void* data = nullptr;  ///< the element whose indices are all 0
  std::int64_t memory = 0, scalar = 0, parts = 0;
  std::int64_t is_flat = 0;  ///< a range, whose one axis stands for any shape
  std::int64_t rank = 0;     ///< it may pass `most_axes`, and the library then refuses it
  std::array<std::int64_t, most_axes> shape{}, byte_strides{};

  void add_axis(Count extent, std::int64_t byte_stride) {
    if (rank < most_axes) {
      shape[static_cast<std::size_t>(rank)] = extent;
      byte_strides[static_cast<std::size_t>(rank)] = byte_stride;
    }
    ++rank;
  }
};

/// What a call does with an array.
enum class Role : std::int64_t { input, output, in_place };

/// Whether an array is all of a side, or one of a split side's or a pair's two.
enum class Piece : std::int64_t { whole, first, second };

class PlanHandle;

/// Refuses an array whose type or layout is not the plan's. Returns the bytes that it may use.
CROSSFFT_API std::size_t checked_bytes(const PlanHandle& plan, const ArrayRecord& array, Role role,
                                       Piece piece);
/// For a shaped array that is also a contiguous range. Only a plan that was made from arrays of its
/// shape can refuse it.
CROSSFFT_API void check_range(const PlanHandle& plan, const ArrayRecord& array, Role role);
/// Refuses an array that has more than one axis to speak of.
CROSSFFT_API void check_one_axis(const ArrayRecord& array);
CROSSFFT_API void check_element(const ArrayRecord& array, Element element, const char* name);
/// Refuses an array that differs from `shape` by more than axes of one element.
CROSSFFT_API void check_shape(const ArrayRecord& array, const Extents& shape, const char* name);
[[noreturn]] CROSSFFT_API void refuse_temporary();

}  // namespace crossfft::detail
