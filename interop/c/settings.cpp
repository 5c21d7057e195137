#include "interop/c/settings.hpp"

#include "core/problem/validate.hpp"

namespace crossfft::interop::c {
namespace {

static_assert(CROSSFFT_WINDOW_FLAT_TOP == detail::code(Window::flat_top) &&
              CROSSFFT_DETREND_LINEAR == detail::code(Detrend::linear) + 1 &&
              CROSSFFT_SCALING_NONE == detail::code(Scaling::none) + 1 &&
              CROSSFFT_AVERAGE_MAX == detail::code(Average::max) &&
              CROSSFFT_RESPONSE_H2 == detail::code(detail::Relation::h2) &&
              CROSSFFT_EDGES_REFLECT == detail::code(Edges::reflect) &&
              CROSSFFT_OUTPUT_DECIBEL == detail::code(Output::decibel) &&
              CROSSFFT_MODE_VALID == detail::code(Mode::valid));

/// For constants that count from 1, where 0 leaves the default.
template <class Enum>
void choose(Enum& setting, std::int64_t given, Enum last, const char* field) {
  if (core::enumerator(given, detail::code(last) + 1, field) > 0) {
    setting = static_cast<Enum>(given - 1);
  }
}

/// The fields that Welch's method and the STFT share.
template <class Settings, class Given>
Settings segments_from(const Given& given) {
  Settings s;
  if (given.sample_rate != 0) s.sample_rate = given.sample_rate;
  if (given.segment != 0) s.segment = given.segment;
  if (given.overlap != 0) s.overlap = given.overlap == CROSSFFT_NO_OVERLAP ? 0 : given.overlap;
  s.window = window_from(given.window);
  choose(s.detrend, given.detrend, Detrend::linear, "detrend");
  choose(s.scaling, given.scaling, Scaling::none, "scaling");
  s.fft_length = given.fft_length;
  return s;
}

}  // namespace

detail::SamplesRecord arrays_from(const crossfft_samples* given) {
  const auto s =
      current(required(given, "samples"),
              offsetof(crossfft_samples, out_strides) + sizeof(crossfft_list), "samples");
  return {sizeof(detail::SamplesRecord), list_from(s.shape, "shape"),
          list_from(s.in_strides, "in_strides"), list_from(s.out_strides, "out_strides")};
}

Window window_from(const crossfft_window& given) {
  const auto name = core::enumerator(given.name, CROSSFFT_WINDOW_CUSTOM, "window.name");
  if (given.beta != 0 && name != CROSSFFT_WINDOW_KAISER) {
    refuse("window.beta is for CROSSFFT_WINDOW_KAISER, but window.name is another");
  }
  if (name == CROSSFFT_WINDOW_CUSTOM) {
    const double* const values = &required(given.values, "window.values");
    return Window::custom(
        {values, values + core::checked_count({Count(given.count)}, "window.count")});
  }
  if (given.values != nullptr || given.count != 0) {
    refuse("window.values is for CROSSFFT_WINDOW_CUSTOM, but window.name is another");
  }
  return name == CROSSFFT_WINDOW_KAISER ? Window::kaiser(given.beta)
                                        : static_cast<Window::Name>(name);
}

WelchSettings settings_from(const crossfft_welch_settings* given) {
  if (given == nullptr) return {};
  const auto w = current(*given, offsetof(crossfft_welch_settings, average) + sizeof(std::int64_t),
                         "welch_settings");
  auto s = segments_from<WelchSettings>(w);
  s.average = core::enumerator(w.average, Average::max, "average");
  return s;
}

StftSettings settings_from(const crossfft_stft_settings* given) {
  if (given == nullptr) return {};
  const auto t =
      current(*given, offsetof(crossfft_stft_settings, has_decibel_floor) + sizeof(std::int64_t),
              "stft_settings");
  auto s = segments_from<StftSettings>(t);
  s.edges = core::enumerator(t.edges, Edges::reflect, "edges");
  s.output = core::enumerator(t.output, Output::decibel, "output");
  s.hop = t.hop;
  s.whole_segments = t.whole_segments != 0;
  if (t.decibel_floor != 0 || t.has_decibel_floor != 0) s.decibel_floor = t.decibel_floor;
  return s;
}

EnvelopeSettings settings_from(const crossfft_envelope_settings* given) {
  if (given == nullptr) return {};
  const auto e = current(*given, offsetof(crossfft_envelope_settings, high) + sizeof(double),
                         "envelope_settings");
  EnvelopeSettings s;
  if (e.sample_rate != 0) s.sample_rate = e.sample_rate;
  if (e.low != 0 || e.high != 0) s.band = Band{e.low, e.high};
  return s;
}

detail::KernelRecord kernel_from(const crossfft_view& taps,
                                 const crossfft_convolver_settings* given) {
  crossfft_convolver_settings s{};
  if (given != nullptr) {
    s = current(*given, offsetof(crossfft_convolver_settings, per_channel) + sizeof(std::int64_t),
                "convolver_settings");
  }
  const detail::RawView kernel = array_from(taps);
  if (kernel.count > 0) required(static_cast<const char*>(kernel.data), "the kernel");
  return {sizeof(detail::KernelRecord),
          kernel.data,
          kernel.count,
          detail::code(kernel.memory),
          s.mode,
          s.correlate,
          list_from(s.kernel_shape, "kernel_shape"),
          s.per_channel};
}

detail::Relation relation_from(crossfft_relation relation) {
  return core::enumerator(relation, detail::Relation::h2, "relation");
}

Element result_from(crossfft_type out, Element in) {
  const Element result = samples_from(out);
  if (result.scalar != core::precision_of(in)) {
    refuse("the output's type must be ", in.scalar == Scalar::f64 ? "F64" : "F32",
           ", to match the samples'");
  }
  return result;
}

Element restored_samples_from(crossfft_type out) {
  const Element samples = samples_from(out);
  if (samples.scalar == Scalar::i16) {
    refuse("the output's type is int16, which only an input can be");
  }
  return samples;
}

Element convolved_from(crossfft_type out, Element in) {
  const Element result = result_from(out, in);
  if (in.parts != Parts::real && result.parts == Parts::real) {
    refuse("the samples are complex, so the kernel and the output must be too");
  }
  return result;
}

}  // namespace crossfft::interop::c
