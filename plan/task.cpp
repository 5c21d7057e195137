#include "plan/task.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>

#include "core/system/failure.hpp"
#include "core/system/float_mode.hpp"
#include "core/system/fork.hpp"
#include "core/system/host.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft {

struct detail::TaskState {
  std::function<void()> work;
  std::exception_ptr failure;
  std::atomic<bool> done{false};
  femode_t mode = core::float_mode();
  std::uint32_t generation = core::fork_generation();

  bool is_inherited() const { return generation != core::fork_generation(); }

  void finish() const {
    if (!is_inherited()) done.wait(false);
  }

  void run() noexcept {
    try {
      const core::FloatModeScope scope(&mode);
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    work = nullptr;  // lets go of the plan while its caller is still there to wait
    done = true;
    done.notify_all();
  }
};

namespace {

using detail::TaskState;

// Enough to overlap the CPU and both ways of PCIe; each task brings its own helpers.
constexpr int most_runners = 8;

class TaskQueue {
 public:
  void push(const std::shared_ptr<TaskState>& task) {
    std::unique_lock lock(mutex_);
    if (unfinished_ >= runners_ && runners_ < most_runners &&
        core::start_thread([this] { serve(); })) {
      ++runners_;
    }
    if (runners_ == 0) {
      lock.unlock();
      return task->run();
    }
    waiting_.push_back(task);
    ++unfinished_;
    pushed_.notify_one();
  }

 private:
  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex_);; --unfinished_) {
      pushed_.wait(lock, [this] { return !waiting_.empty(); });
      const std::shared_ptr<TaskState> task = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      core::spread_over_cores();
      task->run();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable pushed_;
  std::deque<std::shared_ptr<TaskState>> waiting_;
  int runners_ = 0;
  int unfinished_ = 0;
};

}  // namespace

Task plan::start_task(std::function<void()> work) {
  auto state = std::make_shared<TaskState>();
  state->work = std::move(work);
  core::of_this_process<TaskQueue>().push(state);
  return Task(std::move(state));
}

Task& Task::operator=(Task&& other) noexcept {
  if (state_) state_->finish();
  state_ = std::exchange(other.state_, nullptr);
  return *this;
}

Task::~Task() {
  if (state_) state_->finish();
}

bool Task::ready() const noexcept { return !state_ || state_->done || state_->is_inherited(); }

void Task::wait() const {
  if (!state_) return;
  state_->finish();
  if (!state_->done) {
    core::fail(Errc::unsupported,
               "the task was running when the process forked, and goes on only in the parent");
  }
  if (state_->failure) std::rethrow_exception(state_->failure);
}

}  // namespace crossfft
