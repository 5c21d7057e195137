#pragma once

#include <crossfft/detail/plan_handle.hpp>
#include <crossfft/options.hpp>
#include <crossfft/transform.hpp>
#include <crossfft/view.hpp>
#include <utility>

namespace crossfft {

/// A transform, ready to run. The types give its kind: complex to complex, real to complex,
/// complex to real, or real to real (DCT and DST). Any number of threads may use one plan.
template <class In, class Out = In>
class Plan : public detail::PlanHandle {
  static_assert(detail::Transformable<In, Out>,
                "a Plan's sides are T, std::complex<T> or Split<T> with one T, float or double; "
                "int16 samples transform to complex float");

  template <class T>
  using Read = typename detail::Argument<View, T>::Read;
  template <class T>
  using Write = typename detail::Argument<View, T>::Write;
  template <class T>
  using ReadLater = typename detail::Argument<detail::LastingView, T>::Read;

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

  /// Transforms `in` to `out`, and returns when the result is there. Device data is read after the
  /// work on the legacy default stream. A `Split` side is passed as two views, `{re, im}`.
  void execute(Read<In> in, Write<Out> out) const {
    run(detail::operand(in), detail::operand(out), nullptr);
  }

  /// Queues the transform on `stream`. The plan and the data must outlive the work.
  void execute(ReadLater<In> in, Write<Out> out, Stream stream) const {
    run(detail::operand(in), detail::operand(out), &stream);
  }

  /// For in-place plans: one array, seen as either side's type.
  void execute(Write<In> data) const { run_in_place(detail::operand(data), bytes_of<In>, nullptr); }
  void execute(Write<In> data, Stream stream) const {
    run_in_place(detail::operand(data), bytes_of<In>, &stream);
  }
  template <detail::OtherThan<In> = Out>
  void execute(Write<Out> data) const {
    run_in_place(detail::operand(data), bytes_of<Out>, nullptr);
  }
  template <detail::OtherThan<In> = Out>
  void execute(Write<Out> data, Stream stream) const {
    run_in_place(detail::operand(data), bytes_of<Out>, &stream);
  }

  /// Starts the work and returns. The task keeps the plan alive; the data must outlive the task.
  Task submit(ReadLater<In> in, Write<Out> out) const {
    return start(detail::operand(in), detail::operand(out));
  }
  Task submit(Write<In> data) const { return start_in_place(detail::operand(data), bytes_of<In>); }
  template <detail::OtherThan<In> = Out>
  Task submit(Write<Out> data) const {
    return start_in_place(detail::operand(data), bytes_of<Out>);
  }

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

}  // namespace crossfft
