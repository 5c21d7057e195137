// What one rank copies, sends and receives in one round of an exchange.
#pragma once

#include "interop/mpi/messages.hpp"
#include "interop/mpi/stores.hpp"

namespace crossfft::mpi {

using companion::Copier;

/// In the order in which they happen.
struct Traffic {
  std::vector<Copier::Job> packing;    ///< into messages, and into a buffer that neighbours read
  std::vector<Message> messages;       ///< to and from all but the neighbours
  std::vector<Copier::Job> reading;    ///< from this rank and its neighbours, once they have met
  std::vector<Copier::Job> unpacking;  ///< out of messages
};

/// `number` tells apart the exchanges of a phase.
struct ExchangeRound {
  const Phase& phase;
  const Action& action;
  int number;
  Index round;
};

Traffic traffic_of(const ExchangeRound& exchange, const Problem& problem, const Ranks& ranks,
                   Stores& stores, Copier& copier);

}  // namespace crossfft::mpi
