#pragma once

#include <crossfft/arrays.hpp>
#include <crossfft/detail/arguments.hpp>
#include <crossfft/options.hpp>
#include <crossfft/transform.hpp>
#include <crossfft/view.hpp>
#include <utility>

namespace crossfft {
namespace detail {

template <class A>
concept ArrayOrExpression = AnyArray<A> || Expression<A>;

template <class In, class Out, class A, class B>
constexpr Fault fault_of_planning() {
  if (!WholeSample<In> || !WholeSample<Out>) return Fault::plan_a_split_side_with_a_transform;
  return first_of(fault_as<A, const In, false>(), fault_as<B, const Out, false>());
}

CROSSFFT_API PlanHandle plan_for_arrays(Element in, Element out, const ArrayRecord& from,
                                        const ArrayRecord& to, const TransformRecord& transform,
                                        const OptionsRecord& options);

template <class In, class Out, class A, class B>
PlanHandle plan_for(A&& in, B&& out, const Transform& transform, Options options) {
  if constexpr (passes<fault_of_planning<In, Out, A, B>()>()) {
    const ArrayRecord from = array_record(in), to = array_record(out);
    if (from.memory != code(Memory::host)) options.memory = static_cast<Memory>(from.memory);
    return plan_for_arrays(element_of<In>, element_of<Out>, from, to, record(transform),
                           record(options));
  } else {
    return {};
  }
}

/// After an error in either array both types are float, so that `Plan` adds none of its own.
template <class T, class A, class B>
struct Deduction {
  static constexpr bool is_possible = passes<first_of(fault_of_typed<A>(), fault_of_typed<B>())>();
  using Type = std::conditional_t<is_possible, TypeOf<T>, float>;
};
template <class T, class A, class B>
using Deduced = typename Deduction<T, A, B>::Type;

}  // namespace detail

/// A transform, ready to run. The types give its kind: complex to complex, real to complex,
/// complex to real, or real to real (DCT and DST). Any number of threads may use one plan.
template <class In, class Out = In>
class Plan : public detail::PlanHandle {
  static_assert(detail::Transformable<In, Out>,
                "a Plan's sides are T, std::complex<T> or Split<T> with one T, float or double; "
                "int16 samples transform to complex float");

  using Role = detail::Role;

  template <class T>
  static constexpr std::size_t bytes_of = detail::element_of<T>.parts == detail::Parts::split
                                              ? sizeof(typename detail::Traits<T>::Part)
                                              : sizeof(T);

 public:
  Plan() = default;  ///< An empty plan.

  /// Chooses the backend and the route, and prepares them. It throws `Error` if it cannot.
  explicit Plan(const Transform& transform, const Options& options = {})
      : PlanHandle(detail::element_of<In>, detail::element_of<Out>, detail::record(transform),
                   detail::record(options)) {}

  /// A plan for arrays like these, as `transform_of` describes them. It does not touch them.
  template <detail::NotTransform A, detail::NotTransform B>
  Plan(A&& in, B&& out, const Transform& transform = {}, const Options& options = {})
      : PlanHandle(detail::plan_for<In, Out>(in, out, transform, options)) {}

  /// The same for an output that is packed.
  template <detail::ArrayOrExpression A>
  explicit Plan(A&& in,  // NOLINT(bugprone-forwarding-reference-overload): constrained above
                const Transform& transform = {}, const Options& options = {})
      : Plan(in, View<Out>(), transform, options) {}

  /// Transforms `in` to `out`, and returns when the result is there. Device data is read after the
  /// work on the legacy default stream. A `Split` side is passed as two arrays, `{re, im}`.
  void execute(detail::Read<In> in, detail::Write<Out> out) const {
    run(in.operand(*this, Role::input), out.operand(*this, Role::output), nullptr);
  }

  /// Queues the transform on `stream`. The plan and the data must outlive the work.
  void execute(detail::ReadLater<In> in, detail::Write<Out> out, Stream stream) const {
    run(in.operand(*this, Role::input), out.operand(*this, Role::output), &stream);
  }

  /// For in-place plans: one array, seen as either side's type.
  void execute(detail::Write<In> data) const {
    run_in_place(data.operand(*this, Role::in_place), bytes_of<In>, nullptr);
  }
  void execute(detail::Write<In> data, Stream stream) const {
    run_in_place(data.operand(*this, Role::in_place), bytes_of<In>, &stream);
  }
  template <detail::OtherThan<In> = Out>
  void execute(detail::Write<Out> data) const {
    run_in_place(data.operand(*this, Role::in_place), bytes_of<Out>, nullptr);
  }
  template <detail::OtherThan<In> = Out>
  void execute(detail::Write<Out> data, Stream stream) const {
    run_in_place(data.operand(*this, Role::in_place), bytes_of<Out>, &stream);
  }

  /// Starts the work and returns. The task keeps the plan alive; the data must outlive the task.
  Task submit(detail::ReadLater<In> in, detail::Write<Out> out) const {
    return start(in.operand(*this, Role::input), out.operand(*this, Role::output));
  }
  Task submit(detail::Write<In> data) const {
    return start_in_place(data.operand(*this, Role::in_place), bytes_of<In>);
  }
  template <detail::OtherThan<In> = Out>
  Task submit(detail::Write<Out> data) const {
    return start_in_place(data.operand(*this, Role::in_place), bytes_of<Out>);
  }

  /// @cond
  template <detail::ViewOf<const In> A, detail::ViewOf<Out> B>
  void execute(A in, B out) const {
    run({detail::raw(in)}, {detail::raw(out)}, nullptr);
  }
  template <detail::ViewOf<In> A, std::same_as<Stream>... S>
  void execute(A data, S... stream) const {
    execute(detail::Write<In>(data), stream...);
  }
  template <detail::ViewOf<In> A>
  Task submit(A data) const {
    return submit(detail::Write<In>(data));
  }
  CROSSFFT_ADVISE_ON_EXECUTE(In, Out, 1);
  CROSSFFT_ADVISE_ON_SUBMIT(In, Out, 1);
  /// @endcond

  /// The plan that undoes this one: the other direction, the same norm, the layouts swapped.
  template <detail::ResultOf<Out> = In>
  auto inverse() const {
    return Plan<Out, In>(inverted());
  }

 private:
  template <class, class>
  friend class Plan;

  template <std::same_as<PlanHandle> Handle>
  explicit Plan(Handle handle) : PlanHandle(std::move(handle)) {}
};

/// Deduces the types from the arrays.
template <detail::NotTransform A, detail::NotTransform B>
Plan(A&&, B&&, const Transform& = {}, const Options& = {})
    -> Plan<detail::Deduced<A, A, B>, detail::Deduced<B, A, B>>;

}  // namespace crossfft
