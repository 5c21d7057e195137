// Reads shaped arrays. Those of other libraries are known by their members alone.
#pragma once

#include <crossfft/detail/array_record.hpp>
#include <crossfft/view.hpp>

namespace crossfft {
template <class T>
class NdArray;
template <class T>
class NdView;
}  // namespace crossfft

namespace crossfft::detail {

/// For each kind of array `A`, which may be const:
/// - `Value`, its elements: const if they cannot be written, and void if known only at run time;
/// - `borrows`, whether they outlive it;
/// - `read`, which gives its record.
template <class A>
struct ArrayReader {};

template <class A>
using ReaderOf = ArrayReader<std::remove_reference_t<A>>;

template <class A>
concept Shaped = requires {
  typename ReaderOf<A>::Value;
};

template <class T>
ArrayRecord record_at(T* data) {
  ArrayRecord made{sizeof(ArrayRecord), data};
  if constexpr (WholeSample<std::remove_const_t<T>>) {
    made.scalar = code(element_of<std::remove_const_t<T>>.scalar);
    made.parts = code(element_of<std::remove_const_t<T>>.parts);
  } else {
    made.scalar = other_scalar;
  }
  return made;
}

template <class T, std::integral I>
constexpr std::int64_t in_bytes(I stride) {
  return static_cast<std::int64_t>(stride) * std::int64_t{sizeof(T)};
}

template <class A>
using DataOf = std::remove_pointer_t<decltype(std::declval<A&>().data())>;

// crossfft's own.

template <class A>
concept OwnArray = std::same_as<std::remove_cvref_t<A>, NdArray<std::remove_const_t<DataOf<A>>>>;
template <class A>
concept OwnView = std::same_as<const A, const NdView<DataOf<A>>>;

template <OwnArray A>
struct ArrayReader<A> {
  using Value = DataOf<A>;
  static constexpr bool borrows = false;

  static ArrayRecord read(A& a) {
    ArrayRecord made = record_at(a.data());
    if (a.empty() && a.shape().empty()) made.add_axis(0, 0);
    for (std::size_t i = 0; i < a.shape().size(); ++i) {
      made.add_axis(a.shape()[i], in_bytes<Value>(a.strides()[i]));
    }
    return made;
  }
};

template <OwnView A>
struct ArrayReader<A> {
  using Value = DataOf<A>;
  static constexpr bool borrows = true;

  static ArrayRecord read(A& a) { return a.record(); }
};

// std::mdspan and its like. Those that predate `data_handle` call it `data`.

template <class A>
concept HasHandle = requires(A& a) {
  { +a.data_handle() } -> Pointer;
};

template <class A>
concept HasExtents = requires(A& a) {
  a.rank();
  a.extent(0);
};

// An accessor that gives no references scales, conjugates or otherwise changes the elements.
template <class A>
concept ComputesElements = !std::is_lvalue_reference_v<typename A::reference>;
template <class A>
concept LacksStrides = !A::is_always_strided();

template <class A>
concept IsStrided = !LacksStrides<A> && requires(A & a) {
  a.stride(0);
};

template <class A>
concept MdspanLike =
    HasExtents<A> && IsStrided<A> && !ComputesElements<A> && (HasHandle<A> || HasData<A>);

template <MdspanLike A>
struct ArrayReader<A> {
  static auto* first(A& a) {
    if constexpr (HasHandle<A>) {
      return a.data_handle();
    } else {
      return a.data();
    }
  }
  using Value = std::remove_pointer_t<decltype(first(std::declval<A&>()))>;
  static constexpr bool borrows = HasHandle<A> && std::is_trivially_destructible_v<A>;

  static ArrayRecord read(A& a) {
    ArrayRecord made = record_at(first(a));
    for (decltype(+a.rank()) i = 0; i < a.rank(); ++i) {
      made.add_axis(a.extent(i), in_bytes<Value>(a.stride(i)));
    }
    return made;
  }
};

// Eigen's matrices, arrays, maps and blocks. Its vectors have one axis.

template <class A>
concept OneAxis = static_cast<bool>(A::IsVectorAtCompileTime);

template <class A>
concept OwnsMatrix = requires(std::remove_const_t<A>& a) {
  a.conservativeResize(1, 1);
};

template <EigenLike A>
struct ArrayReader<A> {
  using Value = DataOf<A>;
  static constexpr bool borrows = !OwnsMatrix<A> && std::is_trivially_destructible_v<A>;

  static ArrayRecord read(A& a) {
    ArrayRecord made = record_at(a.data());
    if constexpr (OneAxis<A>) {
      made.add_axis(a.size(), in_bytes<Value>(a.innerStride()));
    } else {
      made.add_axis(a.rows(), in_bytes<Value>(a.rowStride()));
      made.add_axis(a.cols(), in_bytes<Value>(a.colStride()));
    }
    return made;
  }
};

// Eigen's tensors, which are packed in the order that `Layout` names.

template <class A>
concept TensorLike = HasData<A> && requires(A& a) {
  a.dimension(0);
  A::NumIndices;
  A::Layout;
};

template <class A>
concept MapsTensor = requires {
  typename A::StoragePointerType;
};

template <TensorLike A>
struct ArrayReader<A> {
  using Value = DataOf<A>;
  static constexpr bool borrows = MapsTensor<A>;

