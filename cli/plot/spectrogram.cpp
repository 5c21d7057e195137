#include <array>

#include "cli/plot/canvas.hpp"
#include "cli/plot/frequencies.hpp"
#include "cli/plot/plots.hpp"

namespace cli {
namespace {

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

/// From levels to the colours from 0 to 1.
Scale colours_for(const std::vector<double>& levels, const Quantity& quantity) {
  constexpr double widest_range = 100;  // decibels
  const double highest = std::ranges::max(levels);
  if (quantity.decibels_per_decade == 0) return {0, highest > 1e-300 ? highest : 1, 0, 1};
  return {std::clamp(fifth_percentile(levels), highest - widest_range, highest - 10), highest, 0,
          1};
}

void label_peaks(const Canvas& canvas, const Curve& average, const Scale& y, double right) {
  const FrequencyUnit unit(average);
  const std::vector<double> places = label_places(average, y, 14);
  for (std::size_t rank = 0; rank < places.size(); ++rank) {
    const Curve::Mark& mark = average.marks[rank];
    const double place = y(average.frequencies[mark.bin]);
    canvas.rule(red, right + 1, place, right + 5, place);
    canvas.rule(red, right + 5, place, right + 21, places[rank]);
    canvas.write(unit.text(mark.frequency), right + 24, places[rank], 0);
  }
  if (!places.empty()) canvas.write("peaks", right + 24, Canvas::top - 16, 0);
}

void draw_colour_bar(const Canvas& canvas, const Scale& colours, const Quantity& quantity) {
  constexpr double bar = Canvas::width - 100;
  constexpr std::size_t shades = 256;
  draw_image(canvas, 1, shades, bar, bar + 12, 1, [](std::size_t /*column*/, std::size_t row) {
    return static_cast<double>(row) / (shades - 1);
  });
  const Scale legend{colours.low, colours.high, Canvas::bottom, Canvas::top};
  for (const double tick : ticks_of(legend, 8)) {
    canvas.write(number_text(tick), bar + 17, legend(tick), 0);
  }
  canvas.write_upright(quantity.label(), Canvas::width - 14, (Canvas::top + Canvas::bottom) / 2);
}

}  // namespace

std::string plot_spectrogram(const Picture& picture, const Curve& average, double first_time,
                             double time_step, bool as_svg) {
  constexpr double right = Canvas::width - 192;
  std::vector<double> levels(picture.columns() * picture.rows());
  for (std::size_t cell = 0; cell < levels.size(); ++cell) {
    levels[cell] =
        average.quantity.level(picture.value(cell / picture.rows(), cell % picture.rows()));
  }
  const Scale colours = colours_for(levels, average.quantity);
  const auto segments = static_cast<double>(picture.segments());
  const Scale x{first_time - time_step / 2, first_time + (segments - 0.5) * time_step, Canvas::left,
                right};
  const Scale y = average.frequency_scale(Canvas::bottom, Canvas::top, 0.5);

  Canvas canvas(average.quantity.title + " over time", average.source, as_svg);
  const double stretch =
      static_cast<double>(picture.columns() * picture.segments_per_column()) / segments;
  draw_image(canvas, picture.columns(), picture.rows(), x.from, x.to, stretch,
             [&](std::size_t column, std::size_t row) {
               return colours(levels[column * picture.rows() + row]);
             });
  const FrequencyUnit unit(average);
  canvas.draw_axes(x, with_unit("time", time_unit_of(average.frequency_unit)), unit.of(y),
                   unit.label(), false);
  label_peaks(canvas, average, y, right);
  draw_colour_bar(canvas, colours, average.quantity);
  canvas.write_footnote(average.settings);
  return canvas.finish();
}

}  // namespace cli
