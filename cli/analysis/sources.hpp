#pragma once

#include "cli/analysis/request.hpp"

namespace cli {

/// The one signal that is asked for; or I and Q; or a reference and the response to it.
std::vector<std::unique_ptr<Source>> open_sources(const AnalysisRequest& request);

}  // namespace cli
