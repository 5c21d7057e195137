#include "cli/analysis/analysis.hpp"

#include <algorithm>
#include <charconv>
#include <iostream>
#include <utility>

#include "cli/json_answers.hpp"
#include "cli/usage_error.hpp"

namespace cli {

Analysis::Analysis(const AnalysisRequest& request) : request_(request) {
  if (const double rate = request.signal.rate.value_or(1); !(rate >= 1e-30 && rate <= 1e30)) {
    throw UsageError("--rate is " + number_text(rate) + ", but must be a number above 0");
  }
  if (request.settings.overlap.value_or(0) >= request.settings.segment) {
    throw UsageError("--overlap must be less than the segment, " +
                     std::to_string(request.settings.segment));
  }
  for (const std::string& path : request.outputs) {
    check_output(path, {"csv", "npy", "png", "svg"}, request.signal.path);
  }
  for (const std::string& path : request.outputs) outputs_.emplace_back(path);
  recording_ = std::make_unique<Recording>(request);
  if (request.takes_envelope) recording_->take_envelope(options());
}

cf::WelchSettings Analysis::settings(std::size_t samples) const {
  cf::WelchSettings settings = request_.settings;
  settings.sample_rate = recording_->rate();
  // A signal that is shorter than --segment is one segment.
  const std::int64_t segment = std::min<std::int64_t>(settings.segment, cf::Count(samples));
  settings.segment = segment;
  if (const std::int64_t overlap = settings.overlap.value_or(0); overlap >= segment) {
    refuse("--overlap is ", overlap, ", but must be less than the signal's ", samples, " samples");
  }
  if (request_.overlap_percent) {
    const double overlap = *request_.overlap_percent / 100 * static_cast<double>(segment);
    settings.overlap = std::min<std::int64_t>(std::llround(overlap), segment - 1);
  }
  return settings;
}

Curve Analysis::blank_curve(const Bins& bins, Quantity quantity) const {
  const std::string& path = request_.signal.path;
  const SignalInfo info = recording_->info();
  if (request_.is_linear) quantity.decibels_per_decade = 0;
  std::string settings = "bin width " + number_text(bins.width) + ' ' + info.unit;
  if (const auto& band = recording_->envelope_band()) {
    settings += "; envelope of " + number_text(band->low, 9) + ':' + number_text(band->high, 9);
  }
  if (const cf::Average average = request_.settings.average; average != cf::Average::mean) {
    settings += average == cf::Average::max ? "; maximum" : "; median";
  }
  return {.frequencies = bins.shown(bins.frequencies),
          .frequency_unit = info.unit,
          .is_log_frequency = request_.is_log_frequency.value_or(false),
          .quantity = std::move(quantity),
          .source =
              (path == "-" ? "standard input" : path) + (info.part.empty() ? "" : ", " + info.part),
          .settings = settings};
}

// No text from the input goes into a CSV file, so none can become a spreadsheet's formula.
void Analysis::write_tables(const Curve& curve, const std::string& names,
                            const std::vector<std::span<const double>>& columns) {
  for (OutputFile& file : outputs_) {
    const bool is_text = file.extension() == "csv";
    if (!is_text && file.extension() != "npy") continue;
    file.write(is_text
                   ? "frequency (" + curve.frequency_unit + ")," + names + '\n'
                   : npy_header("f8", {std::ssize(curve.frequencies), std::ssize(columns) + 1}));
    for (std::size_t bin = 0; bin < curve.frequencies.size(); ++bin) {
      std::vector<double> row{curve.frequencies[bin]};
      for (const std::span<const double> column : columns) row.push_back(column[bin]);
      if (!is_text) {
        file.write(row.data(), row.size());
        continue;
      }
      std::string line;
      for (const double number : row) append_number(line.empty() ? line : line += ',', number);
      file.write(line + '\n');
    }
  }
}

void Analysis::report(Findings findings, bool as_json) {
  for (OutputFile& file : outputs_) file.commit();
  const std::vector<std::string> own_notes = std::move(findings.signal.notes);
  findings.signal = recording_->info();
  findings.signal.notes.insert(findings.signal.notes.end(), own_notes.begin(), own_notes.end());
  findings.samples = recording_->samples();
  findings.start = recording_->start_time();
  findings.rms = recording_->rms();
  findings.envelope_band = recording_->envelope_band();
  if (as_json) {
    std::cout << analysis_json(request_, findings);
  } else {
    print_findings(request_, findings);
  }
}

void append_number(std::string& to, double number) {
  std::array<char, 32> text{};
  to.append(text.data(), std::to_chars(text.begin(), text.end(), number).ptr);
}

}  // namespace cli
