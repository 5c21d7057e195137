#pragma once

#include "cli/analysis/recording.hpp"

namespace cli {

/// A spectrum's bins from the lowest frequency up, and those among them that --band shows.
struct Bins {
  Bins(const AnalysisRequest& request, const Recording& recording, std::int64_t segment);

  /// From the library's order.
  std::vector<double> ascending(std::span<const double> bins) const {
    return is_two_sided ? cf::fftshift(bins) : std::vector(bins.begin(), bins.end());
  }
  std::vector<double> shown(std::span<const double> all) const {
    return {all.data() + first, all.data() + end};
  }

  /// The bin that lies `step`, -1 or 1, from another. A two-sided spectrum goes round.
  std::optional<std::size_t> beside(std::size_t bin, int step) const;

  bool is_two_sided;
  double width;
  std::vector<double> frequencies;
  std::size_t first = 0, end = 0;
};

}  // namespace cli
