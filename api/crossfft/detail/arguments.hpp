// The parameters of the members that run a plan.
#pragma once

#include <crossfft/detail/array_faults.hpp>
#include <crossfft/detail/plan_handle.hpp>
#include <optional>
#include <utility>

namespace crossfft::detail {

/// A contiguous range fits any plan that it is long enough for, even if another library gives it
/// a shape too.
template <class R, class T, bool Lasts>
concept FlatArgument =
    !OwnArray<R> &&
    (Lasts && std::is_const_v<T> ? LastingRangeOf<R, T> : std::is_convertible_v<R, View<T>>);

template <class A, class T, bool Lasts>
concept ShapedArgument =
    !FlatArgument<A, T, Lasts> && Shaped<A> && Faultless<fault_as<A, T, Lasts>()>;

/// A view or a shaped array. With `Lasts`, no owning temporary converts to it.
template <class T, bool Lasts>
class ArrayArgument {
 public:
  ArrayArgument() = default;
  ArrayArgument(T* data, Count count, Memory memory = Memory::host) : view_(data, count, memory) {}

  template <FlatArgument<T, Lasts> R>
  ArrayArgument(R&& range)  // NOLINT(bugprone-forwarding-reference-overload): constrained above
      : view_(viewed(std::forward<R>(range))) {
    if constexpr (Shaped<R>) array_ = array_record(range);
  }

  template <ShapedArgument<T, Lasts> A>
  ArrayArgument(A&& array)  // NOLINT(bugprone-forwarding-reference-overload): constrained above
      : is_range_(false) {
    if constexpr (Lasts) {
      array_ = lasting_record(std::forward<A>(array));
    } else {
      array_ = array_record(array);
    }
  }

  RawView checked(const PlanHandle& plan, Role role, Piece piece) const {
    if (!array_) return raw(view_);
    if (is_range_) {
      check_range(plan, *array_, role);
      return raw(view_);
    }
    return {array_->data, checked_bytes(plan, *array_, role, piece) / sizeof(T),
            static_cast<Memory>(array_->memory)};
  }

  Operand operand(const PlanHandle& plan, Role role) const {
    return {checked(plan, role, Piece::whole), {}};
  }

  template <class A>
  static constexpr Fault fault() {
    return FlatArgument<A, T, Lasts> ? Fault::none : fault_as<A, T, Lasts>();
  }

 private:
  static View<T> viewed(View<T> view) { return view; }

  View<T> view_;
  std::optional<ArrayRecord> array_;
  bool is_range_ = true;
};

template <class T, bool Lasts>
struct SplitArgument {
  ArrayArgument<T, Lasts> re;
  ArrayArgument<T, Lasts> im;

  Operand operand(const PlanHandle& plan, Role role) const {
    return {re.checked(plan, role, Piece::first), im.checked(plan, role, Piece::second)};
  }

  template <class A>
  static constexpr Fault fault() {
    return std::is_convertible_v<A, SplitArgument> ? Fault::none
                                                   : Fault::pass_a_split_side_as_re_and_im;
  }
};

template <class T>
struct Arguments {
  using Read = ArrayArgument<const T, false>;
  using ReadLater = ArrayArgument<const T, true>;
  using Write = ArrayArgument<T, true>;
};
template <class T>
struct Arguments<Split<T>> {
  using Read = SplitArgument<const T, false>;
  using ReadLater = SplitArgument<const T, true>;
  using Write = SplitArgument<T, true>;
};

template <class T>
using Read = typename Arguments<T>::Read;
template <class T>
using ReadLater = typename Arguments<T>::ReadLater;
template <class T>
using Write = typename Arguments<T>::Write;

/// For overloads that let a pointer to a member spell its parameters as views.
template <class V, class T>
concept ViewOf = WholeSample<std::remove_const_t<T>> && std::same_as<V, View<T>>;

/// A `cudaStream_t` points to an incomplete type.
template <class A, class T = std::remove_pointer_t<std::remove_cvref_t<A>>>
concept BareStream = Pointer<std::remove_cvref_t<A>> && std::is_class_v<T> && !requires {
  sizeof(T);
};

template <class A>
concept AnyStream = std::is_convertible_v<A, Stream> || BareStream<A>;

/// The last array is the output.
template <class Input, class Output, class A, class... Rest>
constexpr Fault fault_of_arrays() {
  if constexpr ((AnyStream<Rest> && ...)) {
    return Output::template fault<A>();
  } else {
    return first_of(Input::template fault<A>(), fault_of_arrays<Input, Output, Rest...>());
  }
}

/// That of the arguments of `execute`, or with `Submits` those of `submit`. More arguments than a
/// plan takes may be meant for a derived class's overload.
template <class In, class Out, int Inputs, bool Submits, class A, class... Rest>
constexpr Fault fault_of_call() {
  constexpr int arrays = (1 + ... + (AnyStream<Rest> ? 0 : 1));
  if constexpr (arrays > Inputs + 1) {
    return Fault::none;
  } else if constexpr (Inputs == 2 && arrays < 3) {
    return Fault::pass_x_y_and_the_output;
  } else if constexpr ((BareStream<Rest> || ...)) {
    return Fault::wrap_the_stream_in_a_crossfft_stream;
  } else if constexpr ((AnyStream<Rest> && ...)) {
    constexpr Fault as_in = Write<In>::template fault<A>();
    constexpr Fault as_out = Write<Out>::template fault<A>();
    const bool is_output =
        as_out == Fault::none || as_in == Fault::convert_the_elements_to_the_type_of_the_plan;
    return is_output ? as_out : as_in;
  } else {
    using Input = std::conditional_t<Submits || (AnyStream<Rest> || ...), ReadLater<In>, Read<In>>;
    return fault_of_arrays<Input, Write<Out>, A, Rest...>();
  }
}

}  // namespace crossfft::detail
