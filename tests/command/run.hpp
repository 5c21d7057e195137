#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "tests/support/check.hpp"
#include "tests/support/files.hpp"

namespace testing {

using nlohmann::json;

struct Outcome {
  int status;
  std::string out, error;
};

/// Runs the command with these arguments, as a shell reads them.
Outcome run(const std::string& arguments);

/// The JSON answer of a command that must succeed in silence.
json answer(const std::string& arguments);

/// That it ends with `status`, prints nothing, and has `words` in its complaint.
void check_fails(int status, const std::string& words, const std::string& arguments);

}  // namespace testing
