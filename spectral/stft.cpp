// The short-time Fourier transform. Its scaling rides on the window.
#include "core/system/failure.hpp"
#include "spectral/operations.hpp"

namespace crossfft::spectral {
namespace {

core::Levels::Form level_form_of(Output output) {
  using Form = core::Levels::Form;
  return output == Output::magnitude ? Form::magnitude
                                     : (output == Output::decibel ? Form::decibel : Form::power);
}

class Stft final : public SegmentingOperation {
 public:
  Stft(const Segments& segments, const Framing& framing, core::TablePtr window)
      : SegmentingOperation(segments, framing, std::move(window)) {}

  const char* name() const override { return "an STFT"; }

 private:
  StepPtr step(const Tile& tile, core::StepFactory& factory,
               const std::byte* window) const override {
    const Layout& out = tile.out;
    if (out.element.parts != Parts::real) return spectra(tile, {}, factory, window);
    const core::Levels levels{
        out.element.scalar, level_form_of(segments().output),     tile.channels() * tile.units,
        out.extents[2],     segments().mirrored(tile.in.element), segments().decibel_floor};
    return spectra(tile, levels, factory, window);
  }
};

}  // namespace

void check_output(const Segments& segments, Element out) {
  const bool is_complex = out.parts != Parts::real;
  if (segments.output == Output::natural || is_complex == (segments.output == Output::complex)) {
    return;
  }
  core::refuse(
      is_complex
          ? "output is real, but the results are complex; use Stft<In, float> or Stft<In, double>"
          : "output is complex, but the results are real; use Stft<In>");
}

core::Description describe_stft(Element in, Element out, const Arrays& arrays,
                                const Segments& segments) {
  check_output(segments, out);
  const Index channels = channels_of(arrays.shape, 1);
  const Index count = segments.count_some(arrays.shape.back());
  const Problem transforms = segment_transforms(segments, in, false, channels, count);
  core::Side source = core::input_side(in, arrays.shape, arrays.in_strides);
  core::Side result = core::output_side(
      out, with_extents(arrays.shape, 1, {count, segments.bins(in)}), arrays.out_strides);

  const std::vector<double> window = segments.window();
  const Framing framing{.units = count,
                        .start = -segments.margin(),
                        .in_step = segments.hop(),
                        .reach = segments.length,
                        .reflected = segments.reflected()};
  return describe(
      std::move(source), std::move(result), arrays.shape.size() - 1, transforms,
      std::make_shared<Stft>(segments, framing,
                             segments.window_table(window, 1 / segments.gain(window), in)));
}

}  // namespace crossfft::spectral
