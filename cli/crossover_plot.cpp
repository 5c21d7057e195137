#include <cairo-svg.h>
#include <cairo.h>

#include <cmath>
#include <memory>
#include <numbers>

#include "cli/crossover.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr int width = 760;
constexpr int height = 440;
constexpr double left = 72;
constexpr double right = width - 28;
constexpr double top = 64;
constexpr double bottom = height - 56;

struct Colour {
  double red, green, blue;
};
constexpr Colour ink{0.15, 0.15, 0.15};
constexpr Colour faint{0.88, 0.88, 0.88};
// Told apart with any colour vision.
constexpr std::array<Colour, ways.size()> colours{
    {{0, 0.45, 0.7}, {0.84, 0.37, 0}, {0.9, 0.62, 0}, {0, 0.62, 0.45}}};

double length_of(const Crossover& row) {
  return static_cast<double>(row.spec.transform.shape.back());
}

class Plot {
 public:
  Plot(cairo_t* pen, const std::vector<Crossover>& sweep) : pen_(pen), sweep_(sweep) {
    for (const Crossover& row : sweep) {
      for (const auto& seconds : row.seconds) {
        if (!seconds) continue;
        lowest_ = std::min(lowest_, static_cast<int>(std::floor(std::log10(*seconds))));
        highest_ = std::max(highest_, static_cast<int>(std::floor(std::log10(*seconds))) + 1);
      }
    }
  }

  void draw(const std::string& machine) {
    use({1, 1, 1});
    cairo_paint(pen_);
    cairo_select_font_face(pen_, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen_, 16);
    write("Time of one complex float transform, transfers included", left, 22, 0);
    cairo_set_font_size(pen_, 12);
    write(machine, left, 44, 0);
    draw_axes();
    for (std::size_t way = 0; way < ways.size(); ++way) {
      if (sweep_.front().seconds[way]) draw_way(way);
    }
  }

 private:
  double x_of(double length) const {
    const double first = length_of(sweep_.front());
    return left + (right - left) * std::log2(length / first) /
                      std::max(std::log2(length_of(sweep_.back()) / first), 1.0);
  }
  double y_of(double seconds) const {
    return bottom - (bottom - top) * (std::log10(seconds) - lowest_) / (highest_ - lowest_);
  }

  void use(Colour colour) const {
    cairo_set_source_rgb(pen_, colour.red, colour.green, colour.blue);
  }

  /// `anchor` is 0 to start at x, 0.5 to centre on it and 1 to end there.
  void write(const std::string& text, double x, double y, double anchor) const {
    cairo_text_extents_t extents{};
    cairo_text_extents(pen_, text.c_str(), &extents);
    use(ink);
    cairo_move_to(pen_, x - anchor * extents.x_advance, y + 4);
    cairo_show_text(pen_, text.c_str());
    cairo_new_path(pen_);
  }

  void rule(Colour colour, double x0, double y0, double x1, double y1) const {
    use(colour);
    cairo_move_to(pen_, x0, y0);
    cairo_line_to(pen_, x1, y1);
    cairo_stroke(pen_);
  }

  void draw_axes() const {
    cairo_set_line_width(pen_, 1);
    for (int decade = lowest_; decade <= highest_; ++decade) {
      const double seconds = std::pow(10.0, decade);
      rule(faint, left, y_of(seconds), right, y_of(seconds));
      write(time_text(seconds), left - 10, y_of(seconds), 1);
    }
    for (std::size_t i = 0; i < sweep_.size(); i += 2) {
      const double length = length_of(sweep_[i]);
      const double unit = length >= 1 << 20 ? 1 << 20 : (length >= 1 << 10 ? 1 << 10 : 1);
      rule(faint, x_of(length), top, x_of(length), bottom);
      write(number_text(length / unit) + (unit > 1 << 10 ? " Mi" : (unit > 1 ? " Ki" : "")),
            x_of(length), bottom + 16, 0.5);
    }
    write("points", (left + right) / 2, bottom + 38, 0.5);
  }

  void draw_way(std::size_t way) const {
    cairo_set_line_width(pen_, 2);
    const double legend = top + 18 + 18 * static_cast<double>(way);
    rule(colours[way], left + 14, legend, left + 38, legend);
    for (const Crossover& row : sweep_) {
      if (const auto seconds = row.seconds[way]) {
        cairo_line_to(pen_, x_of(length_of(row)), y_of(*seconds));
      }
    }
    cairo_stroke(pen_);
    for (const Crossover& row : sweep_) {
      if (const auto seconds = row.seconds[way]) {
        cairo_arc(pen_, x_of(length_of(row)), y_of(*seconds), 2.5, 0, 2 * std::numbers::pi);
      }
      cairo_fill(pen_);
    }
    write(ways[way].title, left + 46, legend, 0);
  }

  cairo_t* pen_;
  const std::vector<Crossover>& sweep_;
  int lowest_ = 99, highest_ = -99;  // decades of a second
};

cairo_status_t append(void* to, const unsigned char* bytes, unsigned count) {
  static_cast<std::string*>(to)->append(bytes, bytes + count);
  return CAIRO_STATUS_SUCCESS;
}

}  // namespace

std::string no_plot_reason() { return {}; }

std::string plot_crossover(const std::vector<Crossover>& sweep, const std::string& machine,
                           bool as_svg) {
  constexpr int pixels_per_point = 2;
  std::string bytes;
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
      as_svg ? cairo_svg_surface_create_for_stream(append, &bytes, width, height)
             : cairo_image_surface_create(CAIRO_FORMAT_RGB24, pixels_per_point * width,
                                          pixels_per_point * height),
      cairo_surface_destroy);
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen(cairo_create(surface.get()),
                                                         cairo_destroy);
  if (!as_svg) cairo_scale(pen.get(), pixels_per_point, pixels_per_point);
  Plot(pen.get(), sweep).draw(machine);
  cairo_status_t status = cairo_status(pen.get());
  if (!as_svg && status == CAIRO_STATUS_SUCCESS) {
    status = cairo_surface_write_to_png_stream(surface.get(), append, &bytes);
  }
  if (status != CAIRO_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("Cairo cannot draw the plot: ") +
                             cairo_status_to_string(status));
  }
  cairo_surface_finish(surface.get());
  return bytes;
}

}  // namespace cli
