#include "cli/plot/canvas.hpp"

#include <cairo-svg.h>

#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "cli/plot/plots.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr int pixels_per_point = 2;

cairo_status_t append_bytes(void* to, const unsigned char* bytes, unsigned count) {
  static_cast<std::string*>(to)->append(bytes, bytes + count);
  return CAIRO_STATUS_SUCCESS;
}

std::string tick_text(double value) { return number_text(value, 10); }

}  // namespace

std::string no_plot_reason() { return {}; }

std::vector<double> ticks_of(const Scale& scale, int most, double step) {
  std::vector<double> ticks;
  const double decades = scale.is_log ? std::log10(scale.high / scale.low) : 0;
  if (decades >= 1) {
    for (auto power = static_cast<int>(std::floor(std::log10(scale.low)));
         std::pow(10, power) <= scale.high; ++power) {
      for (const int factor : {1, 2, 5}) {
        const double value = factor * std::pow(10, power);
        if (value >= scale.low && value <= scale.high && (factor == 1 || 3 * decades <= most)) {
          ticks.push_back(value);
        }
      }
    }
    return ticks;
  }
  // On a logarithmic axis even steps crowd together at the top.
  if (step == 0) step = round_step(scale, std::max(static_cast<int>(most / (1 + decades)), 3));
  for (auto tick = static_cast<std::int64_t>(std::ceil(scale.low / step));
       static_cast<double>(tick) * step <= scale.high; ++tick) {
    ticks.push_back(static_cast<double>(tick) * step);
  }
  return ticks;
}

Canvas::Canvas(const std::string& title, const std::string& subtitle, bool as_svg, int page_height)
    : as_svg_(as_svg),
      page_height_(page_height),
      description_(printable(title + ": " + subtitle)),
      surface_(as_svg
                   ? cairo_svg_surface_create_for_stream(append_bytes, &bytes_, width, page_height)
                   : cairo_image_surface_create(CAIRO_FORMAT_RGB24, pixels_per_point * width,
                                                pixels_per_point * page_height),
               cairo_surface_destroy),
      pen_(cairo_create(surface_.get()), cairo_destroy) {
  constexpr std::size_t longest_subtitle = 96;
  if (!as_svg) cairo_scale(pen(), pixels_per_point, pixels_per_point);
  use({1, 1, 1});
  cairo_paint(pen());
  cairo_set_line_width(pen(), 1);
  cairo_select_font_face(pen(), "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(pen(), 16);
  write(title, left, 22, 0);
  cairo_set_font_size(pen(), 12);
  write(subtitle.size() > longest_subtitle
            ? "..." + subtitle.substr(subtitle.size() - longest_subtitle)
            : subtitle,
        left, 42, 0);
}

void Canvas::use(Colour colour) const {
  cairo_set_source_rgb(pen(), colour.red, colour.green, colour.blue);
}

void Canvas::rule(Colour colour, double x0, double y0, double x1, double y1) const {
  use(colour);
  cairo_move_to(pen(), x0, y0);
  cairo_line_to(pen(), x1, y1);
  cairo_stroke(pen());
}

void Canvas::write(const std::string& text, double x, double y, double anchor) const {
  const std::string valid = printable(text);
  cairo_text_extents_t extents{};
  cairo_text_extents(pen(), valid.c_str(), &extents);
  use(ink);
  cairo_move_to(pen(), x - anchor * extents.x_advance, y + 4);
  cairo_show_text(pen(), valid.c_str());
  cairo_new_path(pen());
}

void Canvas::write_upright(const std::string& text, double x, double y) const {
  cairo_save(pen());
  cairo_translate(pen(), x, y);
  cairo_rotate(pen(), -std::numbers::pi / 2);
  write(text, 0, 0, 0.5);
  cairo_restore(pen());
}

void Canvas::write_footnote(const std::string& text) const {
  cairo_save(pen());
  cairo_set_font_size(pen(), 10);
  write(text, width - 10, page_height_ - 12, 1);
  cairo_restore(pen());
}

void Canvas::draw_axes(const Scale& x, const std::string& x_label, const Scale& y,
                       const std::string& y_label, bool with_grid, double y_step) const {
  constexpr double digit_width = 8;
  constexpr double tick_spacing = 32;
  double longest = 0;
  for (const double tick : ticks_of(x, 10)) {
    longest = std::max(longest, static_cast<double>(tick_text(tick).size()));
  }
  for (const double tick : ticks_of(
           x, std::min(static_cast<int>((x.to - x.from) / (digit_width * (longest + 1))), 10))) {
    if (with_grid) rule(faint, x(tick), y.from, x(tick), y.to);
    rule(ink, x(tick), y.from, x(tick), y.from + 4);
    if (!x_label.empty()) write(tick_text(tick), x(tick), y.from + 16, 0.5);
  }
  for (const double tick : ticks_of(y, static_cast<int>((y.from - y.to) / tick_spacing), y_step)) {
    if (with_grid) rule(faint, x.from, y(tick), x.to, y(tick));
    rule(ink, x.from - 4, y(tick), x.from, y(tick));
    write(tick_text(tick), x.from - 8, y(tick), 1);
  }
  rule(ink, x.from, y.from, x.to, y.from);
  rule(ink, x.from, y.from, x.from, y.to);
  write(x_label, (x.from + x.to) / 2, y.from + 38, 0.5);
  write_upright(y_label, 14, (y.from + y.to) / 2);
}

std::string Canvas::finish() {
  cairo_status_t status = cairo_status(pen());
  if (!as_svg_ && status == CAIRO_STATUS_SUCCESS) {
    status = cairo_surface_write_to_png_stream(surface_.get(), append_bytes, &bytes_);
  }
  if (status != CAIRO_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("Cairo cannot draw the plot: ") +
                             cairo_status_to_string(status));
  }
  cairo_surface_finish(surface_.get());
  // Cairo draws letters as outlines, so this is what a search or a screen reader finds.
  if (as_svg_) {
    using boost::property_tree::xml_parser::encode_char_entities;
    bytes_.insert(bytes_.find('>', bytes_.find("<svg")) + 1,
                  "\n<title>" + encode_char_entities(description_) + "</title>");
  }
  return bytes_;
}

}  // namespace cli
