#include "routes/cpu/host_scratch.hpp"
#include "routes/gpu/device_route.hpp"

namespace crossfft::routes {
namespace {

class CpuFromDeviceRoute final : public DeviceRoute {
 public:
  CpuFromDeviceRoute(const Gpu& gpu, const Cpu& cpu, const Problem& problem, Sites sites)
      : DeviceRoute(gpu, problem, sites) {
    const Site anywhere{Memory::device, false};  // copies take any alignment
    Problem inner = problem;
    inner.in_place = false;
    if (sites.in.memory == Memory::device) {
      inner.in = packed(problem.read_element(), problem.in.extents);
      inner.may_overwrite_input = true;
      fetch_ = make_chunked_route(gpu, copy_problem(problem.in, inner.in), {anywhere, {}});
      result_offset_ = inner.in.storage_bytes();
      sites.in = {};
    }
    if (sites.out.memory == Memory::device) {
      inner.out = packed(problem.operation ? problem.out.element : problem.written_element(),
                         problem.out.extents);
      send_ = make_chunked_route(gpu, copy_problem(inner.out, problem.out), {{}, anywhere});
      sites.out = {};
    }
    scratch_.reserve(result_offset_ + (send_ ? inner.out.storage_bytes() : 0),
                     "a copy of the GPU's data");
    transform_ = make_cpu_route(cpu, inner, sites);
  }

  Index alignment() const override { return fetch_ && send_ ? 1 : transform_->alignment(); }
  Index held_bytes() const override { return scratch_.bytes() + transform_->held_bytes(); }

 private:
  void run_checked(Array in, Array out) const override {
    const HostScratch::Lease scratch = scratch_.lease();
    const Data source = fetch_ ? Data{scratch.get()} : in.host;
    const Data result = send_ ? Data{scratch.get() + result_offset_} : out.host;
    if (fetch_) fetch_->run(in.host, source);
    transform_->run(source, result);
    if (send_) send_->run(result, out.host);
  }

  std::unique_ptr<Route> fetch_, transform_, send_;
  Index result_offset_ = 0;
  HostScratch scratch_;
};

}  // namespace

std::unique_ptr<Route> make_cpu_from_device_route(const Gpu& gpu, const Cpu& cpu,
                                                  const Problem& problem, Sites sites) {
  return std::make_unique<CpuFromDeviceRoute>(gpu, cpu, problem, sites);
}

}  // namespace crossfft::routes
