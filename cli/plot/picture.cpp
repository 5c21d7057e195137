#include <algorithm>

#include "cli/plot/plots.hpp"

namespace cli {
namespace {

// About what a plot has in pixels.
constexpr std::size_t most_picture_rows = 640;
constexpr std::size_t most_picture_columns = 1280;

}  // namespace

Picture::Picture(std::size_t bins) : rows_(std::min(bins, most_picture_rows)) {}

void Picture::add(std::span<const double> segment) {
  if (segments_ == most_picture_columns * per_column_) {
    for (std::size_t cell = 0; cell < sums_.size() / 2; ++cell) {
      const std::size_t pair = cell + cell / rows_ * rows_;
      sums_[cell] = sums_[pair] + sums_[pair + rows_];
    }
    sums_.resize(sums_.size() / 2);
    per_column_ *= 2;
  }
  const std::size_t column = segments_++ / per_column_;
  sums_.resize((column + 1) * rows_);
  for (std::size_t row = 0; row < rows_; ++row) {
    sums_[column * rows_ + row] +=
        *std::max_element(segment.data() + row * segment.size() / rows_,
                          segment.data() + (row + 1) * segment.size() / rows_);
  }
}

double Picture::power(std::size_t column, std::size_t row) const {
  return sums_[column * rows_ + row] /
         static_cast<double>(std::min(per_column_, segments_ - column * per_column_));
}

}  // namespace cli
