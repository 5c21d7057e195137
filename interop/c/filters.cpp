// Weights and filters, for C.
#include "core/problem/validate.hpp"
#include "interop/c/boundary.hpp"

using namespace crossfft;
using namespace interop;
using namespace interop::c;

namespace {

detail::Numbers factors_from(crossfft_type type, const crossfft_view& view) {
  const Element element = samples_from(type);
  if (element.scalar == Scalar::i16) refuse("the factors are int16, but must be F32 or F64");
  if (view.count > 0) required(static_cast<const char*>(view.data), "the array of factors");
  return {array_from(view), element};
}

}  // namespace

crossfft_status crossfft_weights_per_axis(crossfft_type type, const crossfft_view* vectors,
                                          size_t count, crossfft_weights** weights) {
  return created(weights, [&] {
    if (count < 1 || count > core::max_rank) {
      refuse("count is ", count, ", but a transform has 1 to ", core::max_rank, " axes");
    }
    std::vector<detail::Numbers> lists;
    for (const crossfft_view& vector : std::span(&required(vectors, "vectors"), count)) {
      lists.push_back(factors_from(type, vector));
    }
    return Weights(detail::weights(lists, true));
  });
}

crossfft_status crossfft_weights_array(crossfft_type type, crossfft_view values,
                                       crossfft_weights** weights) {
  return created(weights, [&] {
    return Weights(detail::weights(std::array{factors_from(type, values)}, false));
  });
}

void crossfft_weights_destroy(crossfft_weights* weights) { delete weights; }

crossfft_status crossfft_filter_create(crossfft_type in, const crossfft_transform* transform,
                                       crossfft_type response_type, crossfft_view response,
                                       const crossfft_options* options, crossfft_plan** plan) {
  return created(plan, [&] {
    const Element from = samples_from(in);
    return crossfft_plan{
        Job::filter, from, floating(from),
        AnyPlan(detail::filter_plan(from, detail::record(transform_from(transform)),
                                    factors_from(response_type, response),
                                    detail::record(options_from(options))))};
  });
}

crossfft_list crossfft_response_shape(const crossfft_plan* plan) {
  if (plan == nullptr || plan->job != Job::filter) return {};
  const Extents& shape = detail::response_shape(plan->plan);
  return {shape.data(), shape.size()};
}

crossfft_status crossfft_set_response(crossfft_plan* plan, crossfft_type type,
                                      crossfft_view response) {
  return guarded([&] {
    if (required(plan, "plan").job != Job::filter) refuse("only a filter has a response");
    detail::set_response(plan->plan, factors_from(type, response));
  });
}
