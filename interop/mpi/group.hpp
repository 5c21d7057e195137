// Ranks that fail together.
#pragma once

#include <mpi.h>

#include <exception>
#include <string>
#include <vector>

#include "interop/mpi/layout/region.hpp"

namespace crossfft::mpi {

using interop::refuse;

/// For communicators whose errors return.
void check(int status);

/// Plans may outlive MPI, and then call it no more.
bool is_finalized();

struct Argument {
  std::string name, value;
};

/// Owns a communicator, so that no message of ours meets one of the program's. All but `rank`,
/// `size` and `is_in_touch` is collective.
class Group {
 public:
  static Group copy_of(MPI_Comm ranks);
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group();

  MPI_Comm handle() const { return handle_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

  /// The ranks of the same colour, in their order.
  Group split(Index colour) const;
  /// The ranks that share memory.
  Group node() const;

  Index most(Index value) const;
  Index sum(Index value) const;
  void barrier() const;

  /// Every rank's value, in their order.
  template <class T>
  std::vector<T> gather(const T& own) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(size_);
    check(MPI_Allgather(&own, sizeof(T), MPI_BYTE, all.data(), sizeof(T), MPI_BYTE, handle_));
    return all;
  }

  /// Before what the ranks share is released. A rank that an exception of its own is unwinding may
  /// be on its way to MPI_Abort. It waits for nobody, and then no rank of the group `is_in_touch`.
  void part(bool is_unwinding) noexcept;
  /// Whether a destructor may still make collective calls.
  bool is_in_touch() const { return !is_deserted_ && !is_finalized(); }

  /// For a failure that every rank has found by itself.
  [[noreturn]] void fail(Errc code, const std::string& cause) const;

  /// Throws on every rank if any has a failure, which is that of the lowest.
  void agree(const std::exception_ptr& failure) const;

  /// Runs `work`, which must not communicate, and throws everywhere if it throws anywhere.
  template <class Work>
  void together(const Work& work) const {
    std::exception_ptr failure;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    agree(failure);
  }

  /// Throws unless every rank gives the same values.
  void require_same(const std::vector<Argument>& arguments) const;

 private:
  explicit Group(MPI_Comm handle);

  std::string broadcast(std::string text, int root) const;

  MPI_Comm handle_;
  int rank_ = 0;
  int size_ = 0;
  bool is_deserted_ = false;
};

}  // namespace crossfft::mpi
