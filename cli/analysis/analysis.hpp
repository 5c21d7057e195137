// What `spectrum`, `spectrogram` and `response` share: their input, their bins and their outputs.
#pragma once

#include <deque>

#include "cli/analysis/findings.hpp"
#include "cli/analysis/recording.hpp"
#include "cli/output_file.hpp"
#include "cli/plot/plots.hpp"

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

  bool is_two_sided;
  double width;
  std::vector<double> frequencies;
  std::size_t first = 0, end = 0;
};

class Analysis {
 public:
  explicit Analysis(const AnalysisRequest& request);

  const AnalysisRequest& request() const { return request_; }
  Recording& recording() { return *recording_; }

  /// Each block is one run, and reading it takes longer than a GPU could save on it.
  cf::Options options() const {
    return {
        .policy = request_.options.policy, .expected_runs = 1, .engine = request_.options.engine};
  }

  /// For a signal of which that many samples have come: all of it, or at least a segment.
  cf::WelchSettings settings(std::size_t samples) const;

  std::deque<OutputFile>& outputs() { return outputs_; }

  /// Its frequencies, its axes and its source, without values.
  Curve blank_curve(const Bins& bins, Quantity quantity) const;

  /// Writes the outputs that are tables. The curve's frequencies are the first column.
  void write_tables(const Curve& curve, const std::string& names,
                    const std::vector<std::span<const double>>& columns);

  /// Adds what is known of the signal, commits the outputs and prints the answer.
  void report(Findings findings, bool as_json);

 private:
  const AnalysisRequest& request_;
  std::deque<OutputFile> outputs_;
  std::optional<Recording> recording_;
};

/// With all the digits that tell it from its neighbours.
void append_number(std::string& to, double number);

}  // namespace cli
