// One rank's part of a schedule, for one pair of memories: its buffers and its local plans.
#pragma once

#include <map>

#include "interop/mpi/exchange.hpp"
#include "interop/mpi/schedule.hpp"

namespace crossfft::mpi {

/// What a plan's programs share.
struct Context {
  const Problem& problem;
  Options options;
  int rank;
  const Group &first_line, &second_line;
  Index chunk_bytes;
  bool uses_gpu;
};

class Program {
 public:
  /// Does not communicate.
  Program(const Context& context, Memory in, Memory out);

  /// Whether a view must be checked for where it lies. An exchange would not notice, but crash.
  bool uses_gpu() const { return own_memory_ != Memory::host; }

  /// Collective. A rank whose transform fails still makes every exchange, so that none waits for
  /// it, and returns the failure.
  std::exception_ptr run(const detail::RawView& in, const detail::RawView& out);

  const std::vector<const Decision*>& decisions() const { return decisions_; }

 private:
  /// An action, and the extents of its chunk.
  using Key = std::pair<const Action*, Triple>;

  template <class Visit>
  void for_each_action(const Visit& visit) const {
    for (const Phase& phase : phases_) {
      for (Round round{0, phase.rounds}; round.number < round.count; ++round.number) {
        for (const Action& action : phase.actions) visit(action, round);
      }
    }
  }

  void allocate();
  void plan(const Action& action, Round round);
  void transform(const Action& action, Round round) const;
  std::pair<Endpoint, Endpoint> endpoints_of(const Action& action, Round round) const;
  const Group* peers_of(const Action& action) const;

  std::vector<Block> blocks(const Placement& place, Round round) const;
  Memory memory_of(Store store) const;
  Key key_of(const Action& action, Round round) const;

  const Context& context_;
  const Problem& problem_;
  Memory in_memory_, out_memory_, own_memory_;
  std::vector<Phase> phases_;
  std::map<Store, Buffer<std::byte>> buffers_;
  std::map<Store, std::byte*> addresses_;
  Buffer<std::byte> packing_;
  std::map<Key, interop::AnyPlan> plans_;
  std::vector<const Decision*> decisions_;
};

}  // namespace crossfft::mpi