  static ArrayRecord read(A& a) {
    constexpr bool is_row_major = static_cast<int>(A::Layout) == 1;
    const auto& extents = a.dimensions();
    constexpr auto rank = static_cast<std::size_t>(A::NumIndices);
    ArrayRecord made = record_at(a.data());
    for (std::size_t i = 0; i != rank; ++i) {
      std::int64_t stride = 1;
      for (std::size_t j = 0; j != rank; ++j) {
        if (is_row_major ? j > i : j < i) stride *= extents[j];
      }
      made.add_axis(extents[i], in_bytes<Value>(stride));
    }
    return made;
  }
};

// xtensor's containers, adaptors and strided views. The offset tells them from arrays whose
// `strides` count bytes.

template <class A>
concept XtensorLike = HasData<A> && requires(A& a) {
  a.shape().size();
  a.strides()[0];
  a.data_offset();
};

template <class A>
concept ViewsExpression = requires(A& a) {
  a.expression();
};

template <XtensorLike A>
struct ArrayReader<A> {
  using Value = DataOf<A>;
  static constexpr bool borrows = ViewsExpression<A>;

  static ArrayRecord read(A& a) {
    ArrayRecord made = record_at(a.data() + a.data_offset());
    const auto& shape = a.shape();
    const auto& strides = a.strides();
    for (std::size_t i = 0; i != shape.size(); ++i) {
      made.add_axis(shape[i], in_bytes<Value>(strides[i]));
    }
    return made;
  }
};

// cv::Mat and cv::Mat_. Two channels are a complex number, and more are a last axis.

template <class A>
concept MatLike = requires(A& a) {
  { +a.data } -> Pointer;
  a.dims;
  a.size[0];
  a.step[0];
  a.depth();
  a.channels();
};

template <class A>
struct MatValue {
  using Type = void;
};
template <class A>
requires requires { typename A::channel_type; }
struct MatValue<A> {
  using Part = typename A::channel_type;
  using Pair =
      std::conditional_t<std::same_as<Part, std::int16_t>, ComplexInt16, std::complex<Part>>;
  using Type = std::conditional_t<sizeof(typename A::value_type) == 2 * sizeof(Part), Pair, Part>;
};

template <MatLike A>
struct ArrayReader<A> {
  using Value = std::conditional_t<std::is_const_v<A>, const typename MatValue<A>::Type,
                                   typename MatValue<A>::Type>;
  static constexpr bool borrows = true;  // unless it is the last owner: see `lasting_record`

  static std::int64_t scalar_of(int depth) {
    constexpr int cv_16s = 3, cv_32f = 5, cv_64f = 6;
    if (depth == cv_16s) return code(Scalar::i16);
    if (depth == cv_32f) return code(Scalar::f32);
    return depth == cv_64f ? code(Scalar::f64) : other_scalar;
  }

  static ArrayRecord read(A& a) {
    ArrayRecord made = record_at(a.data);
    made.scalar = scalar_of(a.depth());
    made.parts = code(a.channels() == 2 ? Parts::interleaved : Parts::real);
    if (a.dims == 0) made.add_axis(0, 0);
    for (int i = 0; i < a.dims; ++i) made.add_axis(a.size[i], Count(a.step[i]));
    if (a.channels() > 2) made.add_axis(a.channels(), Count(a.step[a.dims - 1]) / a.channels());
    return made;
  }
};

/// A shaped array or a contiguous range.
template <class A>
concept AnyArray = Shaped<A> || Contiguous<A&>;

template <class A>
struct ValueOfArray {
  using Type = float;  // for a fault, which then gives no second error
};
template <Shaped A>
struct ValueOfArray<A> {
  using Type = typename ReaderOf<A>::Value;
};
template <AnyArray A>
requires(!Shaped<A>) struct ValueOfArray<A> {
  using Type = ElementOfRange<A&>;
};

template <class A>
using ValueOf = typename ValueOfArray<A>::Type;

/// Whether the elements outlive an argument of type `A&&`.
template <class A>
concept LastingArray = std::is_lvalue_reference_v<A> || Lasting<A> || ReaderOf<A>::borrows;

template <AnyArray A>
ArrayRecord array_record(A& array) {
  if constexpr (Shaped<A>) {
    return ArrayReader<A>::read(array);
  } else {
    const View<ValueOf<A>> view(array);
    ArrayRecord made = record_at(view.data());
    made.memory = code(view.memory());
    made.is_flat = 1;
    made.add_axis(view.size(), in_bytes<ValueOf<A>>(1));
    return made;
  }
}

/// The same for elements that are used after the array is gone.
template <LastingArray A>
ArrayRecord lasting_record(A&& array) {
  if constexpr (!std::is_lvalue_reference_v<A> && requires { array.u->refcount; }) {
    if (array.u != nullptr && array.u->refcount == 1) refuse_temporary();
  }
  return array_record(array);
}

}  // namespace crossfft::detail
