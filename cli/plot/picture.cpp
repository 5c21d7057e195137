#include <algorithm>

#include "cli/plot/plots.hpp"

namespace cli {
namespace {

// About what a plot has in pixels.
constexpr std::size_t most_picture_rows = 640;
constexpr std::size_t most_picture_columns = 1280;

}  // namespace

Picture::Picture(const Curve& axes) {
  const std::size_t rows = axes.is_log_frequency
                               ? most_picture_rows
                               : std::min(axes.frequencies.size(), most_picture_rows);
  rows_ = axes.bins_across(axes.frequency_scale(0, static_cast<double>(rows), 0.5), rows);
}

void Picture::add(std::span<const double> segment) {
  if (segments_ == most_picture_columns * per_column_) {
    for (std::size_t cell = 0; cell < sums_.size() / 2; ++cell) {
      const std::size_t pair = cell + cell / rows() * rows();
      sums_[cell] = sums_[pair] + sums_[pair + rows()];
    }
    sums_.resize(sums_.size() / 2);
    per_column_ *= 2;
  }
  const std::size_t column = segments_++ / per_column_;
  sums_.resize((column + 1) * rows());
  for (std::size_t row = 0; row < rows(); ++row) {
    sums_[column * rows() + row] +=
        *std::max_element(segment.data() + rows_[row].first, segment.data() + rows_[row].second);
  }
}

double Picture::value(std::size_t column, std::size_t row) const {
  return sums_[column * rows() + row] /
         static_cast<double>(std::min(per_column_, segments_ - column * per_column_));
}

}  // namespace cli
