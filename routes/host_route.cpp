#include "routes/host_route.hpp"

#include <mutex>

namespace crossfft::routes {

void HostRoute::enqueue(Data in, Data out, core::QueueId queue) const {
  if (platform_.device_count() == 0) return run(in, out);  // so there is no queue to wait for
  core::Device& device = platform_.device(0);
  const core::DeviceScope scope(device);
  const bool repeats = device.capture_id(queue) != 0;

  std::unique_lock lock(mutex_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  const auto call = calls_.insert(calls_.end(), {this, in, out, repeats});
  call->place = call;
  lock.unlock();
  try {
    device.call(run_queued, &*call, queue);
  } catch (...) {
    lock.lock();
    calls_.erase(call);
    throw;
  }
}

void HostRoute::run_queued(void* context) noexcept {
  const Call& call = *static_cast<const Call*>(context);
  const HostRoute& route = *call.route;
  std::exception_ptr failure;
  try {
    route.run(call.in, call.out);
  } catch (...) {
    failure = std::current_exception();
  }
  const std::lock_guard lock(route.mutex_);
  if (failure) route.failure_ = failure;
  if (!call.repeats) route.calls_.erase(call.place);
}

}  // namespace crossfft::routes
