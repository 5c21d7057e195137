// Plans: held, or from the cache of the one-call functions.
#include <sys/mman.h>

#include "core/system/thread_pool.hpp"
#include "interop/python/arrays.hpp"
#include "plan/plan_cache.hpp"
#include "spectral/operations.hpp"

namespace crossfft::python {
namespace {

using detail::PlanHandle;
using detail::PlanState;
using spectral::Arrays;

/// A `cudaStream_t`, or none to wait for the result.
using Queue = std::optional<std::uintptr_t>;

dispatch::Settings settings_of(const Options& options) {
  return dispatch::read_settings(detail::record(options));
}

/// A large new array has no pages yet. Threads that copy a chunk into it would all wait for the
/// kernel to clear the same huge page, so each first asks for pages of its own.
void populate(const Array& out, int threads) {
  constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, which older systems lack and refuse
  constexpr std::uintptr_t part = 2 * core::MiB;
  const std::uintptr_t first = (out.address() + part - 1) / part;
  const std::uintptr_t end = (out.address() + out.bytes()) / part;
  core::parallel_for(static_cast<Index>(end - first), threads, [&](Index i) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel wants whole pages
    madvise(reinterpret_cast<void*>((first + i) * part), part, populate_write);
  });
}

void run_on_arrays(const PlanState& plan, const Array& x, const Array* y, const Array& out,
                   Queue queue) {
  const core::Description& d = plan.description();
  // NOLINTNEXTLINE(performance-no-int-to-ptr): array libraries give their streams as integers
  const Stream stream{reinterpret_cast<void*>(queue.value_or(0))};
  const detail::Operand in{x.view(d.in.element),
                           y != nullptr ? y->view(d.in.element) : detail::RawView{}};
  const detail::Operand result{out.view(d.out.element)};
  constexpr Index least_new_bytes = 32 * core::MiB;  // below that, malloc reuses its memory
  if (out.bytes() >= least_new_bytes && result.re.memory == Memory::host && !d.transform.in_place &&
      d.out.layout().is_packed()) {
    const int threads = plan.route_for(in, result).shown.threads;
    if (threads > 1) populate(out, threads);
  }
  plan.run(in, result, queue ? &stream : nullptr);
}

void run_plan(const PlanHandle& plan, nb::handle x, nb::handle out, Queue queue, nb::handle y) {
  const Array source(x);
  const Array target(out, Array::Access::write);
  std::optional<Array> second;
  if (!y.is_none()) second.emplace(y);
  const WithoutGil released;
  run_on_arrays(plan.state(), source, second ? &*second : nullptr, target, queue);
}

/// A transform whose key in the cache is made once, since that takes longer than a small one runs.
class CachedTransform {
 public:
  CachedTransform(Element in, Element out, Transform transform, const Options& options)
      : in_(in),
        out_(out),
        transform_(std::move(transform)),
        settings_(settings_of(options)),
        key_{.details =
                 plan::Fingerprint(std::string_view("transform"), settings_, in, out, transform_)
                     .take()} {}

  /// It is called as a plan is, whose last argument it has no use for.
  void run(nb::handle x, nb::handle out, Queue queue, nb::handle /*y*/) const {
    const Array source(x);
    const Array target(out, Array::Access::write);
    const WithoutGil released;
    const auto found = plan::cached_plan(
        key_, [&] { return settings_; },
        [&] { return core::validate(in_, out_, transform_, settings_.may_overwrite_input); });
    run_on_arrays(*found, source, nullptr, target, queue);
  }

