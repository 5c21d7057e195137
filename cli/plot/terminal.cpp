#include <algorithm>
#include <cmath>

#include "cli/plot/plots.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr std::size_t plot_columns = 70;
constexpr int plot_lines = 12;
constexpr std::size_t label_columns = 9;
constexpr double most_decibels = 120;

std::string plot_line(const std::string& label, char edge, const std::string& text) {
  std::string line =
      std::string(label_columns - 2 - std::min(label.size(), label_columns - 2), ' ') + label +
      ' ' + edge + text;
  return line.erase(line.find_last_not_of(' ') + 1) + '\n';
}

/// Each number starts over its peak's column, on the lowest line where it touches no other.
std::string mark_lines(const Curve& curve, const Scale& x) {
  std::vector<std::string> lines;
  for (std::size_t rank = 0; rank < std::min(curve.marks.size(), most_marks); ++rank) {
    const auto column = static_cast<std::size_t>(x(curve.frequencies[curve.marks[rank].bin]));
    const std::string number = std::to_string(rank + 1);
    auto line = std::ranges::find_if(lines, [&](const std::string& taken) {
      return taken.find_first_not_of(' ', column) > column + number.size() + 1;
    });
    // A line starts one column early, for the blank before a number.
    if (line == lines.end()) line = lines.insert(line, std::string(plot_columns + 2, ' '));
    line->replace(column + 1, number.size(), number);
  }
  std::string text;
  for (const std::string& line : lines) text.insert(0, plot_line("", ' ', line.substr(1)));
  return text;
}

std::string frequency_axis(const Scale& x, const Curve& curve) {
  const auto text_of = [&](double frequency) {
    return frequency_text(frequency, 10 * curve.bin_width());
  };
  const bool is_about_zero = std::abs(x.low + x.high) < (x.high - x.low) / plot_columns;
  const std::string middle =
      text_of(x.is_log ? std::sqrt(x.low * x.high) : (is_about_zero ? 0 : (x.low + x.high) / 2));
  const std::string end = text_of(x.high) + ' ' + curve.frequency_unit + (x.is_log ? " (log)" : "");
  std::string axis = text_of(x.low);
  const auto append_at = [&](std::size_t column, const std::string& text) {
    axis.append(std::max(column, axis.size() + 1) - axis.size(), ' ').append(text);
  };
  append_at((plot_columns - middle.size()) / 2, middle);
  append_at(plot_columns - std::min(end.size(), plot_columns), end);
  return plot_line("", '+', std::string(plot_columns, '-')) + plot_line("", ' ', axis);
}

}  // namespace

std::string terminal_plot(const Curve& curve) {
  const Scale x = curve.frequency_scale(0.5, plot_columns - 0.5);
  // A column shows its strongest bin, so that no narrow line falls between two.
  std::vector<double> levels;
  for (const auto& [first, end] : curve.bins_across(x, plot_columns)) {
    double strongest = 0;
    for (std::size_t bin = first; bin < end; ++bin) {
      strongest = std::fmax(strongest, curve.values[bin]);
    }
    levels.push_back(curve.quantity.level(strongest));
  }
  const auto [lowest, highest] = std::ranges::minmax(levels);
  const bool is_linear = curve.quantity.decibels_per_decade == 0;
  const double step =
      is_linear ? round_step({0, curve.range(0).second, 0, 1}, plot_lines / 2 + 1) / 2
                : std::ceil(std::min(highest - lowest + 1, most_decibels) / (plot_lines - 1));
  const int lines = is_linear ? 2 * static_cast<int>(std::ceil(highest / step / 2)) : plot_lines;
  const double top = is_linear ? lines * step : std::ceil(highest);

  std::string plot = printable(curve.quantity.label()) + '\n' + mark_lines(curve, x);
  for (int row = 0; row < lines; ++row) {
    const double ceiling = top - step * row;
    std::string line;
    for (const double level : levels) {
      line += level > ceiling - step / 2 ? '#' : (level > ceiling - step ? '.' : ' ');
    }
    plot += plot_line(row % 2 == 0 ? number_text(ceiling + 0.0, 4) : "", '|', line);
  }
  return plot + frequency_axis(x, curve);
}

}  // namespace cli
