// What `spectrum` and `spectrogram` share: reading a signal, and reporting on it.
#pragma once

#include <crossfft/spectral.hpp>
#include <deque>

#include "cli/commands/commands.hpp"
#include "cli/commands/findings.hpp"
#include "cli/console.hpp"
#include "cli/output_file.hpp"

namespace cli {

class Analysis {
 public:
  explicit Analysis(const AnalysisRequest& request);

  /// The next samples, `least` or more unless the signal ends first. T is double or complex.
  template <class T>
  cf::View<const T> next_block(std::int64_t least = 1) {
    const std::size_t count = fill(least);
    return {reinterpret_cast<const T*>(block_.data()), count};
  }

  const SignalInfo& info() const { return source_->info(); }
  double rate() const { return info().rate.value_or(1); }
  /// Each block is one run, and reading it takes longer than a GPU could save on it.
  cf::Options options() const {
    return {
        .policy = request_.options.policy, .expected_runs = 1, .engine = request_.options.engine};
  }

  std::deque<OutputFile>& outputs() { return outputs_; }

  /// Complex bins from the lowest frequency up; real ones as they are.
  std::vector<double> ascending(std::span<const double> bins) const;

  /// A spectrum in that order, with its peaks and labels.
  Curve curve_of(const cf::Spectrum& spectrum) const;

  /// Commits the outputs and prints the answer.
  void report(const cf::Spectrum& spectrum, const Curve& curve, std::optional<SegmentTimes> times,
              bool as_json);

 private:
  std::size_t fill(std::int64_t least);

  const AnalysisRequest& request_;
  std::deque<OutputFile> outputs_;
  std::unique_ptr<Source> source_;
  std::vector<double> block_;
  std::uint64_t samples_ = 0;
  bool ended_ = false;
  std::optional<ProgressLine> progress_;
};

/// With all the digits that tell it from its neighbours.
void append_number(std::string& to, double number);

}  // namespace cli
