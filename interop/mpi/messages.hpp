// What MPI carries between buffers of the plan, as persistent requests.
#pragma once

#include <map>

#include "core/companion.hpp"
#include "interop/mpi/group.hpp"

namespace crossfft::mpi {

struct Message {
  bool is_sent;  ///< or else received
  int peer, tag;
  companion::Copier::Address start;
  Index bytes;
};

/// Messages that start and end together. Between two ranks, those of one tag match in order.
class Batch {
 public:
  explicit Batch(std::vector<MPI_Request> requests = {}) : requests_(std::move(requests)) {}

  void start();
  /// MPI may move nothing unless it is called.
  bool is_done();
  void wait();

 private:
  std::vector<MPI_Request> requests_;
};

/// Owns the requests. Most rounds repeat the messages of the one before, and share them.
class Requests : public core::Interface {
 public:
  explicit Requests(const Group& ranks) : ranks_(ranks) {}
  ~Requests() override;

  /// The buffers must have their addresses by now. This does not communicate.
  Batch prepare(const std::vector<Message>& messages);

 private:
  const Group& ranks_;
  std::map<std::tuple<bool, int, int, std::byte*, int>, MPI_Request> requests_;
};

}  // namespace crossfft::mpi
