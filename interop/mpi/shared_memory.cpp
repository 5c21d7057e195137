#include "interop/mpi/shared_memory.hpp"

#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "core/system/limits.hpp"

namespace crossfft::mpi {
namespace {

/// In the folder where MPI keeps its windows.
void require_file_space(Index bytes) {
  const char* const named = std::getenv("OMPI_MCA_osc_sm_backing_directory");
  const char* const folder = named != nullptr ? named : "/dev/shm";
  struct statvfs space {};
  if (access(folder, W_OK) != 0 || statvfs(folder, &space) != 0) {
    core::fail(Errc::unsupported, folder, " cannot be written");
  }
  const auto free = static_cast<Index>(space.f_bavail * space.f_frsize);
  if (bytes <= free || space.f_blocks == 0) return;  // or it has no limit
  core::fail(Errc::out_of_memory, folder, " has only ", core::bytes_text(free), " free, but needs ",
             core::bytes_text(bytes));
}

class Window final : public SharedMemory {
 public:
  explicit Window(const Group& near) : near_(near) {}

  ~Window() override {
    pins_.clear();
    if (window_ == MPI_WIN_NULL || is_finalized()) return;
    if (near_.is_in_touch()) {
      MPI_Win_unlock_all(window_);
      MPI_Win_free(&window_);
    } else {
      madvise(segment(near_.rank()), bytes_, MADV_REMOVE);  // only the handle need stay
    }
  }

  void open(const Ranks& ranks, Index bytes, core::Device* gpu) {
    bytes_ = core::round_up(std::max<Index>(bytes, 1), page_);
    require_space(ranks);
    allocate(ranks.all);
    const std::vector<Index> sizes = near_.gather(bytes_);
    ranks.all.together([&] { commit(); });
    ranks.all.together([&] {
      for (int member = 0; gpu != nullptr && member < near_.size(); ++member) {
        pins_.push_back(
            detail::pin({segment(member), static_cast<std::size_t>(sizes[member]), Memory::host}, 1,
                        gpu->index()));
        if (!pins_.back()) core::fail(Errc::backend_failure, "the shared window cannot be pinned");
      }
    });
  }

  void meet() const override {
    check(MPI_Win_sync(window_));
    near_.barrier();
    check(MPI_Win_sync(window_));
  }

 private:
  /// If a rank cannot make or map its window, MPI hangs, aborts or leaves a bus error for later.
  void require_space(const Ranks& ranks) const {
    const Index own = near_.size() > 1 ? bytes_ + page_ : 0;
    const Index window = near_.sum(own);
    const Index on_node = ranks.node.sum(own);
    ranks.all.together([&] {
      if (window == 0) return;
      const Index margin =
          window / 16 + ranks.node.size() * 4 * core::MiB;  // for MPI's own messages
      require_file_space(on_node + margin);
      if (core::can_map(window + margin)) return;
      core::fail(Errc::out_of_memory, "the limit on address space leaves no room for a window of ",
                 core::bytes_text(window));
    });
  }

  void allocate(const Group& all) {
    MPI_Info apart = MPI_INFO_NULL;
    MPI_Info_create(&apart);
    MPI_Info_set(apart, "alloc_shared_noncontig", "true");  // each segment near its own cores
    MPI_Errhandler callers = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(near_.handle(), &callers);
    MPI_Comm_set_errhandler(near_.handle(), MPI_ERRORS_RETURN);
    void* start = nullptr;
    MPI_Win made = MPI_WIN_NULL;
    const int status = MPI_Win_allocate_shared(bytes_ + page_, 1, apart, near_.handle(),
                                               static_cast<void*>(&start), &made);
    MPI_Comm_set_errhandler(near_.handle(), callers);
    MPI_Errhandler_free(&callers);
    MPI_Info_free(&apart);
    if (near_.most(status == MPI_SUCCESS ? 0 : 1) == 0) {
      window_ = made;
      check(MPI_Win_lock_all(MPI_MODE_NOCHECK, window_));
      for (int member = 0; member < near_.size(); ++member) {
        MPI_Aint size = 0;
        int unit = 0;
        check(MPI_Win_shared_query(window_, member, &size, &unit, static_cast<void*>(&start)));
        segments_.push_back(static_cast<std::byte*>(start) +
                            -reinterpret_cast<std::uintptr_t>(start) % page_);
      }
    }
    all.together([&] { check(status); });
  }

  /// Takes the pages now, when a shortage is still an error and not a signal.
  void commit() const {
    constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, which kernels before 5.14 refuse
    if (madvise(segment(near_.rank()), bytes_, populate_write) == 0 || errno == EINVAL) return;
    core::fail(Errc::out_of_memory, "there is no room for ", core::bytes_text(bytes_),
               " of shared memory");
  }

  const Group& near_;
  Index page_ = sysconf(_SC_PAGESIZE);
  Index bytes_ = 0;
  MPI_Win window_ = MPI_WIN_NULL;
  std::vector<std::shared_ptr<void>> pins_;
};

class PeerMemory final : public SharedMemory {
 public:
  PeerMemory(const Group& near, core::Device& gpu) : near_(near), gpu_(gpu) {}

  ~PeerMemory() override {
    for (std::byte* const opened : segments_) {
      if (opened != own_.get()) gpu_.close_shared(opened);
    }
    // Without this meeting, the driver keeps the memory until the last neighbour has closed it.
    if (near_.is_in_touch()) MPI_Barrier(near_.handle());
  }

  void open(const Group& all, Index bytes) {
    core::MemoryHandle handle{};
    all.together([&] {
      const core::DeviceScope scope(gpu_);
      own_ = {gpu_.allocate_shared(std::max<Index>(bytes, 1), handle), {&gpu_}};
    });
    const std::vector<core::MemoryHandle> handles = near_.gather(handle);
    all.together([&] {
      const core::DeviceScope scope(gpu_);
      for (int member = 0; member < near_.size(); ++member) {
        segments_.push_back(member == near_.rank() ? own_.get()
                                                   : gpu_.open_shared(handles[member]));
      }
    });
  }

  void meet() const override { near_.barrier(); }

 private:
  const Group& near_;
  core::Device& gpu_;
  core::DeviceMemory own_;
};

}  // namespace

std::unique_ptr<SharedMemory> share_host_memory(const Ranks& ranks, Index bytes,
                                                core::Device* gpu) {
  auto window = std::make_unique<Window>(ranks.near);
  window->open(ranks, bytes, gpu);
  return window;
}

std::unique_ptr<SharedMemory> share_device_memory(const Ranks& ranks, Index bytes,
                                                  core::Device& gpu) {
  auto memory = std::make_unique<PeerMemory>(ranks.near, gpu);
  memory->open(ranks.all, bytes);
  return memory;
}

}  // namespace crossfft::mpi
