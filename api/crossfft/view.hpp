#pragma once

#include <algorithm>
#include <complex>
#include <crossfft/detail/element.hpp>
#include <crossfft/detail/export.hpp>
#include <crossfft/extents.hpp>
#include <cstddef>
#include <ranges>
#include <type_traits>
#include <utility>

namespace crossfft {

/// Where data lies.
enum class Memory {
  host,    ///< ordinary, pageable memory
  pinned,  ///< page-locked host memory, which a GPU reads directly
  device   ///< GPU memory, or managed memory
};

/// "host", "pinned" or "device".
CROSSFFT_API const char* to_string(Memory memory);

/// A `cudaStream_t`. Null is the legacy default stream.
struct Stream {
  void* handle = nullptr;
};

template <class T>
class View;
template <class T>
class Buffer;
template <class T>
class Pinned;

namespace detail {

/// A view without its type.
struct RawView {
  const void* data = nullptr;
  std::size_t count = 0;
  Memory memory = Memory::host;
};

CROSSFFT_API std::size_t checked_count(std::int64_t count);
CROSSFFT_API void check_subview(std::int64_t offset, std::int64_t count, std::size_t size);
[[noreturn]] CROSSFFT_API void refuse_host_access();

template <class R>
inline constexpr bool knows_memory = false;
template <class T>
inline constexpr bool knows_memory<View<T>> = true;
template <class T>
inline constexpr bool knows_memory<Buffer<T>> = true;
template <class T>
inline constexpr bool knows_memory<Pinned<T>> = true;

template <class P>
concept Pointer = std::is_pointer_v<P>;

template <class A>
concept HasData = requires(A& a) {
  { a.data() } -> Pointer;
};

/// Eigen's expressions lack one of these members or the other.
template <class A>
concept EigenLike = HasData<A> && requires(A& a) {
  a.rowStride();
  a.colStride();
};

/// Eigen 3.4.0 does not mark the iterators of such a vector as contiguous.
template <class R>
concept PackedVector = EigenLike<R> &&
                       static_cast<int>(std::remove_cvref_t<R>::InnerStrideAtCompileTime) == 1;

// Having data() and size() is not enough: a row of a column-major matrix has both.
template <class R>
concept Contiguous = std::ranges::sized_range<R> &&
    (std::ranges::contiguous_range<R> || PackedVector<R>);

template <class R>
using ElementOfRange = std::remove_reference_t<std::ranges::range_reference_t<R>>;

template <class R, class T>
concept RangeOf = Contiguous<R> &&
    (std::same_as<ElementOfRange<R>, T> || std::same_as<const ElementOfRange<R>, T>);

/// A range whose elements outlive the expression that names it.
template <class R>
concept Lasting = Contiguous<R> && std::ranges::borrowed_range<R>;

template <class R, class T>
concept LastingRangeOf = RangeOf<R, T> && Lasting<R>;

template <class R, class T>
concept ViewableAs = !std::same_as<std::remove_cvref_t<R>, View<T>> && RangeOf<R, T> &&
                     (std::is_const_v<T> || Lasting<R>);

/// Elements that can be overwritten with the bytes of others.
template <class T>
concept Bytewise = std::is_trivially_copyable_v<T> && !std::is_const_v<T>;

}  // namespace detail

/// Elements that someone else owns, and the kind of memory they lie in.
template <class T>
class View {
 public:
  View() = default;

  View(T* data, Count count, Memory memory = Memory::host)
      : data_(data), size_(detail::checked_count(count)), memory_(memory) {}

  /// From a `Buffer`, a `View` or a standard contiguous range. An owning temporary can be read,
  /// but not written: the result would vanish with it.
  template <detail::ViewableAs<T> R>
  View(R&& range)  // NOLINT(bugprone-forwarding-reference-overload): constrained above
      : data_(std::ranges::data(range)), size_(static_cast<std::size_t>(std::ranges::size(range))) {
    if constexpr (detail::knows_memory<std::remove_cvref_t<R>>) memory_ = range.memory();
    // An xtensor view's data() is that of the whole array.
    if constexpr (requires { range.data_offset(); }) data_ += range.data_offset();
  }

