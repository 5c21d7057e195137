// The library's descriptions of work, as Python types.
#include "interop/python/arrays.hpp"
#include "spectral/operations.hpp"

namespace crossfft::python {
namespace {

using core::Parts;
using core::Scalar;

/// `names` are those of the values from 0 up.
template <class Enum>
void bind_enum(nb::module_& module, const char* name, std::initializer_list<const char*> names) {
  nb::enum_<Enum> bound(module, name);
  int code = 0;
  for (const char* value : names) bound.value(value, static_cast<Enum>(code++));
}

void bind_enums(nb::module_& module) {
  bind_enum<Norm>(module, "Norm", {"backward", "ortho", "forward", "none"});
  bind_enum<Kind>(module, "Kind",
                  {"none", "dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4"});
  bind_enum<Direction>(module, "Direction", {"natural", "forward", "inverse"});
  bind_enum<Window::Name>(module, "WindowName",
                          {"hann", "boxcar", "hamming", "blackman", "flattop"});
  bind_enum<Detrend>(module, "Detrend", {"constant", "none", "linear"});
  bind_enum<Scaling>(module, "Scaling", {"density", "spectrum"});
  bind_enum<Average>(module, "Average", {"mean", "median", "max"});
  bind_enum<Edges>(module, "Edges", {"zeros", "none", "reflect"});
  bind_enum<Output>(module, "Output", {"natural", "complex", "magnitude", "power"});
  bind_enum<Mode>(module, "Mode", {"full", "same", "valid"});
  bind_enum<spectral::Quantity>(module, "Quantity", {"power", "csd", "coherence"});
  bind_enum<detail::Relation>(module, "Relation", {"csd", "coherence", "h1", "h2"});
}

Element element_named(const std::string& dtype) {
  if (dtype == "float32") return {Scalar::f32, Parts::real};
  if (dtype == "float64") return {Scalar::f64, Parts::real};
  if (dtype == "complex64") return {Scalar::f32, Parts::interleaved};
  if (dtype == "complex128") return {Scalar::f64, Parts::interleaved};
  if (dtype == "int16") return {Scalar::i16, Parts::real};
  throw nb::type_error(
      ("dtype is " + dtype + ", but must be float32, float64, complex64, complex128 or int16")
          .c_str());
}

}  // namespace

void bind_settings(nb::module_& module) {
  bind_enums(module);

  nb::class_<Element>(module, "Element")
      .def("__init__", [](Element* self, const std::string& dtype) {
        new (self) Element(element_named(dtype));
      });
  nb::implicitly_convertible<nb::str, Element>();

  nb::class_<Policy>(module, "Policy")
      .def_static("automatic", &Policy::automatic)
      .def_static("cpu", &Policy::cpu)
      .def_static("gpu", [] { return Policy::gpu(); })
      .def_static("by_size", [] { return Policy::by_size(); })
      .def_static("measure", &Policy::measure)
      .def("for_worker", [](const Policy& self, Index worker) { return self.for_worker(worker); });

  nb::class_<Options>(module, "Options")
      .def(
          "__init__",
          [](Options* self, Policy policy, bool on_device, Index threads, bool may_overwrite_input,
             Index expected_runs, Index device_memory_limit) {
            new (self) Options{std::move(policy),  on_device ? Memory::device : Memory::host,
                               Effort::quick,      threads,
                               expected_runs,      may_overwrite_input,
                               device_memory_limit};
          },
          "policy"_a, "on_device"_a, "threads"_a, "may_overwrite_input"_a, "expected_runs"_a,
          "device_memory_limit"_a);

  nb::class_<Weights>(module, "Weights")
      .def(nb::init<>())
      .def("__init__", [](Weights* self, nb::handle values, Element element) {
        new (self) Weights(detail::weights(std::array{Array(values).numbers(element)}, false));
      });

  nb::class_<Transform>(module, "Transform")
      .def(
          "__init__",
          [](Transform* self, const Dims& shape, const Dims& axes, Direction direction, Norm norm,
             Kind kind, const Dims& in_strides, const Dims& out_strides, bool in_place,
             const Dims& in_shape, const Weights& in_weights, const Weights& out_weights) {
            new (self) Transform{shape,    axes, direction, norm,       in_strides, out_strides,
                                 in_place, kind, in_shape,  in_weights, out_weights};
          },
          "shape"_a, "axes"_a, "direction"_a = Direction::natural, "norm"_a = Norm::backward,
          "kind"_a = Kind::none, "in_strides"_a = Dims(), "out_strides"_a = Dims(),
          "in_place"_a = false, "in_shape"_a = Dims(), "in_weights"_a = Weights(),
          "out_weights"_a = Weights());

  nb::class_<ConvolverSettings>(module, "Convolution")
      .def("__init__", [](ConvolverSettings* self, Mode mode, bool correlate,
                          const Dims& kernel_shape, bool per_channel) {
        new (self) ConvolverSettings{mode, correlate, kernel_shape, per_channel};
      });

  nb::class_<Window>(module, "Window")
      .def(nb::init<Window::Name>())
      .def("values", [](const Window& self, Index length) { return self.values(length); })
      .def_static("kaiser", &Window::kaiser)
      .def_static("custom", [](nb::handle doubles) {
        const Array array(doubles);
        const detail::RawView values = array.view(detail::element_of<double>);
        const auto* const first = static_cast<const double*>(values.data);
        return Window::custom({first, first + values.count});
      });

  nb::class_<SegmentSettings>(module, "Segments")
      .def(
          "__init__",
          [](SegmentSettings* self, double sample_rate, Index length, Index hop, Index points,
             const Window& window, Detrend detrend, Scaling scaling, Average average, Edges edges,
             Output output, bool are_whole) {
            new (self) SegmentSettings{{sample_rate,
                                        length,
                                        {},
                                        window,
                                        detrend,
                                        scaling,
                                        points,
                                        edges,
                                        output,
                                        hop,
                                        are_whole},
                                       average};
          },
          "sample_rate"_a, "length"_a, "hop"_a, "points"_a, "window"_a, "detrend"_a, "scaling"_a,
          "average"_a, "edges"_a, "output"_a, "are_whole"_a);
}

}  // namespace crossfft::python
