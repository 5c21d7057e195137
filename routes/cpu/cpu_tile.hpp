#pragma once

#include <optional>
#include <vector>

#include "core/kernels/remap.hpp"
#include "routes/cpu/cpu.hpp"
#include "routes/vendor_problem.hpp"

namespace crossfft::routes {

/// One tile on the CPU: gather, transform, scale and scatter, each only if needed.
class CpuTile {
 public:
  static DirectSides direct_sides(const Problem& problem, Sites sites);

  CpuTile(const Cpu& cpu, const Problem& problem, DirectSides direct, bool streaming, int threads);

  Index scratch_bytes() const { return scratch_bytes_; }

  void run(Data in, Data out, std::byte* scratch) const {
    if (is_plain_) return fft_->run(in.re, out.re);
    run_composed(in, out, scratch);
  }

 private:
  /// Rescales the first or last points along one axis of an orthogonal DCT or DST.
  struct EndWeight {
    Index offset;
    core::HostRemap scale;
  };
  static std::vector<EndWeight> end_weights(const Problem& problem, const Layout& side, bool input);

  void run_composed(Data in, Data out, std::byte* scratch) const;

  std::unique_ptr<core::CpuFft> fft_;
  core::StepPtr instead_;  // the general engine's, if the other has declined
  bool is_plain_ = false;
  bool out_is_direct_ = false;
  int threads_;
  Index result_offset_ = 0;
  Index scratch_bytes_ = 0;
  std::optional<core::HostRemap> gather_, finish_;
  std::vector<EndWeight> in_weights_, out_weights_;
};

}  // namespace crossfft::routes
