#include "cli/commands/run_report.hpp"

#include <algorithm>
#include <sstream>

#include "cli/console.hpp"

namespace cli {
namespace {

using crossfft::fftw3::Ledger;

/// The longest first.
std::vector<const Ledger::Entry*> used_entries(const Ledger& ledger) {
  std::vector<const Ledger::Entry*> used;
  for (const Ledger::Entry& entry : ledger.entries) {
    if (entry.plans > 0) used.push_back(&entry);
  }
  if (ledger.others.plans > 0) used.push_back(&ledger.others);
  std::stable_sort(used.begin(), used.end(), [](const auto* a, const auto* b) {
    return a->fftw.nanoseconds + a->gpu.nanoseconds > b->fftw.nanoseconds + b->gpu.nanoseconds;
  });
  return used;
}

RunReport::Runs runs_of(const Ledger::Runs& runs) { return {runs.count, runs.seconds()}; }

std::vector<std::string> cells_of(const RunReport::Row& row, const std::string& why) {
  std::vector<std::string> cells{row.name, std::to_string(row.plans)};
  for (const RunReport::Runs& runs : {row.fftw, row.gpu}) {
    cells.push_back(std::to_string(runs.count));
    cells.push_back(runs.count > 0 ? time_text(runs.seconds) : "-");
  }
  cells.push_back(why);
  return cells;
}

}  // namespace

RunReport read_ledger(const Ledger& ledger, int status, double seconds) {
  RunReport report{status, seconds, runs_of(ledger.gpu_planning)};
  for (const Ledger::Entry* entry : used_entries(ledger)) {
    const bool has_run = entry->fftw.count + entry->gpu.count > 0;
    report.transforms.push_back({std::string(entry->name.get()),
                                 std::string(has_run ? entry->reason.get() : "it never ran"),
                                 entry->plans, runs_of(entry->fftw), runs_of(entry->gpu)});
  }
  return report;
}

RunReport::Row total_of(std::span<const RunReport::Row> rows) {
  RunReport::Row total;
  for (const RunReport::Row& row : rows) {
    total.plans += row.plans;
    total.fftw = {total.fftw.count + row.fftw.count, total.fftw.seconds + row.fftw.seconds};
    total.gpu = {total.gpu.count + row.gpu.count, total.gpu.seconds + row.gpu.seconds};
  }
  return total;
}

std::string run_text(const RunReport& report) {
  if (report.transforms.empty()) {
    return "crossfft: the program made no float or double plan through FFTW's shared library\n";
  }
  constexpr std::size_t most_rows = 20;
  const std::span transforms = report.transforms;
  const std::size_t listed = std::min(transforms.size(), most_rows);
  std::vector<std::vector<std::string>> rows{
      {"Transform", "Plans", "FFTW runs", "Time", "GPU runs", "Time", "Why"}};
  std::vector<std::string> reasons;
  for (const RunReport::Row& row : transforms.first(listed)) {
    const auto number = std::find(reasons.begin(), reasons.end(), row.reason) - reasons.begin();
    if (number == std::ssize(reasons)) reasons.push_back(row.reason);
    rows.push_back(cells_of(row, std::to_string(number + 1)));
  }
  if (listed < transforms.size()) {
    RunReport::Row rest = total_of(transforms.subspan(listed));
    rest.name = std::to_string(transforms.size() - listed) + " more";
    rows.push_back(cells_of(rest, ""));
  }

  const RunReport::Row all = total_of(transforms);
  std::ostringstream text;
  text << "crossfft: transforms took " << time_text(all.fftw.seconds + all.gpu.seconds)
       << " in a run of " << time_text(report.seconds) << "; "
       << (report.gpu_planning.count > 0
               ? "starting CUDA and planning there took " + time_text(report.gpu_planning.seconds)
               : "CUDA was never started")
       << "\n\n";
  print_table(rows, text);
  text << '\n';
  for (std::size_t i = 0; i < reasons.size(); ++i) text << i + 1 << ": " << reasons[i] << '\n';
  return text.str();
}

}  // namespace cli
