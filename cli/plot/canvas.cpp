#include "cli/plot/canvas.hpp"

#include <cairo-svg.h>

#include <cmath>
#include <numbers>
#include <stdexcept>

#include "cli/json_answers.hpp"
#include "cli/plot/plots.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr int pixels_per_point = 2;

cairo_status_t append_bytes(void* to, const unsigned char* bytes, unsigned count) {
  static_cast<std::string*>(to)->append(bytes, bytes + count);
  return CAIRO_STATUS_SUCCESS;
}

/// Cairo and XML take only characters, and a name may hold any bytes.
std::string legible(const std::string& text) {
  std::string valid = valid_utf8(printable(text));
  for (std::size_t at = 0; (at = valid.find("\xef\xbf", at)) != std::string::npos; at += 3) {
    if (static_cast<unsigned char>(valid[at + 2]) > 0xbd) valid.replace(at, 3, "\ufffd");
  }
  return valid;
}

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char c : text) {
    safe += c == '<' ? "&lt;" : (c == '>' ? "&gt;" : (c == '&' ? "&amp;" : std::string(1, c)));
  }
  return safe;
}

template <class Visit>
void for_each_tick(const Scale& scale, int most, Visit visit) {
  const double step = round_step(scale, most);
  for (auto tick = static_cast<std::int64_t>(std::ceil(scale.low / step));
       static_cast<double>(tick) * step <= scale.high; ++tick) {
    const double value = static_cast<double>(tick) * step;
    visit(scale(value), number_text(value));
  }
}

}  // namespace

std::string no_plot_reason() { return {}; }

double round_step(const Scale& scale, int most) {
  const double least = (scale.high - scale.low) / most;
  const double decade = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

Canvas::Canvas(const std::string& title, const std::string& subtitle, bool as_svg)
    : as_svg_(as_svg),
      description_(legible(title + ": " + subtitle)),
      surface_(as_svg ? cairo_svg_surface_create_for_stream(append_bytes, &bytes_, width, height)
                      : cairo_image_surface_create(CAIRO_FORMAT_RGB24, pixels_per_point * width,
                                                   pixels_per_point * height),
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
  write(legible(subtitle.size() > longest_subtitle
                    ? "..." + subtitle.substr(subtitle.size() - longest_subtitle)
                    : subtitle),
        left, 44, 0);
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
  cairo_text_extents_t extents{};
  cairo_text_extents(pen(), text.c_str(), &extents);
  use(ink);
  cairo_move_to(pen(), x - anchor * extents.x_advance, y + 4);
  cairo_show_text(pen(), text.c_str());
  cairo_new_path(pen());
}

void Canvas::write_upright(const std::string& text, double x, double y) const {
  cairo_save(pen());
  cairo_translate(pen(), x, y);
  cairo_rotate(pen(), -std::numbers::pi / 2);
  write(text, 0, 0, 0.5);
  cairo_restore(pen());
}

void Canvas::draw_axes(const Scale& x, const std::string& x_label, const Scale& y,
                       const std::string& y_label, bool with_grid) const {
  for_each_tick(x, 10, [&](double place, const std::string& text) {
    if (with_grid) rule(faint, place, y.from, place, y.to);
    rule(ink, place, y.from, place, y.from + 4);
    write(text, place, y.from + 16, 0.5);
  });
  for_each_tick(y, 9, [&](double place, const std::string& text) {
    if (with_grid) rule(faint, x.from, place, x.to, place);
    rule(ink, x.from - 4, place, x.from, place);
    write(text, x.from - 8, place, 1);
  });
  rule(ink, x.from, y.from, x.to, y.from);
  rule(ink, x.from, y.from, x.from, y.to);
  write(x_label, (x.from + x.to) / 2, y.from + 38, 0.5);
  write_upright(y_label, 18, (y.from + y.to) / 2);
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
    bytes_.insert(bytes_.find('>', bytes_.find("<svg")) + 1,
                  "\n<title>" + escaped(description_) + "</title>");
  }
  return bytes_;
}

}  // namespace cli
