// Arrays with a shape and strides: mdspans, those of Eigen, xtensor and OpenCV, and crossfft's own.
#pragma once

#include <crossfft/detail/array_faults.hpp>
#include <crossfft/samples.hpp>
#include <crossfft/transform.hpp>
#include <memory>
#include <utility>
#include <vector>

namespace crossfft {
namespace detail {

CROSSFFT_API Extents shape_of_record(const ArrayRecord& array);
CROSSFFT_API Extents strides_of_record(const ArrayRecord& array);
/// Those of a row-major array, which is refused if host memory cannot hold it.
CROSSFFT_API Extents packed_strides(const Extents& shape, std::size_t element_bytes);
/// Gives a flat array its axes.
CROSSFFT_API void give_shape(ArrayRecord& array, const Extents& shape, const Extents& strides);
CROSSFFT_API void copy_row_major(const ArrayRecord& from, void* to);
CROSSFFT_API std::shared_ptr<const Transform> fit_transform(const ArrayRecord& in,
                                                            const ArrayRecord& out,
                                                            const TransformRecord& transform);

inline std::size_t elements_in(const Extents& shape) {
  std::size_t count = 1;
  for (const std::int64_t extent : shape) count *= static_cast<std::size_t>(extent);
  return count;
}

template <class A>
concept NotTransform =
    !std::is_convertible_v<A, Transform> && !std::is_arithmetic_v<std::remove_cvref_t<A>>;

}  // namespace detail

/// Owns a packed, row-major array in host memory. It is also a contiguous range.
template <class T>
class NdArray {
 public:
  NdArray() = default;  ///< An array without elements.

  /// An array of zeros.
  explicit NdArray(const Extents& shape)
      : shape_(shape),
        strides_(detail::packed_strides(shape, sizeof(T))),
        values_(detail::elements_in(shape)) {}

  const Extents& shape() const noexcept { return shape_; }
  const Extents& strides() const noexcept { return strides_; }  ///< In elements.

  T* data() noexcept { return values_.data(); }
  const T* data() const noexcept { return values_.data(); }
  std::size_t size() const noexcept { return values_.size(); }
  bool empty() const noexcept { return values_.empty(); }

  T* begin() noexcept { return data(); }
  T* end() noexcept { return data() + size(); }
  const T* begin() const noexcept { return data(); }
  const T* end() const noexcept { return data() + size(); }
  T& operator[](std::size_t index) { return values_[index]; }
  const T& operator[](std::size_t index) const { return values_[index]; }

  /// The element at one index for each axis. Like `[]`, it checks nothing.
  template <std::integral... I>
  T& operator()(I... indices) {
    return data()[offset(indices...)];
  }
  template <std::integral... I>
  const T& operator()(I... indices) const {
    return data()[offset(indices...)];
  }

 private:
  template <class... I>
  std::int64_t offset(I... indices) const {
    std::int64_t sum = 0;
    [[maybe_unused]] const std::int64_t* stride = strides_.data();
    ((sum += static_cast<std::int64_t>(indices) * *stride++), ...);
    return sum;
  }

  Extents shape_, strides_;
  std::vector<T> values_;
};

/// A shaped array that someone else owns, and the kind of memory it lies in. `with_shape`,
/// `on_device` and `on_pinned` make one.
template <class T>
class NdView {
 public:
  explicit NdView(const detail::ArrayRecord& record) : record_(record) {}

  T* data() const noexcept { return static_cast<T*>(const_cast<void*>(record_.data)); }
  Memory memory() const noexcept { return static_cast<Memory>(record_.memory); }
  Extents shape() const { return detail::shape_of_record(record_); }
  Extents strides() const { return detail::strides_of_record(record_); }  ///< In elements.
  const detail::ArrayRecord& record() const noexcept { return record_; }

