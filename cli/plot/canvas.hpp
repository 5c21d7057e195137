// A page with a title and one frame for a plot, drawn through Cairo.
#pragma once

#include <cairo.h>

#include <memory>
#include <string>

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

/// From values to places on the page.
struct Scale {
  double low, high, from, to;

  double operator()(double value) const {
    return from + (to - from) * (value - low) / (high - low);
  }
};

class Canvas {
 public:
  static constexpr int width = 760;
  static constexpr int height = 440;
  static constexpr double left = 76;
  static constexpr double right = width - 32;
  static constexpr double top = 64;
  static constexpr double bottom = height - 56;

  Canvas(const std::string& title, const std::string& subtitle, bool as_svg);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas() = default;

  cairo_t* pen() const { return pen_.get(); }

  void use(Colour colour) const;
  void rule(Colour colour, double x0, double y0, double x1, double y1) const;

  /// `anchor` is 0 to start at x, 0.5 to centre on it and 1 to end there.
  void write(const std::string& text, double x, double y, double anchor) const;
  void write_upright(const std::string& text, double x, double y) const;

  /// Round ticks, labels and, if `with_grid`, faint lines across the frame.
  void draw_axes(const Scale& x, const std::string& x_label, const Scale& y,
                 const std::string& y_label, bool with_grid) const;

  /// The file's bytes.
  std::string finish();

 private:
  bool as_svg_;
  std::string description_, bytes_;
  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen_;
};

/// 1, 2 or 5 times a power of ten, so that at most `most` steps span the scale.
double round_step(const Scale& scale, int most);

}  // namespace cli
