#include "interop/mpi/group.hpp"

#include <sstream>

namespace crossfft::mpi {
namespace {

void require_running() {
  int initialized = 0;
  MPI_Initialized(&initialized);
  if (initialized == 0 || is_finalized()) {
    refuse("MPI is not running; use distributed plans between MPI_Init and MPI_Finalize");
  }
}

/// The ranks that have this thread's latest shared failure, for as long as its exception lives.
thread_local std::weak_ptr<MPI_Group> failed_together;

class SharedFailure : public Error {
 public:
  SharedFailure(Errc code, const std::string& message, MPI_Comm ranks)
      : Error(code, message), ranks_(new MPI_Group, [](MPI_Group* group) {
          if (!is_finalized()) MPI_Group_free(group);
          delete group;
        }) {
    MPI_Comm_group(ranks, ranks_.get());
    failed_together = ranks_;
  }

 private:
  std::shared_ptr<MPI_Group> ranks_;
};

bool have_all_failed(MPI_Comm ranks) {
  const auto failed = failed_together.lock();
  if (!failed) return false;
  MPI_Group members = MPI_GROUP_NULL;
  MPI_Group others = MPI_GROUP_NULL;
  MPI_Comm_group(ranks, &members);
  MPI_Group_difference(members, *failed, &others);
  int count = 0;
  MPI_Group_size(others, &count);
  MPI_Group_free(&members);
  if (count > 0) MPI_Group_free(&others);
  return count == 0;
}

/// Its code as a character, then its cause.
std::string encoded(const std::exception_ptr& failure) {
  const auto with = [](Errc code, std::string_view cause) {
    return static_cast<char>(code) + std::string(cause);
  };
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    return with(error.code(), core::cause(error.what()));
  } catch (const std::bad_alloc&) {
    return with(Errc::out_of_memory, "there is not enough host memory");
  } catch (const std::exception& error) {
    return with(Errc::backend_failure, error.what());
  } catch (...) {
    return with(Errc::backend_failure, "the custom policy threw an exception");
  }
}

}  // namespace

bool is_finalized() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  return finalized != 0;
}

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  core::fail(Errc::backend_failure, "MPI failed: ", text.data());
}

Group::Group(MPI_Comm handle) : handle_(handle) {
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
}

Group::~Group() {
  if (is_in_touch()) MPI_Comm_free(&handle_);
}

Group Group::copy_of(MPI_Comm ranks) {
  require_running();
  if (ranks == MPI_COMM_NULL) refuse("the communicator is MPI_COMM_NULL");
  int is_inter = 0;
  check(MPI_Comm_test_inter(ranks, &is_inter));
  if (is_inter != 0) {
    refuse("the communicator joins two groups; merge them with MPI_Intercomm_merge");
  }
  MPI_Comm copy = MPI_COMM_NULL;
  check(MPI_Comm_dup(ranks, &copy));
  return Group(copy);
}

Group Group::split(Index colour) const {
  MPI_Comm part = MPI_COMM_NULL;
  check(MPI_Comm_split(handle_, static_cast<int>(colour), rank_, &part));
  return Group(part);
}

Group Group::node() const {
  MPI_Comm part = MPI_COMM_NULL;
  check(MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part));
  return Group(part);
}

Index Group::most(Index value) const {
  require_running();
  check(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, handle_));
  return value;
}

Index Group::sum(Index value) const {
  check(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_SUM, handle_));
  return value;
}

void Group::barrier() const { check(MPI_Barrier(handle_)); }

// No collective would do, since a rank in haste could not leave one unfinished.
void Group::part(bool is_unwinding) noexcept {
  if (!is_in_touch()) return;
  const bool in_haste = is_unwinding && !have_all_failed(handle_);
  for (int other = 0; other < size_; ++other) {
    if (other == rank_) continue;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_BYTE, other, in_haste ? 1 : 0, handle_, &request);
    MPI_Request_free(&request);
  }
  is_deserted_ = in_haste && size_ > 1;
  for (int other = 0; other < size_ && !in_haste; ++other) {
    if (other == rank_) continue;
    MPI_Status status{};
    MPI_Recv(nullptr, 0, MPI_BYTE, other, MPI_ANY_TAG, handle_, &status);
    is_deserted_ |= status.MPI_TAG == 1;
  }
}

std::string Group::broadcast(std::string text, int root) const {
  int length = static_cast<int>(text.size());
  check(MPI_Bcast(&length, 1, MPI_INT, root, handle_));
  text.resize(length);
  check(MPI_Bcast(text.data(), length, MPI_CHAR, root, handle_));
  return text;
}

void Group::agree(const std::exception_ptr& failure) const {
  const auto first = static_cast<int>(size_ - most(failure ? size_ - rank_ : 0));
  if (first == size_) return;
  const std::string text = broadcast(first == rank_ ? encoded(failure) : "", first);
  fail(static_cast<Errc>(text[0]), core::text("on rank ", first, ", ", text.substr(1)));
}

void Group::fail(Errc code, const std::string& cause) const {
  throw SharedFailure(code, "crossfft: " + cause, handle_);
}

void Group::require_same(const std::vector<Argument>& arguments) const {
  std::string own;
  for (const Argument& argument : arguments) own.append(argument.value).push_back('\n');
  std::istringstream first(broadcast(own, 0));
  together([&] {
    for (const auto& [name, value] : arguments) {
      if (std::string theirs; std::getline(first, theirs) && theirs != value) {
        refuse(name, " is ", value, ", but on rank 0 it is ", theirs,
               "; all ranks must give the same");
      }
    }
  });
}

}  // namespace crossfft::mpi