 private:
  Element in_, out_;
  Transform transform_;
  dispatch::Settings settings_;
  plan::PlanCache::Key key_;
};

/// From the cache: the plan for `describe(arguments...)`.
template <class Describe, class... Arguments>
PlanHandle cached(std::string_view name, const Options& options, const Describe& describe,
                  const Arguments&... arguments) {
  const WithoutGil released;
  return PlanHandle(plan::one_call_plan(
      settings_of(options), [&] { return describe(arguments...); }, name, arguments...));
}

spectral::Segments segments_of(const SegmentSettings& settings) {
  return spectral::read_segments(settings.record());
}

void bind_cached(nb::module_& module) {
  using namespace spectral;
  nb::class_<CachedTransform>(module, "CachedTransform")
      .def(nb::init<Element, Element, Transform, const Options&>())
      .def("run", &CachedTransform::run, "x"_a, "out"_a, "stream"_a.none(), "y"_a.none());

  nb::class_<Arrays>(module, "Samples").def("__init__", [](Arrays* self, Dims shape, Dims strides) {
    new (self) Arrays{std::move(shape), std::move(strides), {}};
  });
  module.def("welch", [](Quantity quantity, Element in, const Arrays& arrays,
                         const SegmentSettings& settings, const Options& options) {
    return cached("Welch", options, describe_welch, quantity, in, core::precision_of(in), arrays,
                  segments_of(settings));
  });
  module.def("stft", [](Element in, Element out, const Arrays& arrays,
                        const SegmentSettings& settings, const Options& options) {
    return cached("Stft", options, describe_stft, in, out, arrays, segments_of(settings));
  });
  module.def("inverse_stft", [](Element out, const Arrays& arrays, const SegmentSettings& settings,
                                Index segments, Index first, const Options& options) {
    return cached("InverseStft", options, describe_inverse_stft, out, arrays, segments_of(settings),
                  std::optional(Joined{segments, first}));
  });
  module.def("hilbert", [](Element in, Element out, const Arrays& arrays, const Options& options) {
    return cached("Hilbert", options, describe_analytic, in, out, arrays, EnvelopeSettings{});
  });
  module.def("resample",
             [](Element in, const Arrays& arrays, Index length, const Options& options) {
               return cached("Resampler", options, describe_resampler, in, arrays, length);
             });
  module.def("convolve", [](Element in, Element out, const Arrays& arrays, nb::handle taps,
                            const ConvolverSettings& settings, const Options& options) {
    return cached("Convolver", options, describe_convolver, in, arrays,
                  read_taps(out, Array(taps).kernel(out, settings), arrays.shape));
  });
}

void bind_held(nb::module_& module) {
  module.def("transform_plan",
             [](Element in, Element out, const Transform& transform, const Options& options) {
               const WithoutGil released;
               return PlanHandle(in, out, detail::record(transform), detail::record(options));
             });
  module.def("filter_plan", [](Element in, const Transform& transform, nb::handle response,
                               Element factor, const Options& options) {
    const Array factors(response);
    const WithoutGil released;
    return detail::filter_plan(in, detail::record(transform), factors.numbers(factor),
                               detail::record(options));
  });
  module.def("convolver_plan", [](Element in, Element out, const Dims& shape, nb::handle taps,
                                  const ConvolverSettings& settings, const Options& options) {
    const Array values(taps);
    const WithoutGil released;
    return detail::convolver_plan(in, out, detail::record(Samples{shape}),
                                  values.kernel(out, settings), detail::record(options));
  });
}

}  // namespace

void bind_plans(nb::module_& module) {
  nb::class_<PlanHandle>(module, "Plan")
      .def("run", run_plan, "x"_a, "out"_a, "stream"_a.none(), "y"_a.none())
      .def_prop_ro("input_shape", [](const PlanHandle& self) -> Dims { return self.input_shape(); })
      .def_prop_ro("output_shape",
                   [](const PlanHandle& self) -> Dims { return self.output_shape(); })
      .def_prop_ro("decision", [](const PlanHandle& self) { return fields_of(self.decision()); })
      .def("loses_samples",
           [](const PlanHandle& self) { return !detail::lost_samples(self)->empty(); });
  bind_cached(module);
  bind_held(module);
}

}  // namespace crossfft::python
