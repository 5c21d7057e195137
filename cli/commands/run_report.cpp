#include "cli/commands/run_report.hpp"

#include <algorithm>
#include <sstream>

#include "cli/console.hpp"

namespace cli {
namespace {

using crossfft::fftw3::Ledger;

RunReport::Runs runs_of(const Ledger::Runs& runs) { return {runs.count, runs.seconds()}; }

std::vector<std::string> cells_of(const RunReport::Row& row, const std::string& why) {
  std::vector<std::string> cells{row.name, std::to_string(row.plans)};
  for (const RunReport::Runs& runs : row.sides) {
    cells.push_back(std::to_string(runs.count));
    cells.push_back(runs.count > 0 ? time_text(runs.seconds) : "-");
  }
  cells.push_back(why);
  return cells;
}

}  // namespace

RunReport::Runs RunReport::Row::all() const {
  Runs sum;
  for (const Runs& runs : sides) sum.add(runs);
  return sum;
}

RunReport read_ledger(const Ledger& ledger, int status, double seconds) {
  RunReport report{status, seconds, runs_of(ledger.gpu_planning)};
  const auto add = [&](const Ledger::Entry& entry) {
    if (entry.plans == 0) return;
    RunReport::Row& row = report.transforms.emplace_back();
    std::ranges::transform(entry.runs, row.sides.begin(), runs_of);
    row.name = entry.name.get();
    row.reason = row.all().count > 0 ? entry.reason.get() : "it never ran";
    row.plans = entry.plans;
  };
  std::ranges::for_each(ledger.entries, add);
  add(ledger.others);
  std::ranges::stable_sort(report.transforms, std::greater(),
                           [](const RunReport::Row& row) { return row.all().seconds; });
  return report;
}

RunReport::Row total_of(std::span<const RunReport::Row> rows) {
  RunReport::Row total;
  for (const RunReport::Row& row : rows) {
    total.plans += row.plans;
    for (std::size_t side = 0; side < row.sides.size(); ++side) {
      total.sides[side].add(row.sides[side]);
    }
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
      {"Transform", "Plans", "FFTW runs", "Time", "simd runs", "Time", "GPU runs", "Time", "Why"}};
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

  std::ostringstream text;
  text << "crossfft: transforms took " << time_text(total_of(transforms).all().seconds)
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
