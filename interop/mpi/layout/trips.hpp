// Which axes are transformed in which division of the array, so that the exchanges are few.
#pragma once

#include "interop/mpi/layout/problem.hpp"

namespace crossfft::mpi {

/// An axis is long enough to be cut into chunks if each rank has this much of it.
constexpr Index enough_planes = 8;
/// What divides rows leaves this much of each together, if it can.
constexpr Index run_bytes = 1 * core::KiB;

/// A transform along some axes, of data that is divided so that they are whole.
struct Hop {
  Division division;
  Axes axes;
};

/// One or two hops that each chunk takes on its way from one whole array to another. The first trip
/// starts from the input; each ends in the output's division.
using Trip = std::vector<Hop>;

std::vector<Trip> trips_of(const Problem& problem);

}  // namespace crossfft::mpi
