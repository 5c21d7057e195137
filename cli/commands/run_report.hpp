// What `crossfft run --report` says.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "interop/fftw3/ledger.hpp"

namespace cli {

struct RunReport {
  struct Runs {
    std::uint64_t count = 0;
    double seconds = 0;

    void add(const Runs& more) { *this = {count + more.count, seconds + more.seconds}; }
  };

  struct Row {
    std::string name{}, reason{};
    std::uint64_t plans = 0;
    crossfft::fftw3::BySide<Runs> sides{};

    Runs all() const;
  };

  int status = 0;  ///< the program's, as are the seconds
  double seconds = 0;
  Runs gpu_planning{};
  std::vector<Row> transforms{};  ///< those that took longest first
};

RunReport read_ledger(const crossfft::fftw3::Ledger& ledger, int status, double seconds);

/// It has no name or reason.
RunReport::Row total_of(std::span<const RunReport::Row> rows);

std::string run_text(const RunReport& report);

}  // namespace cli
