#include "interop/mpi/messages.hpp"

namespace crossfft::mpi {

void Batch::start() {
  // MPI_Startall would keep no order.
  for (MPI_Request& request : requests_) check(MPI_Start(&request));
}

bool Batch::is_done() {
  int done = 1;
  if (requests_.empty()) return true;
  check(MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done,
                    MPI_STATUSES_IGNORE));
  return done != 0;
}

void Batch::wait() {
  if (requests_.empty()) return;
  check(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
}

Requests::~Requests() {
  if (is_finalized()) return;
  for (auto& entry : requests_) MPI_Request_free(&entry.second);
}

Batch Requests::prepare(const std::vector<Message>& messages) {
  constexpr Index most_bytes = core::GiB;  // MPI counts in int
  std::vector<MPI_Request> batch;
  for (const auto& [is_sent, peer, tag, start, bytes] : messages) {
    for (Index done = 0; done < bytes; done += most_bytes) {
      std::byte* const data = *start.array + start.offset + done;
      const auto count = static_cast<int>(std::min(most_bytes, bytes - done));
      const std::tuple key{is_sent, peer, tag, data, count};
      if (!requests_.contains(key)) {
        MPI_Request made = MPI_REQUEST_NULL;
        check(is_sent ? MPI_Send_init(data, count, MPI_BYTE, peer, tag, ranks_.handle(), &made)
                      : MPI_Recv_init(data, count, MPI_BYTE, peer, tag, ranks_.handle(), &made));
        requests_[key] = made;
      }
      batch.push_back(requests_[key]);
    }
  }
  return Batch(std::move(batch));
}

}  // namespace crossfft::mpi
