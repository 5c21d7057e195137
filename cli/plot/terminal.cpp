#include <algorithm>
#include <cmath>

#include "cli/plot/plots.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr std::size_t plot_columns = 70;
constexpr std::size_t plot_lines = 12;
constexpr std::size_t label_columns = 9;
constexpr double most_decibels = 120;

std::string label(const std::string& text, char edge) {
  return std::string(label_columns - 2 - std::min(text.size(), label_columns - 2), ' ') + text +
         ' ' + edge;
}

}  // namespace

std::string terminal_plot(const Curve& curve) {
  // A column shows its strongest bin, so that no narrow line falls between two.
  const std::size_t bins = curve.power.size();
  std::vector<double> levels(plot_columns);
  for (std::size_t column = 0; column < plot_columns; ++column) {
    const double* const first = curve.power.data() + column * bins / plot_columns;
    const double* const last = curve.power.data() + (column + 1) * bins / plot_columns;
    levels[column] = 10 * std::log10(*std::max_element(first, std::max(last, first + 1)));
  }
  const auto [lowest, highest] = std::minmax_element(levels.begin(), levels.end());
  const double step = std::ceil(std::min(*highest - *lowest + 1, most_decibels) / (plot_lines - 1));
  const double top = std::ceil(*highest);

  std::string marks(plot_columns, ' ');
  for (std::size_t rank = std::min<std::size_t>(curve.peaks.size(), 9); rank > 0; --rank) {
    const std::size_t last_column = ((curve.peaks[rank - 1] + 1) * plot_columns - 1) / bins;
    marks[last_column - plot_columns / bins / 2] = static_cast<char>('0' + rank);
  }
  std::string plot = label("dB", ' ') + marks.erase(marks.find_last_not_of(' ') + 1) + '\n';
  for (std::size_t row = 0; row < plot_lines; ++row) {
    const double ceiling = top - step * static_cast<double>(row);
    std::string line;
    for (const double level : levels) {
      line += level > ceiling - step / 2 ? '#' : (level > ceiling - step ? '.' : ' ');
    }
    plot += label(row % 2 == 0 ? number_text(ceiling) : "", '|') +
            line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }

  const std::string middle =
      number_text(curve.frequencies.front() < 0 ? 0 : curve.frequencies.back() / 2, 7);
  const std::string end = number_text(curve.frequencies.back(), 7) + ' ' + curve.unit;
  std::string axis = number_text(curve.frequencies.front(), 7);
  axis.append(plot_columns / 2 - axis.size() - middle.size() / 2, ' ').append(middle);
  axis.append(std::max(plot_columns, axis.size() + end.size() + 1) - axis.size() - end.size(), ' ')
      .append(end);
  return plot + label("", '+') + std::string(plot_columns, '-') + '\n' + label("", ' ') + axis +
         '\n';
}

}  // namespace cli
