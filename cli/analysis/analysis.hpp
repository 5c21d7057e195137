// What `spectrum`, `spectrogram` and `response` share: their input, their bins and their outputs.
#pragma once

#include <deque>

#include "cli/analysis/bins.hpp"
#include "cli/analysis/findings.hpp"
#include "cli/output_file.hpp"
#include "cli/plot/plots.hpp"

namespace cli {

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
  std::unique_ptr<Recording> recording_;
};

/// With all the digits that tell it from its neighbours.
void append_number(std::string& to, double number);

}  // namespace cli
