// Ways to divide an array among ranks.
#pragma once

#include <optional>
#include <vector>

#include "interop/mpi/layout/region.hpp"

namespace crossfft::mpi {

/// Each rank's region. Together they hold every element once.
using Division = std::vector<Region>;

/// The first of the regions that have the most elements.
const Region& largest(const Division& division);

/// Whether each rank holds the same elements in both.
bool are_same(const Division& a, const Division& b);

/// Divided along at most two of the axes `across`, as evenly as can be.
Division even_division(const Region& array, Axes across, Index ranks);

/// The ranks that share lines along the axes `gathered` divide those lines among themselves, along
/// the axes `across`. So each exchanges with few others. Nothing if the ranks do not form such
/// groups, as they do in a grid.
std::optional<Division> regrouped(const Division& division, const Region& array, Axes gathered,
                                  Axes across);

}  // namespace crossfft::mpi
