#include "cli/analysis/bins.hpp"

#include <algorithm>

#include "cli/usage_error.hpp"

namespace cli {

Bins::Bins(const AnalysisRequest& request, const Recording& recording, std::int64_t segment)
    : is_two_sided(recording.gives_complex()),
      width(recording.rate() / static_cast<double>(segment)),
      frequencies(
          ascending((is_two_sided ? cf::fftfreq : cf::rfftfreq)(segment, 1 / recording.rate()))),
      end(frequencies.size()) {
  const std::string& unit = recording.reference_info().unit;
  if (request.band) {
    const double slack = 1e-6 * width;  // for an end that is meant to lie on a bin
    first = std::ranges::lower_bound(frequencies, request.band->low - slack) - frequencies.begin();
    end = std::ranges::upper_bound(frequencies, request.band->high + slack) - frequencies.begin();
    if (end - first < 2) {
      throw UsageError(text(
          "--band must hold at least 2 bins, which lie from ", number_text(frequencies.front(), 9),
          " to ", number_text(frequencies.back(), 9), " ", unit, " and ", number_text(width),
          " apart",
          first < frequencies.size() && end > 0 ? "; a longer --segment brings them closer" : ""));
    }
  }
  if (request.is_log_frequency == true && (frequencies[first] < 0 || frequencies[end - 2] <= 0)) {
    throw UsageError("--log-frequency needs at least 2 bins above 0 " + unit +
                     " and none below; choose them with --band");
  }
}

std::optional<std::size_t> Bins::beside(std::size_t bin, int step) const {
  const std::size_t next = step < 0 ? bin - 1 : bin + 1;
  if (next < frequencies.size()) return next;
  return is_two_sided ? std::optional(step < 0 ? frequencies.size() - 1 : 0) : std::nullopt;
}

}  // namespace cli
