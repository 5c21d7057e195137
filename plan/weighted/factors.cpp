#include "plan/weighted/factors.hpp"

#include <algorithm>
#include <crossfft/buffer.hpp>

#include "core/kernels/remap.hpp"
#include "core/problem/records.hpp"

namespace crossfft {

struct detail::WeightsState {
  std::vector<plan::HostNumbers> lists;  // in double
  bool per_axis;
};

std::shared_ptr<const detail::WeightsState> detail::weights(std::span<const Numbers> lists,
                                                            bool per_axis) {
  auto state = std::make_shared<WeightsState>(WeightsState{{}, per_axis});
  for (const Numbers& list : lists) state->lists.emplace_back(list, Scalar::f64);
  return state;
}

namespace plan {
namespace {

using core::Dims;
using core::Element;
using core::Index;
using core::Parts;
using core::refuse;
using core::Scalar;

template <class From, class To>
void convert_scalars(const std::byte* from, std::byte* to, Index count) {
  std::transform(reinterpret_cast<const From*>(from), reinterpret_cast<const From*>(from) + count,
                 reinterpret_cast<To*>(to), [](From x) { return static_cast<To>(x); });
}

/// The outer product of the vectors of those axes, as a table.
core::TablePtr outer_product(std::span<const FactorLayout::Axis> axes,
                             const std::function<const HostNumbers&(Index)>& vector_of,
                             Element element, double scale) {
  using Complex = std::complex<double>;
  std::vector<Complex> product{1};
  for (const FactorLayout::Axis& axis : axes) {
    const HostNumbers& vector = vector_of(axis.number);
    const auto* const parts = reinterpret_cast<const double*>(vector.data().re);
    core::require_host_memory(std::ssize(product) * axis.used * Index{sizeof(Complex)},
                              "the weights");
    std::vector<Complex> wider(product.size() * axis.used);
    for (Index j = 0; j < std::min(axis.given, axis.used); ++j) {
      Complex weight = 1;
      if (vector.count() > 0) {
        weight = vector.is_real() ? parts[j] : Complex(parts[2 * j], parts[2 * j + 1]);
      }
      for (Index i = 0; i < std::ssize(product); ++i) {
        wider[i * axis.used + j] = product[i] * weight;
      }
    }
    product = std::move(wider);
  }
  std::vector<double> scalars;
  for (const Complex& weight : product) {
    scalars.push_back(weight.real());
    if (element.parts != Parts::real) scalars.push_back(weight.imag());
  }
  return core::table_of(scalars, scale, 1, element.scalar);
}

}  // namespace

HostNumbers::HostNumbers(const detail::Numbers& given, Scalar precision) {
  const Index count = core::checked_count({Count(given.view.count)}, "the count of factors");
  const Index bytes = count * core::bytes_of(given.element);
  core::require_host_memory(3 * bytes, "the factors");
  memory_ = core::allocate_host(bytes);
  core::enumerator(detail::code(given.view.memory), Memory::device, "the factors' memory");
  detail::copy(given.view, {memory_.get(), given.view.count}, core::bytes_of(given.element),
               nullptr);
  if (precision != given.element.scalar) {
    const Index scalars = bytes / core::bytes_of(given.element.scalar);
    core::HostMemory converted = core::allocate_host(scalars * core::bytes_of(precision));
    (precision == Scalar::f32
         ? convert_scalars<double, float>
         : convert_scalars<float, double>)(memory_.get(), converted.get(), scalars);
    memory_ = std::move(converted);
  }
  numbers_ = {{memory_.get(), given.view.count}, {precision, given.element.parts}};
}

FactorLayout::FactorLayout(const core::Description& description, const Dims& given,
                           const Dims& used) {
  Dims ascending = description.transform.axes;
  std::ranges::sort(ascending);
  for (const Index axis : ascending) shape_.push_back(given[axis]);
  const Dims strides = core::packed({}, shape_).strides;
  for (const Index axis : computed_axes(description)) {
    axes_.push_back({axis, given[axis], used[axis],
                     strides[std::ranges::find(ascending, axis) - ascending.begin()]});
  }
}

std::shared_ptr<core::Table> FactorLayout::arrange(const detail::Numbers& values, Element element,
                                                   double scale, const char* name) const {
  if (Count(values.view.count) != core::product(shape_)) {
    refuse(name, " holds ", values.view.count, " values, but needs ", core::product(shape_),
           ", for an array of shape ", shape_);
  }
  const HostNumbers numbers(values, element.scalar);
  core::Layout from{numbers.numbers().element, {}, {}};
  Dims used;
  for (const Axis& axis : axes_) {
    from.extents.push_back(axis.given);
    from.strides.push_back(axis.stride);
    used.push_back(axis.used);
  }
  const core::Layout to = core::packed(element, used);
  core::require_host_memory(to.bytes(), name);
  auto table = std::make_shared<core::Table>(to.bytes());
  core::HostRemap(from, to, scale).run(numbers.data(), {table->data()}, 1);
  return table;
}

bool Factors::make_window() {
  if (!one.real_factors || row_factors) return false;
  if (one.real_values) return true;
  const core::Layout pairs = core::packed({one.precision}, {one.length, 2});
  auto twice = std::make_shared<core::Table>(pairs.bytes());
  core::HostRemap({pairs.element, pairs.extents, {1, 0}}, pairs)
      .run({const_cast<std::byte*>(factors->data())}, {twice->data()}, 1);
  factors = std::move(twice);
  one.length *= 2;
  one.real_values = true;
  return true;
}

Factors factors_of(const Weights& weights, const Dims& listed_axes, const FactorLayout& layout,
                   Element element, double scale, const char* name) {
  const auto& [lists, per_axis] = *weights.state();
  const bool are_real = std::ranges::all_of(
      lists, [](const HostNumbers& list) { return list.is_real() || list.count() == 0; });
  const bool side_is_real = element.parts == Parts::real;
  if (side_is_real && !are_real) refuse(name, " is complex, but that side of the plan is real");
  const Element factor{element.scalar, are_real ? Parts::real : Parts::interleaved};
  const std::span<const FactorLayout::Axis> axes = layout.axes();
  Factors factors{{element.scalar, 1, 1, nullptr, side_is_real, are_real}, nullptr, nullptr};
  core::Multiply& one = factors.one;
  for (const FactorLayout::Axis& axis : axes) one.length *= axis.used;
  if (!per_axis) {
    factors.factors = layout.arrange(lists.front().numbers(), factor, scale, name);
    return factors;
  }

  if (lists.size() != axes.size()) {
    refuse(name, " has ", lists.size(), lists.size() == 1 ? " vector" : " vectors",
           ", but needs one for each transformed axis, ", axes.size());
  }
  const auto vector_of = [&, &all = lists](Index axis) -> const HostNumbers& {
    return all[std::ranges::find(listed_axes, axis) - listed_axes.begin()];
  };
  for (const FactorLayout::Axis& axis : axes) {
    const Index count = vector_of(axis.number).count();
    if (count == 0 || count == axis.given) continue;
    refuse(name, " has ", count, " values for axis ", axis.number, ", but that side has ",
           axis.given, " there");
  }
  // As a row and a column, which stay in the cache where their product would not.
  one.rows = one.period = one.length / axes.back().used;
  one.length = axes.back().used;
  factors.factors = outer_product(axes.last(1), vector_of, factor, scale);
  if (axes.size() > 1) {
    factors.row_factors = outer_product(axes.first(axes.size() - 1), vector_of, factor, 1);
  }
  return factors;
}

}  // namespace plan
}  // namespace crossfft
