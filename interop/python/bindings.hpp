// What the parts of the module crossfft._core share. The package's Python code checks and converts
// what users give; this side only has to keep a mistake there from touching the wrong memory.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <crossfft/spectral.hpp>

#include "core/problem/layout.hpp"
#include "interop/python/gil.h"

namespace crossfft::python {

namespace nb = nanobind;
using namespace nb::literals;

using core::Dims;
using core::Element;
using core::Index;

/// Lets other Python threads run, for its lifetime.
class WithoutGil {
 public:
  WithoutGil() : thread_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { crossfft_take_gil(thread_); }

 private:
  PyThreadState* thread_;
};

/// The settings of Welch's method and of the STFT.
struct SegmentSettings : StftSettings {
  Average average = Average::mean;

  detail::SegmentsRecord record() const {
    detail::SegmentsRecord made = detail::record(static_cast<const StftSettings&>(*this));
    made.average = detail::code(average);
    return made;
  }
};

nb::dict fields_of(const Decision& decision);

void bind_arrays(nb::module_& module);
void bind_settings(nb::module_& module);
void bind_plans(nb::module_& module);
void bind_streams(nb::module_& module);

}  // namespace crossfft::python
