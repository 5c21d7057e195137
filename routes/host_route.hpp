#pragma once

#include <exception>
#include <list>

#include "core/fork.hpp"
#include "routes/route.hpp"

namespace crossfft::routes {

/// A route that the CPU runs alone. On a queue it runs as a host function.
class HostRoute : public Route {
 public:
  explicit HostRoute(core::Platform& platform) : platform_(platform) {}

  void enqueue(Data in, Data out, core::QueueId queue) const final;
  Index alignment() const final { return core::HostFft::alignment; }

 private:
  struct Call {
    const HostRoute* route;
    Data in, out;
    bool repeats;  ///< a graph may run it again
    std::list<Call>::iterator place{};
  };
  static void run_queued(void* context) noexcept;

  core::Platform& platform_;
  mutable core::ForkSafeMutex mutex_;
  mutable std::list<Call> calls_;
  mutable std::exception_ptr failure_;  // of a queued call, for the next one to report
};

}  // namespace crossfft::routes
