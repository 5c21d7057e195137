#include "backends/cuda/cufft_habits.hpp"

#include <algorithm>

#include "backends/cuda/fused/steps.hpp"
#include "core/kernels/remap.hpp"
#include "core/problem/primes.hpp"

namespace crossfft::cuda {
namespace {

using core::Data;
using core::Index;
using core::KiB;
using core::Layout;
using core::MiB;
using core::Problem;
using core::Type;

// At some odd lengths cuFFT packs two real rows into one complex transform, so that a NaN, or a
// loud row's rounding, reaches another row. No rule says at which, so each plan is tested.
bool may_mix_rows(const Problem& problem) {
  return problem.has_half_spectrum() && problem.shape.back() % 2 == 1 && problem.batch() > 1;
}
constexpr Index largest_radix = 127;  // beyond it cuFFT convolves, which always pairs rows
constexpr Index most_tested_bytes = 256 * MiB;

/// Runs `fft` with NaN in its first transform and looks at the others.
bool mixes_rows(core::Device& device, const Problem& problem, const core::Step& fft) {
  const Layout first_input = problem.in.axes(problem.batch_rank, problem.in.rank());
  const Layout first_outputs = problem.out.axes(0, problem.batch_rank);
  const Layout gathered = core::packed(first_outputs.element, first_outputs.extents);
  const Index array_bytes = std::max(problem.in.storage_bytes(), problem.out.storage_bytes());
  const Index arrays_bytes = array_bytes * (problem.in_place ? 1 : 2);

  const auto queue = make_queue(device, false);
  const auto memory = allocate(
      device, arrays_bytes + gathered.storage_bytes() + fft.scratch_bytes(), Memory::device);
  const Data in{memory.get()};
  const Data out = in + (arrays_bytes - array_bytes);
  const Data firsts = in + arrays_bytes;
  std::vector<std::byte> found(gathered.span_bytes());
  run_and_wait(device, queue.get(), [&] {
    device.fill(in.re, arrays_bytes, std::byte{0}, queue.get());
    device.fill(in.re, first_input.span_bytes(), std::byte{0xff}, queue.get());
    fft.enqueue(in, out, firsts.re + gathered.storage_bytes(), queue.get());
    device.launch(make_remap(first_outputs, gathered), out, firsts, queue.get());
    device.copy({found.data(), firsts.re, std::ssize(found)}, queue.get());
  });
  // Zeros of either sign have no other bit set.
  return std::any_of(found.begin() + core::bytes_of(gathered.element), found.end(),
                     [](std::byte b) { return (b & std::byte{0x7f}) != std::byte{0}; });
}

/// It reads short strided transforms coalesced, several at a time. For little data, a kernel that
/// repacks costs more to launch than it saves.
bool is_strided_well(const Problem& p, const Layout& side) {
  const bool short_channels = p.rank() == 1 && p.points() <= 4096 && p.batch_rank > 0 &&
                              side.strides[p.batch_rank - 1] == 1;
  return short_channels || side.span_bytes() <= MiB;
}

/// Real transforms use their arrays as work space, so they get only layouts known to keep gaps.
/// cuFFT reads and writes past real rows that lie as in place, whether or not they are.
bool suits_cufft(const Problem& p, const Layout& side, Memory memory) {
  const auto many = as_many(side, p.batch_rank);
  if (!many) return false;
  if (side.is_packed()) return true;
  if (p.type == Type::c2c) {
    return many->stride == 1 || (memory == Memory::device && is_strided_well(p, side));
  }
  const bool real = side.element.parts == core::Parts::real;
  const Problem padded = packed_problem(p, true);
  if (real && side.same_places(p.type == Type::r2c ? padded.in : padded.out)) {
    return p.in_place && is_standard_in_place(p);
  }
  return p.type == Type::r2c && many->stride == 1 && p.rank() == 1 &&
         (!real || many->distance % 2 == 0);
}

class Cufft final : public core::GpuLibrary {
 public:
  Figures figures() const override {
    return {.runtime = "CUDA",
            .start_seconds = 0.7,
            .plan_seconds = 0.003,
            .max_rank = 3,
            .single_pass_bytes = 64 * KiB,
            .short_row_bytes = KiB};
  }

  // Across PCIe, it must read each byte once and write each once.
  bool reads_directly(const Problem& p, Memory memory) const override {
    return suits_cufft(p, p.in, memory) && (memory == Memory::device || p.rank() == 1 ||
                                            core::largest_prime_factor(p.points()) <= 7);
  }
  bool writes_directly(const Problem& p, Memory memory) const override {
    return suits_cufft(p, p.out, memory) &&
           (memory == Memory::device ||
            (p.rank() == 1 && p.item_bytes() <= figures().single_pass_bytes));
  }

  // Little enough to be tested, or to keep its element counts within 32 bits.
  Index most_bytes(const Problem& p) const override {
    return may_mix_rows(p) ? most_tested_bytes / 4 : core::GiB;
  }

  bool fuses(const Problem& transforms) const override { return can_fuse(transforms); }
  bool scales(const Problem& p) const override { return can_scale(p); }
};

}  // namespace

const core::GpuLibrary& cufft_library() {
  static const auto* const library = new Cufft;
  return *library;
}

core::Planned<core::Step> plan_safely(core::Device& device, const Problem& problem,
                                      const std::function<core::Planned<core::Step>()>& plan) {
  if (problem.has_half_spectrum() && problem.shape.back() == 1) {
    return core::Declined{"cuFFT has no real transform of one point", true};
  }
  if (!may_mix_rows(problem)) return plan();
  if (core::largest_prime_factor(problem.shape.back()) <= largest_radix &&
      problem.in.span_bytes() + problem.out.span_bytes() <= most_tested_bytes) {
    auto planned = plan();
    if (!planned.plan || !mixes_rows(device, problem, *planned.plan)) return planned;
  }
  return core::Declined{"cuFFT would mix the rows of this batch", true};
}

}  // namespace crossfft::cuda
