#pragma once

#include <stdexcept>

namespace cli {

/// The command line is at fault, not the data or the machine.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace cli
