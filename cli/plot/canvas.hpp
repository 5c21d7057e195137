// A page with a title and room for plots, drawn through Cairo.
#pragma once

#include <cairo.h>

#include <memory>

#include "cli/plot/curve.hpp"

namespace cli {

struct Colour {
  double red, green, blue;
};
constexpr Colour ink{0.15, 0.15, 0.15};
constexpr Colour faint{0.88, 0.88, 0.88};
// Told apart with any colour vision.
constexpr Colour blue{0, 0.45, 0.7};
constexpr Colour red{0.84, 0.37, 0};
constexpr Colour amber{0.9, 0.62, 0};
constexpr Colour green{0, 0.62, 0.45};

class Canvas {
 public:
  static constexpr int width = 760;
  static constexpr int height = 440;
  static constexpr double left = 84;
  static constexpr double right = width - 32;
  static constexpr double top = 64;
  static constexpr double bottom = height - 56;

  Canvas(const std::string& title, const std::string& subtitle, bool as_svg,
         int page_height = height);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas() = default;

  cairo_t* pen() const { return pen_.get(); }

  void use(Colour colour) const;
  void rule(Colour colour, double x0, double y0, double x1, double y1) const;

  /// `anchor` is 0 to start at x, 0.5 to centre on it and 1 to end there.
  void write(const std::string& text, double x, double y, double anchor) const;
  void write_upright(const std::string& text, double x, double y) const;

  void write_footnote(const std::string& text) const;

  /// Round ticks, labels and, if `with_grid`, faint lines across the frame. Without an `x_label`
  /// that axis has no numbers either. A `y_step` replaces the round one.
  void draw_axes(const Scale& x, const std::string& x_label, const Scale& y,
                 const std::string& y_label, bool with_grid, double y_step = 0) const;

  /// The file's bytes.
  std::string finish();

 private:
  bool as_svg_;
  int page_height_;
  std::string description_, bytes_;
  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen_;
};

/// Round values within the scale, about `most` at most, or the multiples of `step`.
std::vector<double> ticks_of(const Scale& scale, int most, double step = 0);

}  // namespace cli
