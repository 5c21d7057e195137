#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "cli/plot/canvas.hpp"
#include "cli/plot/plots.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr std::size_t most_marked_peaks = 10;

double decibels(double power) { return 10 * std::log10(std::max(power, 1e-300)); }

/// Hertz with the prefix that keeps the labels short.
struct FrequencyUnit {
  explicit FrequencyUnit(const Curve& curve) : name(curve.unit) {
    const double highest = std::max(-curve.frequencies.front(), curve.frequencies.back());
    for (const char* const prefixed : {"kHz", "MHz", "GHz"}) {
      if (curve.unit != "Hz" || highest < 5000 * size) break;
      size *= 1000;
      name = prefixed;
    }
  }

  std::string label() const { return "frequency (" + name + ')'; }

  double size = 1;
  std::string name;
};

std::string density_label(const Curve& curve) {
  return curve.unit == "Hz" ? "density (dB re 1 / Hz)" : "density (dB)";
}

/// Each sliver of the page goes from its weakest bin to its strongest, so no narrow line is lost.
void draw_curve(const Canvas& canvas, const Curve& curve, const Scale& x, const Scale& y) {
  const std::size_t bins = curve.power.size();
  const std::size_t sliver = bins / (Canvas::width * std::size_t{4}) + 1;
  for (std::size_t first = 0; first < bins; first += sliver) {
    const auto [weakest, strongest] = std::minmax_element(
        curve.power.data() + first, curve.power.data() + std::min(first + sliver, bins));
    for (const double* bin : {std::min(weakest, strongest), std::max(weakest, strongest)}) {
      cairo_line_to(canvas.pen(), x(curve.frequencies[bin - curve.power.data()]),
                    y(std::max(decibels(*bin), y.low)));
    }
  }
  canvas.use(blue);
  cairo_set_line_join(canvas.pen(), CAIRO_LINE_JOIN_ROUND);
  cairo_stroke(canvas.pen());
}

/// Numbers beside the peaks and their frequencies in a list, since neighbours' labels would
/// collide.
void mark_peaks(const Canvas& canvas, const Curve& curve, const FrequencyUnit& unit, const Scale& x,
                const Scale& y) {
  std::vector<std::pair<double, double>> taken;
  for (std::size_t rank = 0; rank < std::min(curve.peaks.size(), most_marked_peaks); ++rank) {
    const std::size_t bin = curve.peaks[rank];
    const double across = x(curve.frequencies[bin]);
    const double up = y(std::max(decibels(curve.power[bin]), y.low));
    canvas.use(red);
    cairo_arc(canvas.pen(), across, up, 2.5, 0, 2 * std::numbers::pi);
    cairo_fill(canvas.pen());
    std::pair place{across + 8, up - 7};
    const auto collides = [&](const auto& other) {
      return std::abs(other.first - place.first) < 10 && std::abs(other.second - place.second) < 12;
    };
    while (std::any_of(taken.begin(), taken.end(), collides)) place.first += 10;
    taken.push_back(place);
    canvas.write(std::to_string(rank + 1), place.first, place.second, 0.5);

    const double line = Canvas::top + 26 + 17 * static_cast<double>(rank);
    if (rank == 0) {
      canvas.write("peaks (" + unit.name + ')', Canvas::width - 12, Canvas::top + 6, 1);
    }
    canvas.write(std::to_string(rank + 1), x.to + 30, line, 1);
    canvas.write(number_text(curve.frequencies[bin] / unit.size), Canvas::width - 12, line, 1);
  }
}

double fifth_percentile(std::vector<double> levels) {
  double* const place = levels.data() + levels.size() / 20;
  std::nth_element(levels.data(), place, levels.data() + levels.size());
  return *place;
}

/// From dark to light, so that it reads without colour too.
std::uint32_t pixel_of(double level) {
  constexpr std::array<Colour, 5> stops{{{0.03, 0.02, 0.15},
                                         {0.24, 0.2, 0.52},
                                         {0.12, 0.55, 0.56},
                                         {0.5, 0.8, 0.33},
                                         {1, 0.97, 0.62}}};
  const double place = std::clamp(level, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  std::uint32_t pixel = 0;
  for (const auto part : {&Colour::red, &Colour::green, &Colour::blue}) {
    pixel = pixel << 8 |
            static_cast<std::uint32_t>(255 * std::lerp(stops[below].*part, stops[below + 1].*part,
                                                       place - static_cast<double>(below)));
  }
  return pixel;
}

/// Fills the frame with `level(column, row)`, from 0 to 1, with row 0 at the bottom. The image is
/// `stretch` times as wide as the frame, and cut off there.
template <class Level>
void draw_image(const Canvas& canvas, std::size_t columns, std::size_t rows, double left,
                double right, double stretch, Level level) {
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> image(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(columns),
                                 static_cast<int>(rows)),
      cairo_surface_destroy);
  if (cairo_surface_status(image.get()) != CAIRO_STATUS_SUCCESS) throw std::bad_alloc();
  for (std::size_t row = 0; row < rows; ++row) {
    auto* const pixels =
        reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(image.get()) +
                                         row * cairo_image_surface_get_stride(image.get()));
    for (std::size_t column = 0; column < columns; ++column) {
      pixels[column] = pixel_of(level(column, rows - 1 - row));
    }
  }
  cairo_surface_mark_dirty(image.get());
  cairo_t* const pen = canvas.pen();
  cairo_save(pen);
  cairo_rectangle(pen, left, Canvas::top, right - left, Canvas::bottom - Canvas::top);
  cairo_clip(pen);
  cairo_translate(pen, left, Canvas::top);
  cairo_scale(pen, stretch * (right - left) / static_cast<double>(columns),
              (Canvas::bottom - Canvas::top) / static_cast<double>(rows));
  cairo_set_source_surface(pen, image.get(), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(pen), CAIRO_FILTER_NEAREST);
  cairo_paint(pen);
  cairo_restore(pen);
}

}  // namespace

