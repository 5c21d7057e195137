#include "routes/cpu/host_scratch.hpp"
#include "routes/gpu/device_route.hpp"

namespace crossfft::routes {
namespace {

class CpuFromDeviceRoute final : public DeviceRoute {
 public:
  CpuFromDeviceRoute(const Gpu& gpu, const Cpu& cpu, Computation work, Sites sites)
      : DeviceRoute(gpu, work, sites) {
    const Site anywhere{Memory::device, false};  // copies take any alignment
    if (sites.in.memory == Memory::device) {
      // An operation may read two signals as the planes of one array.
      const core::Element own{core::precision_of(work.in.element), work.in.element.parts};
      fetched_ = packed(work.operation ? own : work.transforms.read_element(), work.in.extents);
      fetch_ = make_pipelined_route(gpu, copy_problem(work.in, fetched_), {anywhere, {}});
      result_offset_ = fetched_.storage_bytes();
      work = work.moved_to(fetched_, work.out);
      work.transforms.may_overwrite_input = true;
      sites.in = {};
    }
    if (sites.out.memory == Memory::device) {
      const Layout copy = packed(core::unsplit(work.out.element), work.out.extents);
      send_ = make_pipelined_route(gpu, copy_problem(copy, work.out), {{}, anywhere});
      work = work.moved_to(work.in, copy);
      sites.out = {};
    }
    scratch_.reserve(result_offset_ + (send_ ? work.out.storage_bytes() : 0),
                     "a copy of the GPU's data");
    transform_ = make_cpu_route(cpu, work, sites);
  }

  Index alignment() const override { return fetch_ && send_ ? 1 : transform_->alignment(); }
  Index held_bytes() const override { return scratch_.bytes() + transform_->held_bytes(); }

 private:
  void run_checked(Array in, Array out) const override {
    const HostScratch::Lease scratch = scratch_.lease();
    const Data source = fetch_ ? fetched_.in_storage(scratch.get()) : in.host;
    const Data result = send_ ? Data{scratch.get() + result_offset_} : out.host;
    if (fetch_) fetch_->run(in.host, source);
    transform_->run(source, result);
    if (send_) send_->run(result, out.host);
  }

  std::unique_ptr<Route> fetch_, transform_, send_;
  Layout fetched_;
  Index result_offset_ = 0;
  HostScratch scratch_;
};

}  // namespace

std::unique_ptr<Route> make_cpu_from_device_route(const Gpu& gpu, const Cpu& cpu,
                                                  const Computation& work, Sites sites) {
  return std::make_unique<CpuFromDeviceRoute>(gpu, cpu, work, sites);
}

}  // namespace crossfft::routes
