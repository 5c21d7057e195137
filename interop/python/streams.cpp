// Signals that come in blocks. The Python classes let one thread at a time use each.
#include <nanobind/stl/complex.h>

#include "interop/python/arrays.hpp"
#include "spectral/streaming/stream_state.hpp"

namespace crossfft::python {
namespace {

struct BlockStream {
  detail::StreamHandle handle;
  Element in, out;
};

void bind_makers(nb::class_<BlockStream>& stream) {
  using detail::record;
  const nb::call_guard<WithoutGil> released;
  stream
      .def_static(
          "welch",
          [](Element in, Index channels, const SegmentSettings& cut, const Options& options) {
            return BlockStream{detail::welch_stream(in, channels, cut.record(), record(options)),
                               in, in};
          },
          released)
      .def_static(
          "cross",
          [](Element in, const SegmentSettings& cut, const Options& options) {
            return BlockStream{detail::cross_stream(in, cut.record(), record(options)), in, in};
          },
          released)
      .def_static(
          "stft",
          [](Element in, Element out, Index channels, const SegmentSettings& cut,
             const Options& options) {
            return BlockStream{
                detail::stft_stream(in, out, channels, cut.record(), record(options)), in, out};
          },
          released)
      .def_static(
          "inverse_stft",
          [](Element out, Index channels, const SegmentSettings& cut, const Options& options) {
            return BlockStream{
                detail::inverse_stft_stream(out, channels, cut.record(), record(options)),
                {out.scalar, core::Parts::interleaved},
                out};
          },
          released)
      .def_static("convolver", [](Element in, Element out, Index channels, nb::handle taps,
                                  const ConvolverSettings& settings, const Options& options) {
        const Array values(taps);
        const WithoutGil unlocked;
        return BlockStream{detail::convolver_stream(in, out, channels, values.kernel(out, settings),
                                                    record(options)),
                           in, out};
      });
}

}  // namespace

void bind_streams(nb::module_& module) {
  const nb::call_guard<WithoutGil> released;
  nb::class_<BlockStream> stream(module, "Stream");
  bind_makers(stream);
  stream
      .def("results_for",
           [](const BlockStream& self, nb::handle block, bool ends) {
             return self.handle.state().results_for(Array(block).view(self.in), ends);
           })
      .def("feed",
           [](const BlockStream& self, nb::handle block, bool ends, nb::handle out) {
             const Array samples(block);
             const Array results(out, Array::Access::write);
             const WithoutGil unlocked;
             self.handle.state().feed_into(samples.view(self.in), ends, results.view(self.out),
                                           core::bytes_of(self.out));
           })
      .def(
          "prepare",
          [](const BlockStream& self, Index largest_block) {
            detail::prepare_convolver(self.handle, largest_block);
          },
          released)
      .def(
          "spectrum",
          [](const BlockStream& self) {
            const auto found = detail::spectrum_of(self.handle);
            return std::pair(found->frequencies, found->power);
          },
          released)
      .def(
          "relation",
          [](const BlockStream& self, detail::Relation relation) {
            const auto found = detail::relation_so_far(relation, self.handle);
            return std::pair(found->frequencies, found->values);
          },
          released)
      .def_prop_ro("decision",
                   [](const BlockStream& self) { return fields_of(self.handle.decision()); });
}

}  // namespace crossfft::python