  T* data() const noexcept { return data_; }
  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  Memory memory() const noexcept { return memory_; }

  View subview(Count offset, Count count) const {
    detail::check_subview(offset, count, size_);
    return {data_ + std::int64_t{offset}, count, memory_};
  }
  View subview(Count offset) const {
    detail::check_subview(offset, 0, size_);
    return subview(offset, Count(size_) - offset);
  }

  /// Like `end` and `[]`, it throws for device memory, which the CPU cannot read.
  T* begin() const {
    if (memory_ == Memory::device) detail::refuse_host_access();
    return data_;
  }
  T* end() const { return begin() + size_; }
  T& operator[](std::size_t index) const { return begin()[index]; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
  Memory memory_ = Memory::host;
};

template <detail::Contiguous R>
View(R&&) -> View<detail::ElementOfRange<R>>;

}  // namespace crossfft

// nvcc 12.0 refuses this under a qualified name.
namespace std::ranges {  // NOLINT(bugprone-std-namespace-modification): meant to be specialised
template <class T>
inline constexpr bool enable_borrowed_range<crossfft::View<T>> = true;
}

namespace crossfft {

/// A view of `count` elements at `data`. `on_pinned` and `on_device` do the same for their memory.
template <class T>
View<T> on_host(T* data, Count count) {
  return {data, count, Memory::host};
}
template <class T>
View<T> on_pinned(T* data, Count count) {
  return {data, count, Memory::pinned};
}
template <class T>
View<T> on_device(T* data, Count count) {
  return {data, count, Memory::device};
}

namespace detail {

template <class T>
RawView raw(View<T> view) {
  return {view.data(), view.size(), view.memory()};
}

/// A view with its type as a value.
struct Numbers {
  RawView view;
  Element element;
};

template <Contiguous R, WholeSample T = std::remove_const_t<ElementOfRange<const R>>>
Numbers numbers(const R& range) {
  return {raw(View<const T>(range)), element_of<T>};
}

template <class R>
concept Factors = Contiguous<R> && FloatingSample<std::remove_const_t<ElementOfRange<R>>>;

// The real part of each known spelling of a complex number.
template <Real T>
T part_of(const T&);
template <Real T>
T part_of(const T (&)[2]);  // NOLINT(modernize-avoid-c-arrays): fftw_complex is one
template <Real T>
T part_of(const std::complex<T>&);
template <class C>
std::enable_if_t<sizeof(C) == sizeof(C::x) + sizeof(C::y), decltype(C::x)> part_of(const C&);
template <class C>
std::enable_if_t<sizeof(C) == sizeof(C::re) + sizeof(C::im), decltype(C::re)> part_of(const C&);
template <class C>
std::enable_if_t<sizeof(C) == sizeof(C::r) + sizeof(C::i), decltype(C::r)> part_of(const C&);

template <class C>
concept ComplexLike = Real<decltype(part_of(std::declval<C&>()))>;

// A built-in array decays to a pointer instead.
template <class R>
concept LastingObject = Lasting<R> && !std::is_array_v<std::remove_reference_t<R>>;

template <ComplexLike C, class Z = std::complex<decltype(part_of(std::declval<C&>()))>>
using AsComplex = std::conditional_t<std::is_const_v<C>, const Z, Z>;

}  // namespace detail

/// Reads `float2`, `cufftComplex`, `fftw_complex` and the like, or pairs of reals, as complex.
template <detail::ComplexLike C>
detail::AsComplex<C>* as_complex(C* data) {
  return reinterpret_cast<detail::AsComplex<C>*>(data);
}

template <detail::LastingObject R, detail::ComplexLike C = detail::ElementOfRange<R>>
View<detail::AsComplex<C>> as_complex(R&& range) {
  const View<C> view(range);
  return {as_complex(view.data()), view.size() * sizeof(C) / sizeof(detail::AsComplex<C>),
          view.memory()};
}

}  // namespace crossfft
