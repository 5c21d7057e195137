#include "cli/commands/run_report.hpp"

#include <algorithm>
#include <sstream>

#include "cli/console.hpp"

namespace cli {
namespace {

using crossfft::fftw3::Ledger;
using Entries = std::vector<const Ledger::Entry*>;

struct Sum {
  std::uint64_t runs = 0;
  double seconds = 0;

  Json json() const { return {{"runs", runs}, {"seconds", seconds}}; }
  std::string time() const { return runs > 0 ? time_text(seconds) : "-"; }
};

struct Row {
  std::uint64_t plans = 0;
  Sum fftw, gpu;

  template <class Iterator>
  Row(Iterator first, Iterator end) {
    for (; first != end; ++first) {
      const Ledger::Entry& entry = **first;
      plans += entry.plans;
      fftw = {fftw.runs + entry.fftw.count, fftw.seconds + entry.fftw.seconds()};
      gpu = {gpu.runs + entry.gpu.count, gpu.seconds + entry.gpu.seconds()};
    }
  }

  std::vector<std::string> cells(const std::string& name, const std::string& why) const {
    return {name,        std::to_string(plans),    std::to_string(fftw.runs),
            fftw.time(), std::to_string(gpu.runs), gpu.time(),
            why};
  }
};

/// The longest first.
Entries used_entries(const Ledger& ledger) {
  Entries used;
  for (const Ledger::Entry& entry : ledger.entries) {
    if (entry.plans > 0) used.push_back(&entry);
  }
  if (ledger.others.plans > 0) used.push_back(&ledger.others);
  std::stable_sort(used.begin(), used.end(), [](const auto* a, const auto* b) {
    return a->fftw.nanoseconds + a->gpu.nanoseconds > b->fftw.nanoseconds + b->gpu.nanoseconds;
  });
  return used;
}

std::string reason_of(const Ledger::Entry& entry) {
  return std::string(entry.fftw.count + entry.gpu.count == 0 ? "it never ran" : entry.reason.get());
}

std::string json_report(const Ledger& ledger, const Entries& used, double seconds, int status) {
  Json transforms = Json::array();
  for (auto entry = used.begin(); entry != used.end(); ++entry) {
    const Row row(entry, entry + 1);
    transforms.push_back({{"transform", (*entry)->name.get()},
                          {"plans", row.plans},
                          {"fftw", row.fftw.json()},
                          {"gpu", row.gpu.json()},
                          {"reason", reason_of(**entry)}});
  }
  const Row all(used.begin(), used.end());
  return json_text({{"status", status},
                    {"seconds", seconds},
                    {"cuda_started", ledger.gpu_planning.count > 0},
                    {"gpu_planning_seconds", ledger.gpu_planning.seconds()},
                    {"plans", all.plans},
                    {"fftw", all.fftw.json()},
                    {"gpu", all.gpu.json()},
                    {"transforms", transforms}});
}

std::string text_report(const Ledger& ledger, const Entries& used, double seconds) {
  if (used.empty()) {
    return "crossfft: the program made no float or double plan through FFTW's shared library\n";
  }
  constexpr std::ptrdiff_t most_rows = 20;
  const auto rest = used.begin() + std::min(std::ssize(used), most_rows);
  std::vector<std::vector<std::string>> rows{
      {"Transform", "Plans", "FFTW runs", "Time", "GPU runs", "Time", "Why"}};
  std::vector<std::string> reasons;
  for (auto entry = used.begin(); entry != rest; ++entry) {
    const std::string reason = reason_of(**entry);
    const auto number = std::find(reasons.begin(), reasons.end(), reason) - reasons.begin();
    if (number == std::ssize(reasons)) reasons.push_back(reason);
    rows.push_back(
        Row(entry, entry + 1).cells(std::string((*entry)->name.get()), std::to_string(number + 1)));
  }
  if (rest != used.end()) {
    rows.push_back(Row(rest, used.end()).cells(std::to_string(used.end() - rest) + " more", ""));
  }

  const Row all(used.begin(), used.end());
  std::ostringstream text;
  text << "crossfft: transforms took " << time_text(all.fftw.seconds + all.gpu.seconds)
       << " in a run of " << time_text(seconds) << "; "
       << (ledger.gpu_planning.count > 0
               ? "starting CUDA and planning there took " + time_text(ledger.gpu_planning.seconds())
               : "CUDA was never started")
       << "\n\n";
  print_table(rows, text);
  text << '\n';
  for (std::size_t i = 0; i < reasons.size(); ++i) text << i + 1 << ": " << reasons[i] << '\n';
  return text.str();
}

}  // namespace

std::string report_of(const Ledger& ledger, double seconds, int status, bool as_json) {
  const Entries used = used_entries(ledger);
  return as_json ? json_report(ledger, used, seconds, status) : text_report(ledger, used, seconds);
}

}  // namespace cli
