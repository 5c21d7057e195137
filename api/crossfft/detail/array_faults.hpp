// Why an argument cannot be taken as an array.
#pragma once

#include <crossfft/detail/advice.hpp>
#include <crossfft/detail/array_readers.hpp>

namespace crossfft::detail {

template <class A>
concept Evaluates = requires(A& a) {
  a.eval();
};
template <class A>
concept HasShape = requires(A& a) {
  a.shape();
  a.dimension();
};
template <class A>
concept Transposes = requires(A& a) {
  a.t();
};

/// Of Eigen, xtensor or OpenCV, in that order.
template <class A>
concept Expression = !AnyArray<A> && (Evaluates<A> || HasShape<A> || Transposes<A>);

/// What goes through `row_major_copy`, if only for its advice, where a packed table is wanted.
template <class A>
concept NeedsPacking = OwnArray<A> || Expression<A> ||(Shaped<A> && !Contiguous<A&>);

template <class A>
constexpr Fault fault_of_array() {
  if (AnyArray<A>) return Fault::none;
  if (Expression<A>) return Fault::call_eval_on_the_expression;
  if (HasExtents<A>) return Fault::copy_the_mdspan_to_a_strided_one;
  if (Pointer<std::remove_cvref_t<A>>) return Fault::pass_on_host_or_on_device_with_a_count;
  return Fault::pass_an_array;
}

/// For an array whose elements must be samples, if only at run time.
template <class A, class T = std::remove_const_t<ValueOf<A>>>
constexpr Fault fault_of_samples() {
  if (WholeSample<T> || std::is_void_v<T>) return fault_of_array<A>();
  return Fault::convert_the_elements_to_float_or_double;
}

/// For an array whose type decides that of a result.
template <class A>
constexpr Fault fault_of_typed() {
  return std::is_void_v<ValueOf<A>> ? Fault::pass_a_mat_with_a_type : fault_of_samples<A>();
}

/// The type of its elements, or any valid one if it has a fault.
template <class A>
using TypeOf =
    std::conditional_t<fault_of_typed<A>() == Fault::none, std::remove_const_t<ValueOf<A>>, float>;

/// For an array that stands for elements of type `T`, which is const if they are only read.
template <class A, class T, bool Lasts>
constexpr Fault fault_as() {
  using Given = ValueOf<A>;
  if (!AnyArray<A>) return fault_of_array<A>();
  if (!std::is_void_v<Given> && !std::same_as<const Given, const T>) {
    return Fault::convert_the_elements_to_the_type_of_the_plan;
  }
  if (std::is_const_v<Given> && !std::is_const_v<T>) return Fault::pass_an_output_that_is_not_const;
  return Lasts && !LastingArray<A> ? Fault::keep_the_temporary_in_a_variable : Fault::none;
}

}  // namespace crossfft::detail
