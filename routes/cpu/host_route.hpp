#pragma once

#include <exception>
#include <list>

#include "core/system/float_mode.hpp"
#include "core/system/fork.hpp"
#include "routes/cpu/cpu.hpp"

namespace crossfft::routes {

/// A route that the CPU runs alone. On a queue it runs as a host function, which cannot fail the
/// queue: it leaves NaN in the output instead, and keeps the error until it is asked.
class HostRoute : public Route {
 public:
  HostRoute(const Cpu& cpu, Layout out)
      : platform_(cpu.platform), alignment_(cpu.engine.alignment()), out_(std::move(out)) {}
  ~HostRoute() override;

  void enqueue(Data in, Data out, core::QueueId queue) const final;
  void throw_queued_error() const final;
  Index alignment() const final { return alignment_; }

 private:
  struct Call {
    const HostRoute* route;
    Data in, out;
    bool repeats;  ///< a graph may run it again
    femode_t mode = core::float_mode();
    std::list<Call>::iterator place{};
  };
  static void run_queued(void* context) noexcept;
  void spoil(Data out, std::size_t axis = 0) const;

  core::Platform& platform_;
  Index alignment_;
  Layout out_;
  mutable core::ForkSafeMutex mutex_;
  mutable std::list<Call> calls_;
  mutable std::exception_ptr failure_;  // the first that nobody has heard of
};

}  // namespace crossfft::routes