std::string plot_spectrum(const Curve& curve, bool as_svg) {
  constexpr double widest_range = 140;  // decibels
  constexpr double right = Canvas::width - 128;
  // With the mean removed, 0 Hz may lie far below all else.
  double highest = decibels(*std::max_element(curve.power.begin(), curve.power.end()));
  double lowest = highest;
  for (std::size_t bin = 0; bin < curve.power.size(); ++bin) {
    if (curve.frequencies[bin] != 0) {
      lowest = std::max(std::min(lowest, decibels(curve.power[bin])), highest - widest_range);
    }
  }
  const double margin = std::max((highest - lowest) / 16, 1.0);
  const Scale y{lowest - margin, highest + margin, Canvas::bottom, Canvas::top};
  const Scale x{curve.frequencies.front(), curve.frequencies.back(), Canvas::left, right};
  const FrequencyUnit unit(curve);

  Canvas canvas("Power spectral density", curve.title, as_svg);
  canvas.draw_axes({x.low / unit.size, x.high / unit.size, x.from, x.to}, unit.label(), y,
                   density_label(curve), true);
  draw_curve(canvas, curve, x, y);
  mark_peaks(canvas, curve, unit, x, y);
  return canvas.finish();
}

std::string plot_spectrogram(const Picture& picture, const Curve& mean, double first_time,
                             double time_step, bool as_svg) {
  constexpr double widest_range = 100;  // decibels
  constexpr double right = Canvas::width - 168;
  constexpr double bar = Canvas::width - 84;
  std::vector<double> levels(picture.columns() * picture.rows());
  for (std::size_t cell = 0; cell < levels.size(); ++cell) {
    levels[cell] = decibels(picture.power(cell / picture.rows(), cell % picture.rows()));
  }
  const double highest = *std::max_element(levels.begin(), levels.end());
  const Scale colours{std::clamp(fifth_percentile(levels), highest - widest_range, highest - 10),
                      highest, 0, 1};

  const FrequencyUnit unit(mean);
  const double half_bin = (mean.frequencies[1] - mean.frequencies[0]) / 2;
  const auto segments = static_cast<double>(picture.segments());
  const Scale x{first_time - time_step / 2, first_time + (segments - 0.5) * time_step, Canvas::left,
                right};
  const Scale y{(mean.frequencies.front() - half_bin) / unit.size,
                (mean.frequencies.back() + half_bin) / unit.size, Canvas::bottom, Canvas::top};

  Canvas canvas("Spectrogram", mean.title, as_svg);
  const double stretch =
      static_cast<double>(picture.columns() * picture.segments_per_column()) / segments;
  draw_image(canvas, picture.columns(), picture.rows(), x.from, x.to, stretch,
             [&](std::size_t column, std::size_t row) {
               return colours(levels[column * picture.rows() + row]);
             });
  canvas.draw_axes(x, "time (" + time_unit_of(mean.unit) + ')', y, unit.label(), false);

  std::vector<double> labelled;
  for (const std::size_t bin :
       std::span(mean.peaks).first(std::min(mean.peaks.size(), most_marked_peaks))) {
    const double frequency = mean.frequencies[bin] / unit.size;
    const double place = y(frequency);
    canvas.rule(red, right + 2, place, right + 9, place);
    if (std::any_of(labelled.begin(), labelled.end(),
                    [&](double other) { return std::abs(other - place) < 12; })) {
      continue;
    }
    labelled.push_back(place);
    canvas.write(number_text(frequency, 5), right + 12, place, 0);
  }
  if (!labelled.empty()) canvas.write("peaks", right + 12, Canvas::bottom + 16, 0);

  constexpr std::size_t shades = 256;
  draw_image(canvas, 1, shades, bar, bar + 12, 1, [](std::size_t /*column*/, std::size_t row) {
    return static_cast<double>(row) / (shades - 1);
  });
  const Scale legend{colours.low, colours.high, Canvas::bottom, Canvas::top};
  const auto step = static_cast<int>(round_step(legend, 8));
  for (auto tick = static_cast<int>(std::ceil(legend.low / step)) * step; tick <= legend.high;
       tick += step) {
    canvas.write(std::to_string(tick), bar + 17, legend(tick), 0);
  }
  canvas.write_upright(density_label(mean), Canvas::width - 18, (Canvas::top + Canvas::bottom) / 2);
  return canvas.finish();
}

}  // namespace cli
