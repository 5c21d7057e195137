// How a file was understood, in place of its analysis.
#include <iostream>

#include "cli/analysis/recording.hpp"
#include "cli/json_answers.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

void read_through(Recording& recording, Preview& preview) {
  constexpr std::size_t shown = 5;
  const cf::View<double> block = recording.next_block<double>();
  const std::size_t width = recording.width();
  std::vector<std::string> first;
  for (std::size_t i = 0; i < std::min<std::size_t>(block.size(), shown * width); ++i) {
    if (i % width == 0) first.emplace_back();
    first.back() += (i % width == 0 ? "" : " ") + number_text(block.data()[i], 9);
  }
  const SignalInfo info = recording.info();
  preview.emplace_back("signal", info.part.empty() ? "the only one" : info.part);
  if (!info.signal_unit.empty()) preview.emplace_back("unit", info.signal_unit);
  preview.emplace_back("rate", info.rate ? number_text(*info.rate, 9) + ' ' + info.unit : "none");
  preview.emplace_back("first samples", listed(first));
  while (!recording.next_block<double>().empty()) continue;
  preview.emplace_back("samples", std::to_string(recording.samples()));
}

void print_preview(const Preview& preview, const Notes& notes, bool as_json) {
  if (as_json) {
    std::cout << preview_json(preview, notes);
    return;
  }
  constexpr std::size_t indent = 15;
  for (const auto& [topic, line] : preview) {
    std::cout << topic << std::string(indent - topic.size(), ' ') << printable(line) << '\n';
  }
  for (const std::string& note : notes) std::cout << "note: " << printable(note) << '\n';
}

}  // namespace

void run_preview(AnalysisRequest request, bool as_json) {
  Preview preview;
  request.signal.preview = &preview;
  try {
    Recording recording(request);
    read_through(recording, preview);
    print_preview(preview, recording.info().notes, as_json);
  } catch (const std::runtime_error&) {
    // What was understood up to a refusal often shows its cause.
    print_preview(preview, {}, as_json);
    std::cout.flush();
    throw;
  }
}

}  // namespace cli
