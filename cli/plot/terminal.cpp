#include <algorithm>
#include <cmath>

#include "cli/plot/plots.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr std::size_t width = 70;
constexpr std::size_t height = 12;
constexpr std::size_t margin = 9;
constexpr double widest_range = 120;  // decibels

std::string label(const std::string& text, char edge) {
  return std::string(margin - 2 - std::min(text.size(), margin - 2), ' ') + text + ' ' + edge;
}

}  // namespace

std::string terminal_plot(const Curve& curve) {
  // A column shows its strongest bin, so that no narrow line falls between two.
  const std::size_t bins = curve.power.size();
  std::vector<double> levels(width);
  for (std::size_t column = 0; column < width; ++column) {
    const double* const first = curve.power.data() + column * bins / width;
    const double* const last = curve.power.data() + (column + 1) * bins / width;
    levels[column] = 10 * std::log10(*std::max_element(first, std::max(last, first + 1)));
  }
  const auto [lowest, highest] = std::minmax_element(levels.begin(), levels.end());
  const double step = std::ceil(std::min(*highest - *lowest + 1, widest_range) / (height - 1));
  const double top = std::ceil(*highest);

  std::string marks(width, ' ');
  for (std::size_t rank = std::min<std::size_t>(curve.peaks.size(), 9); rank > 0; --rank) {
    const std::size_t last_column = ((curve.peaks[rank - 1] + 1) * width - 1) / bins;
    marks[last_column - width / bins / 2] = static_cast<char>('0' + rank);
  }
  std::string plot = label("dB", ' ') + marks.erase(marks.find_last_not_of(' ') + 1) + '\n';
  for (std::size_t row = 0; row < height; ++row) {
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
  axis.append(width / 2 - axis.size() - middle.size() / 2, ' ').append(middle);
  axis.append(std::max(width, axis.size() + end.size() + 1) - axis.size() - end.size(), ' ')
      .append(end);
  return plot + label("", '+') + std::string(width, '-') + '\n' + label("", ' ') + axis + '\n';
}

}  // namespace cli
