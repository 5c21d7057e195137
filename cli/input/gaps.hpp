#pragma once

#include "cli/input/source.hpp"

namespace cli {

/// Refuses or fills missing samples, and refuses infinite ones. A gap is filled along the line
/// between its neighbours, or at either end with the one that it has.
std::unique_ptr<Source> without_gaps(std::unique_ptr<Source> source, Gaps gaps);

}  // namespace cli
