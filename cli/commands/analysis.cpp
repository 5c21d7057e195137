#include "cli/commands/analysis.hpp"

#include <algorithm>
#include <charconv>
#include <iostream>
#include <utility>

#include "cli/json_answers.hpp"
#include "cli/usage_error.hpp"
#include "core/system/failure.hpp"

namespace cli {
namespace {

/// The bins that stand above their neighbours, strongest first. 0 Hz is no peak and hides none.
std::vector<std::size_t> strongest_peaks(const Curve& curve, std::size_t count) {
  const auto level = [&](std::size_t bin) {
    return bin < curve.power.size() && curve.frequencies[bin] != 0 ? curve.power[bin] : 0;
  };
  std::vector<std::size_t> peaks;
  for (std::size_t bin = 0; bin < curve.power.size(); ++bin) {
    if (level(bin) > level(bin - 1) && level(bin) >= level(bin + 1)) peaks.push_back(bin);
  }
  std::stable_sort(peaks.begin(), peaks.end(),
                   [&](std::size_t a, std::size_t b) { return level(a) > level(b); });
  peaks.resize(std::min(peaks.size(), count));
  return peaks;
}

}  // namespace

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
  source_ = open_signal(request.signal);
  progress_.emplace();
}

std::size_t Analysis::fill(std::int64_t least) {
  constexpr std::size_t usual_numbers = 1 << 20;
  const std::size_t width = info().is_complex ? 2 : 1;
  std::size_t count = 0;
  while (!ended_ && count < std::max(usual_numbers, least * width)) {
    // Growing with what has come, it trusts no size that the user or the file claims.
    if (count == block_.size()) block_.resize(std::max<std::size_t>(2 * count, 1 << 12));
    const std::size_t more = source_->read(std::span(block_).subspan(count));
    ended_ = more == 0;
    count += more;
  }
  samples_ += count / width;
  if (ended_) progress_.reset();
  // A signal that is shorter than --segment is one segment.
  if (const std::int64_t overlap = request_.settings.overlap.value_or(0);
      ended_ && std::cmp_greater_equal(overlap, samples_)) {
    throw std::runtime_error(cf::core::text(
        "--overlap is ", overlap, ", but must be less than the signal's ", samples_, " samples"));
  }
  if (progress_) progress_->show(std::to_string(samples_) + " samples");
  return count / width;
}

std::vector<double> Analysis::ascending(std::span<const double> bins) const {
  return info().is_complex ? cf::fftshift(bins) : std::vector(bins.begin(), bins.end());
}

Curve Analysis::curve_of(const cf::Spectrum& spectrum) const {
  const std::string& path = request_.signal.path;
  Curve curve{
      ascending(spectrum.frequencies),
      ascending(spectrum.power),
      {},
      (path == "-" ? "standard input" : path) + (info().part.empty() ? "" : ", " + info().part),
      info().unit};
  curve.peaks = strongest_peaks(curve, request_.peaks);
  return curve;
}

void Analysis::report(const cf::Spectrum& spectrum, const Curve& curve,
                      std::optional<SegmentTimes> times, bool as_json) {
  for (OutputFile& file : outputs_) file.commit();
  Findings findings{info(), samples_, spectrum, curve, times};
  if (std::vector<std::string>& notes = findings.signal.notes; !info().rate) {
    notes.insert(notes.begin(), "there is no sample rate, so it is 1; --rate gives one");
  }
  if (as_json) {
    std::cout << analysis_json(findings);
  } else {
    print_findings(findings);
  }
}

void append_number(std::string& to, double number) {
  std::array<char, 32> text{};
  to.append(text.data(), std::to_chars(text.begin(), text.end(), number).ptr);
}

}  // namespace cli
