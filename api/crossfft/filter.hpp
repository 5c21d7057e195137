#pragma once

#include <crossfft/detail/spectral_plan.hpp>

namespace crossfft {
namespace detail {

CROSSFFT_API PlanHandle filter_plan(Element in, const TransformRecord& transform,
                                    const Numbers& response, const OptionsRecord& options);
CROSSFFT_API const Extents& response_shape(const PlanHandle& filter);
CROSSFFT_API void set_response(const PlanHandle& filter, const Numbers& response);

template <class R>
concept FlatFactors = Factors<R> && !OwnArray<R>;

template <class R>
void check_response(const PlanHandle& filter, R& response) {
  if constexpr (Shaped<R>) check_shape(array_record(response), response_shape(filter), "response");
}

}  // namespace detail

/// Transforms, multiplies by a response and transforms back, in one plan. The data crosses to the
/// GPU once, and its spectrum never comes back. The output has the transform's `shape`.
template <detail::WholeSample In>
class Filter : public detail::SpectralPlan<In, detail::Floating<In>> {
 public:
  Filter() = default;  ///< An empty filter.

  /// The response has a real or complex factor for each bin of one transform, packed. It is copied
  /// from any kind of memory.
  template <detail::FlatFactors R>
  Filter(const Transform& transform, const R& response, const Options& options = {})
      : Filter::SpectralPlan(detail::filter_plan(detail::element_of<In>, detail::record(transform),
                                                 detail::numbers(response),
                                                 detail::record(options))) {}

  /// The same for a response that is a shaped array, with any strides.
  template <detail::NeedsPacking R>
  Filter(const Transform& transform, R&& response, const Options& options = {})
      : Filter(transform, View<const detail::TypeOf<R>>(row_major_copy(response)), options) {
    detail::check_response(*this, response);
  }

  using Filter::SpectralPlan::execute;
  using Filter::SpectralPlan::submit;

  /// For a transform that is `in_place`, whose real rows need no padding here.
  void execute(detail::Write<detail::Floating<In>> data) const {
    this->run_in_place(data.operand(*this, detail::Role::in_place), sizeof(detail::Floating<In>),
                       nullptr);
  }
  void execute(detail::Write<detail::Floating<In>> data, Stream stream) const {
    this->run_in_place(data.operand(*this, detail::Role::in_place), sizeof(detail::Floating<In>),
                       &stream);
  }
  Task submit(detail::Write<detail::Floating<In>> data) const {
    return this->start_in_place(data.operand(*this, detail::Role::in_place),
                                sizeof(detail::Floating<In>));
  }

  /// The extents of the bins, less the batch axes.
  const Extents& response_shape() const { return detail::response_shape(*this); }

  /// Replaces the response without planning again. The filter must be idle: wait for its streams
  /// and tasks first. Graphs that have captured it use the new response.
  template <detail::FlatFactors R>
  void set_response(const R& response) {
    detail::set_response(*this, detail::numbers(response));
  }
  template <detail::NeedsPacking R>
  void set_response(R&& response) {
    detail::check_response(*this, response);
    set_response(View<const detail::TypeOf<R>>(row_major_copy(response)));
  }
};

}  // namespace crossfft
