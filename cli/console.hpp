// What several commands print for people to read.
#pragma once

#include <crossfft/decision.hpp>
#include <iostream>
#include <string>
#include <vector>

#include "cli/wording.hpp"

namespace cli {

/// In KiB or MiB, however large: "1536 MiB".
std::string size_text(std::int64_t bytes);

/// The first column is set to the left, the others to the right.
void print_table(const std::vector<std::vector<std::string>>& rows, std::ostream& to = std::cout);
void print_decision(const crossfft::Decision& decision);

/// A line that rewrites itself on a terminal's stderr, and is silent elsewhere.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(const std::string& words) const;
  void show(double done, const std::string& doing) const {
    show(std::to_string(static_cast<int>(100 * done)) + "% " + doing);
  }

 private:
  bool is_terminal_;
};

}  // namespace cli
