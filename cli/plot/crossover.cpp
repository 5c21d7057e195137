#include "cli/commands/crossover.hpp"

#include <cmath>
#include <numbers>

#include "cli/plot/canvas.hpp"
#include "cli/plot/plots.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr std::array<Colour, ways.size()> way_colours{blue, red, amber, green};

double length_of(const Crossover& row) {
  return static_cast<double>(row.spec.transform.shape.back());
}

/// In octaves of length and decades of time.
void draw_log_axes(const Canvas& canvas, const Scale& x, const Scale& y) {
  for (auto decade = static_cast<int>(y.low); decade <= y.high; ++decade) {
    canvas.rule(faint, x.from, y(decade), x.to, y(decade));
    canvas.write(time_text(std::pow(10.0, decade)), x.from - 10, y(decade), 1);
  }
  for (auto octave = static_cast<int>(x.low); octave <= x.high; octave += 2) {
    const int unit = std::min(octave / 10, 2);
    canvas.rule(faint, x(octave), y.from, x(octave), y.to);
    canvas.write(number_text(std::exp2(octave - 10 * unit)) + std::array{"", " Ki", " Mi"}[unit],
                 x(octave), y.from + 16, 0.5);
  }
  canvas.write("points", (x.from + x.to) / 2, y.from + 38, 0.5);
}

void draw_way(const Canvas& canvas, const std::vector<Crossover>& sweep, std::size_t way,
              const Scale& x, const Scale& y) {
  const auto for_each_point = [&](auto visit) {
    for (const Crossover& row : sweep) {
      if (const auto seconds = row.seconds[way]) {
        visit(x(std::log2(length_of(row))), y(std::log10(*seconds)));
      }
    }
  };
  cairo_t* const pen = canvas.pen();
  cairo_set_line_width(pen, 2);
  const double legend = Canvas::top + 18 + 18 * static_cast<double>(way);
  canvas.rule(way_colours[way], Canvas::left + 14, legend, Canvas::left + 38, legend);
  for_each_point([&](double across, double up) { cairo_line_to(pen, across, up); });
  cairo_stroke(pen);
  for_each_point([&](double across, double up) {
    cairo_arc(pen, across, up, 2.5, 0, 2 * std::numbers::pi);
    cairo_fill(pen);
  });
  canvas.write(ways[way].title, Canvas::left + 46, legend, 0);
}

}  // namespace

std::string plot_crossover(const std::vector<Crossover>& sweep, const std::string& machine,
                           bool as_svg) {
  const double first = std::log2(length_of(sweep.front()));
  const Scale x{first, std::max(std::log2(length_of(sweep.back())), first + 1), Canvas::left,
                Canvas::right};
  Scale y{99, -99, Canvas::bottom, Canvas::top};
  for (const Crossover& row : sweep) {
    for (const auto& seconds : row.seconds) {
      if (!seconds) continue;
      y.low = std::min(y.low, std::floor(std::log10(*seconds)));
      y.high = std::max(y.high, std::floor(std::log10(*seconds)) + 1);
    }
  }
  Canvas canvas("Time of one complex float transform, transfers included", machine, as_svg);
  draw_log_axes(canvas, x, y);
  for (std::size_t way = 0; way < ways.size(); ++way) {
    if (sweep.front().seconds[way]) draw_way(canvas, sweep, way, x, y);
  }
  return canvas.finish();
}

}  // namespace cli