 private:
  detail::ArrayRecord record_;
};

namespace detail {

/// The record of an array of samples, or a compile error.
template <class A>
ArrayRecord samples_record(A& array) {
  if constexpr (passes<fault_of_samples<A>()>()) {
    return array_record(array);
  } else {
    return {};
  }
}

/// The same for a view that outlasts the call.
template <class A>
ArrayRecord viewed_record(A&& array) {
  constexpr Fault lifetime =
      LastingArray<A> ? Fault::none : Fault::keep_the_temporary_in_a_variable;
  if constexpr (passes<first_of(fault_of_samples<A>(), lifetime)>()) {
    return lasting_record(std::forward<A>(array));
  } else {
    return {};
  }
}

template <class A>
NdView<ValueOf<A>> placed(A&& array, Memory memory) {
  ArrayRecord made = viewed_record(std::forward<A>(array));
  made.memory = code(memory);
  return NdView<ValueOf<A>>(made);
}

}  // namespace detail

/// An array's extents. A contiguous range that has no shape of its own has one axis.
template <class A>
Extents shape_of(A&& array) {
  return detail::shape_of_record(detail::samples_record(array));
}

/// An array's strides, in its elements.
template <class A>
Extents strides_of(A&& array) {
  return detail::strides_of_record(detail::samples_record(array));
}

/// `transform` with the shape and the strides of these arrays. It is `in_place` if they start at
/// one address. If it has a `shape` already, the input is zero-padded or cropped to that.
template <class A, detail::NotTransform B>
Transform transform_of(A&& in, B&& out, const Transform& transform = {}) {
  if constexpr (detail::passes<detail::first_of(detail::fault_of_samples<A>(),
                                                detail::fault_of_samples<B>())>()) {
    return *detail::fit_transform(detail::array_record(in), detail::array_record(out),
                                  detail::record(transform));
  } else {
    return {};
  }
}

/// The same for an output that is packed.
template <class A>
Transform transform_of(A&& in, const Transform& transform = {}) {
  const detail::ArrayRecord from = detail::samples_record(in);
  const detail::ArrayRecord to{
      .size = sizeof(from), .scalar = from.scalar, .parts = from.parts, .is_flat = 1};
  return *detail::fit_transform(from, to, detail::record(transform));
}

/// The layout of a spectral plan's input, with a packed output.
template <class A>
Samples samples_of(A&& in) {
  return {shape_of(in), strides_of(in), {}};
}

/// The layout of its input and its output.
template <class A, class B>
Samples samples_of(A&& in, B&& out) {
  return {shape_of(in), strides_of(in), detail::Shaped<B> ? strides_of(out) : Extents()};
}

/// A contiguous range, in any kind of memory, as a shaped array. Empty `strides` mean row-major.
template <class R>
NdView<detail::ValueOf<R>> with_shape(R&& range, const Extents& shape,
                                      const Extents& strides = {}) {
  detail::ArrayRecord made = detail::viewed_record(std::forward<R>(range));
  detail::give_shape(made, shape, strides);
  return NdView<detail::ValueOf<R>>(made);
}

/// Says that an array, such as an mdspan, lies in device memory.
template <class A>
NdView<detail::ValueOf<A>> on_device(A&& array) {
  return detail::placed(std::forward<A>(array), Memory::device);
}
/// The same for pinned memory.
template <class A>
NdView<detail::ValueOf<A>> on_pinned(A&& array) {
  return detail::placed(std::forward<A>(array), Memory::pinned);
}

/// A packed copy of an array that has any strides, negative ones too, in any kind of memory.
template <class A>
NdArray<detail::TypeOf<A>> row_major_copy(A&& array) {
  if constexpr (detail::passes<detail::fault_of_typed<A>()>()) {
    const detail::ArrayRecord from = detail::array_record(array);
    NdArray<detail::TypeOf<A>> to(detail::shape_of_record(from));
    detail::copy_row_major(from, to.data());
    return to;
  } else {
    return {};
  }
}

}  // namespace crossfft
