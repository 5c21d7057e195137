#include "cli/analysis/sources.hpp"

#include <charconv>

#include "cli/usage_error.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

SignalRequest quadrature_of(SignalRequest signal) {
  if (!signal.column.empty()) {
    throw UsageError(
        "--iq takes two signals side by side; give the first one's number with --channel, not "
        "--column");
  }
  signal.channel = signal.channel.value_or(1) + 1;
  signal.chosen_by = "--iq";
  signal.preview = nullptr;
  return signal;
}

/// A number counts as the other signal's does: among a table's columns, or among its signals.
SignalRequest reference_of(SignalRequest signal, std::string_view name) {
  std::int64_t number = 0;
  const bool is_channel = signal.channel &&
                          std::from_chars(name.begin(), name.end(), number).ptr == name.end() &&
                          number > 0;
  signal.channel = is_channel ? std::optional(number) : std::nullopt;
  signal.column = is_channel ? "" : name;
  signal.chosen_by = "--reference";
  signal.preview = nullptr;
  return signal;
}

}  // namespace

std::vector<std::unique_ptr<Source>> open_sources(const AnalysisRequest& request) {
  std::vector<std::unique_ptr<Source>> sources;
  if (!request.is_iq && request.reference.empty()) {
    sources.push_back(open_signal(open_input(request.signal), request.signal));
    return sources;
  }
  SignalRequest first =
      request.is_iq ? request.signal : reference_of(request.signal, request.reference);
  const SignalRequest second = request.is_iq ? quadrature_of(first) : request.signal;
  if (request.is_iq) first.channel = first.channel.value_or(1);

  const InputFile file = open_input(first);
  const SignalInfo& a = sources.emplace_back(open_signal(file, first))->info;
  if (request.is_iq && a.is_complex) return sources;
  const SignalInfo& b = sources.emplace_back(open_signal(file, second))->info;
  if (a.part == b.part) {
    throw UsageError("--reference names the same signal as --column or --channel; name two");
  }
  if (a.rate != b.rate) {
    throw UsageError((a.rate ? b : a).part +
                     " is the table's time; give --reference and --column two of its signals");
  }
  if (request.is_iq && lower_case(a.part) == "column \"q\"") std::swap(sources[0], sources[1]);
  return sources;
}

}  // namespace cli
