#include "plan/weighted/describe.hpp"

#include <crossfft/filter.hpp>

#include "core/problem/records.hpp"
#include "plan/plan_state.hpp"
#include "plan/weighted/operation.hpp"

namespace crossfft {
namespace plan {
namespace {

using core::Description;

core::Dims bins_of(const Description& d) {
  if (!d.work.transforms.has_half_spectrum()) return d.transform.shape;
  return core::halved_shape(d.transform);
}

/// The transform's scale rides on the first of the weights.
Weighted::Products weights_of(const Description& d, double scale) {
  const Transform& t = d.transform;
  const core::Problem& p = d.work.transforms;
  Weighted::Products products;
  if (t.in_weights) {
    const FactorLayout layout(d, d.in.shape,
                              p.type == core::Type::c2r ? bins_of(d) : core::Dims(t.shape));
    products.in = factors_of(t.in_weights, t.axes, layout, p.read_element(),
                             std::exchange(scale, 1), "in_weights");
  }
  if (t.out_weights) {
    const FactorLayout layout(d, d.out.shape, d.out.shape);
    products.out = factors_of(t.out_weights, t.axes, layout, d.out.element, scale, "out_weights");
  }
  return products;
}

/// A filter's response, which can be replaced.
class Response {
 public:
  Response(const Description& d, const detail::Numbers& values)
      : layout_(d, bins_of(d), bins_of(d)),
        element_(d.work.transforms.written_element()),
        scale_(d.work.transforms.scale),
        table_(arranged(values)) {}

  const Extents& shape() const { return layout_.shape(); }
  void replace(const detail::Numbers& values) const { table_->replace(arranged(values)->data()); }

  Factors factors() const {
    const bool is_real = element_.parts == core::Parts::real;
    return {
        {element_.scalar, 1, core::product(shape()), nullptr, is_real, is_real}, table_, nullptr};
  }

 private:
  std::shared_ptr<core::Table> arranged(const detail::Numbers& values) const {
    if (element_.parts == core::Parts::real && values.element.parts != core::Parts::real) {
      core::refuse("the response is complex, but the bins of a DCT or DST are real");
    }
    return layout_.arrange(values, element_, scale_, "the response");
  }

  FactorLayout layout_;
  core::Element element_;
  double scale_;
  std::shared_ptr<core::Table> table_;
};

class FilterOperation final : public Weighted {
 public:
  FilterOperation(Products products, Response response)
      : Weighted(std::move(products)), response_(std::move(response)) {}

  const Response& response() const { return response_; }

 private:
  Response response_;
};

const Response& response_of(const detail::PlanHandle& filter) {
  return dynamic_cast<const FilterOperation&>(*filter.state().description().work.operation)
      .response();
}

Description describe_filter(core::Element in, const Transform& transform,
                            const detail::Numbers& values) {
  Description d = core::validate_round_trip(in, transform);
  Weighted::Products products = weights_of(d, 1);
  Response response(d, values);
  products.response = response.factors();
  d.work.transforms.scale = 1;
  d.work.operation = std::make_shared<FilterOperation>(std::move(products), std::move(response));
  return d;
}

}  // namespace

Description describe_plan(core::Element in, core::Element out, const Transform& transform,
                          bool may_overwrite_input) {
  Description d = core::validate(in, out, transform, may_overwrite_input);
  if (transform.in_weights || transform.out_weights) {
    const double scale = std::exchange(d.work.transforms.scale, 1);
    Weighted::Products products = weights_of(d, scale);
    const core::Problem& p = d.work.transforms;
    const bool is_forward_row =
        p.rank() == 1 && !p.inverse && p.type != core::Type::r2r && !p.in_place;
    products.is_window = is_forward_row && products.in && products.in->make_window();
    d.work.operation = std::make_shared<Weighted>(std::move(products));
  }
  return d;
}

}  // namespace plan

detail::PlanHandle detail::filter_plan(Element in, const TransformRecord& transform,
                                       const Numbers& response, const OptionsRecord& options) {
  dispatch::Settings settings = dispatch::read_settings(options);
  return PlanHandle(std::make_shared<const PlanState>(
      plan::describe_filter(in, core::read_transform(transform), response), std::move(settings)));
}

const Extents& detail::response_shape(const PlanHandle& filter) {
  return plan::response_of(filter).shape();
}

void detail::set_response(const PlanHandle& filter, const Numbers& response) {
  plan::response_of(filter).replace(response);
}

}  // namespace crossfft
