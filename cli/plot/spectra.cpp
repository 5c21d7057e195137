// Curves against frequency: a spectrum, and a Bode plot.
#include <numbers>

#include "cli/plot/canvas.hpp"
#include "cli/plot/frequencies.hpp"
#include "cli/plot/plots.hpp"

namespace cli {
namespace {

// The numbers of the peaks stand above the frame, and their list to its right.
constexpr double frame_top = Canvas::top + 22;
constexpr double frame_right = Canvas::width - 184;

/// Each sliver of the page goes from its lowest bin to its highest, so no narrow line is lost. The
/// line breaks at a NaN, and where it would jump by more than `most_jump`.
template <class Level>
void draw_line(const Canvas& canvas, const Curve& curve, const Scale& x, const Scale& y,
               Level level, double most_jump = INFINITY) {
  constexpr double sliver = 0.25;
  const auto place = [&](std::size_t bin) { return x(curve.frequencies[bin]); };
  double last = NAN;
  for (std::size_t next = curve.first_plotted(); next < curve.frequencies.size();) {
    std::size_t lowest = next;
    std::size_t highest = next;
    for (const double end = place(next) + sliver;
         next < curve.frequencies.size() && place(next) < end; ++next) {
      if (level(next) < level(lowest)) lowest = next;
      if (level(next) > level(highest)) highest = next;
    }
    for (const std::size_t bin : {std::min(lowest, highest), std::max(lowest, highest)}) {
      const bool joins = std::abs(level(bin) - last) <= most_jump;
      last = level(bin);
      if (std::isnan(last)) continue;
      (joins ? cairo_line_to : cairo_move_to)(canvas.pen(), place(bin),
                                              y(std::clamp(last, y.low, y.high)));
    }
  }
  canvas.use(blue);
  cairo_set_line_join(canvas.pen(), CAIRO_LINE_JOIN_ROUND);
  cairo_stroke(canvas.pen());
}

void draw_dot(const Canvas& canvas, double x, double y) {
  canvas.use(red);
  cairo_arc(canvas.pen(), x, y, 2.5, 0, 2 * std::numbers::pi);
  cairo_fill(canvas.pen());
}

/// A line leads from each number to its peak.
void mark_peaks(const Canvas& canvas, const Curve& curve, const Scale& x, const Scale& y) {
  constexpr Colour pale{0.93, 0.7, 0.52};
  const FrequencyUnit unit(curve);
  const std::vector<double> places = label_places(curve, x, 17);
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    const double across = x(curve.frequencies[curve.marks[rank].bin]);
    canvas.write(std::to_string(rank + 1), places[rank], Canvas::top - 2, 0.5);
    canvas.rule(pale, places[rank], Canvas::top + 6, across, y.to);
    canvas.rule(pale, across, y.to, across,
                y(std::max(curve.quantity.level(curve.values[curve.marks[rank].bin]), y.low)));
  }
  const auto list = [&](std::size_t row, const std::string& number, const std::string& frequency,
                        const std::string& value) {
    const double line = y.to + 6 + 17 * static_cast<double>(row);
    canvas.write(number, x.to + 30, line, 1);
    canvas.write(frequency, Canvas::width - 78, line, 1);
    canvas.write(value, Canvas::width - 10, line, 1);
  };
  const bool is_linear = curve.quantity.decibels_per_decade == 0;
  if (!places.empty()) list(0, "", unit.name, is_linear ? curve.quantity.name : "dB");
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    const auto& [bin, frequency, value] = curve.marks[rank];
    draw_dot(canvas, x(curve.frequencies[bin]),
             y(std::max(curve.quantity.level(curve.values[bin]), y.low)));
    list(rank + 1, std::to_string(rank + 1), unit.text(frequency),
         is_linear ? number_text(value, 3) : tenths_text(curve.quantity.level(value)));
  }
}

void draw_curve(const Canvas& canvas, const Curve& curve, const Scale& x, double bottom,
                bool is_lowest_frame) {
  constexpr double widest_range = 140;  // decibels
  const auto [lowest, highest] = curve.range(widest_range);
  const bool is_linear = curve.quantity.decibels_per_decade == 0;
  const double margin = std::max((highest - lowest) / 16, is_linear ? 0.0 : 1.0);
  const Scale y{is_linear ? 0 : lowest - margin, highest + margin, bottom, frame_top};
  const FrequencyUnit unit(curve);
  canvas.draw_axes(unit.of(x), is_lowest_frame ? unit.label() : "", y, curve.quantity.label(),
                   true);
  draw_line(canvas, curve, x, y,
            [&](std::size_t bin) { return curve.quantity.level(curve.values[bin]); });
  mark_peaks(canvas, curve, x, y);
  canvas.write_footnote(curve.settings);
}

}  // namespace

std::string plot_spectrum(const Curve& curve, bool as_svg) {
  Canvas canvas(curve.quantity.title, curve.source, as_svg);
  draw_curve(canvas, curve, curve.frequency_scale(Canvas::left, frame_right), Canvas::bottom, true);
  return canvas.finish();
}

std::string plot_response(const Curve& gain, std::span<const double> phase,
                          std::span<const double> coherence, bool as_svg) {
  constexpr int height = 660;
  Canvas canvas(gain.quantity.title, gain.source, as_svg, height);
  const Scale x = gain.frequency_scale(Canvas::left, frame_right);
  const FrequencyUnit unit(gain);
  draw_curve(canvas, gain, x, 326, false);
  const auto draw_below = [&](std::span<const double> values, const Scale& y, double step,
                              const std::string& x_label, const std::string& y_label) {
    canvas.draw_axes(unit.of(x), x_label, y, y_label, true, step);
    draw_line(
        canvas, gain, x, y, [&](std::size_t bin) { return values[bin]; }, 180);
    for (const Curve::Mark& mark :
         std::span(gain.marks).first(std::min(gain.marks.size(), most_marks))) {
      draw_dot(canvas, x(mark.frequency), y(values[mark.bin]));
    }
  };
  draw_below(phase, {-190, 190, 486, 344}, 90, "", "phase (degrees)");
  draw_below(coherence, {0, 1.05, height - (Canvas::height - Canvas::bottom), 504}, 0.5,
             unit.label(), "coherence");
  return canvas.finish();
}

}  // namespace cli
