/* As much of MPI as the manual's fragments name, so that they compile where there is none. */
#pragma once

using MPI_Comm = struct Communicator*;
extern MPI_Comm MPI_COMM_WORLD;
