#include "routes/cpu/host_route.hpp"

#include <cstdio>
#include <cstring>
#include <mutex>

namespace crossfft::routes {

HostRoute::~HostRoute() {
  try {
    if (failure_) std::rethrow_exception(failure_);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s; that was on a stream, whose output was set to NaN\n", error.what());
  }
}

void HostRoute::throw_queued_error() const {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void HostRoute::enqueue(Data in, Data out, core::QueueId queue) const {
  throw_queued_error();
  const std::optional<int> owner = platform_.owner_of(queue);
  if (!owner) return run(in, out);  // no GPU has started, so there is nothing to wait for
  core::Device& device = platform_.device(*owner);
  const core::DeviceScope scope(device);
  const bool repeats = device.capture_id(queue) != 0;

  std::unique_lock lock(mutex_);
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
    const core::FloatModeScope scope(&call.mode);
    route.run(call.in, call.out);
  } catch (...) {
    failure = std::current_exception();
    route.spoil(call.out);
  }
  const std::lock_guard lock(route.mutex_);
  if (!route.failure_) route.failure_ = failure;
  if (!call.repeats) route.calls_.erase(call.place);
}

// Allocates nothing, since a lack of memory is the likely error. All ones are NaN in any precision.
void HostRoute::spoil(Data out, std::size_t axis) const {
  const Index bytes = bytes_of(out_.element);
  if (axis == out_.rank()) {
    std::memset(out.re, 0xff, bytes);
    if (out.im != nullptr) std::memset(out.im, 0xff, bytes);
    return;
  }
  for (Index i = 0; i < out_.extents[axis]; ++i) {
    spoil(out + i * out_.strides[axis] * bytes, axis + 1);
  }
}

}  // namespace crossfft::routes
