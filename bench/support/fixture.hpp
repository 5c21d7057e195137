// The arrays on which contenders race, and the check of what each computes.
#pragma once

#include <array>

#include "bench/support/job.hpp"
#include "bench/support/mean.hpp"
#include "core/system/timing.hpp"

namespace bench {

using cf::core::Runner;

struct Contender {
  Runner run;
  cf::Decision decision{};
};

class Fixture {
 public:
  /// Noise in each kind of memory that the machine has, `bytes` to a side.
  explicit Fixture(Index bytes);
  /// In pageable memory alone, which starts `offset` bytes into a page.
  Fixture(Index bytes, Index offset);

  void* in(cf::Memory memory) { return side(0, memory).data(); }
  void* out(cf::Memory memory) { return side(1, memory).data(); }

  /// Makes the input valid for `job`, and finds some of its results by direct sums.
  void prepare(const Job& job);

  Contender crossfft(const Job& job, cf::Options options);

  /// Throws unless `run` gives the prepared job's results.
  void check(const Job& job, const Runner& run);

  /// Checks each runner, and returns their median seconds.
  std::vector<double> race(const Job& job, const std::vector<Runner>& runners,
                           const cf::core::RaceRules& rules);

 private:
  struct Probe {
    Index offset;  ///< bytes into the output
    double expected;
  };

  cf::View<std::byte> side(std::size_t output, cf::Memory memory);

  std::array<std::vector<std::byte>, 2> vectors_;
  std::array<cf::View<std::byte>, 2> pageable_;
  std::array<cf::Buffer<std::byte>, 2> pinned_, on_device_;
  std::vector<Probe> probes_;
};

/// Prints one row of a Markdown table.
void print_row(const std::vector<std::string>& cells);
void print_heading(const std::string& title, const std::vector<std::string>& columns);

std::string time_text(double seconds);
std::string ratio_text(double ratio);

}  // namespace bench
