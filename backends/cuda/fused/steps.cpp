#include "backends/cuda/fused/steps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/kernels/row_kernels.hpp"
#include "core/table.hpp"

namespace crossfft::cuda {
namespace {

using core::Data;
using core::Problem;
using core::Scalar;
using core::StepPtr;

constexpr Index shortest_fused = 64;  // samples
// Of a row. Fewer would read and write less than a sector of 32 bytes at a time.
constexpr int least_row_threads = 4;
// Small blocks wait less at their barriers, but each must move enough to repay its start.
constexpr int least_block_threads = 128;
constexpr int least_block_points = 1024;

template <class T>
const core::Table& roots() {
  static const auto* const table = [] {
    auto* const made = new core::Table(Index{root_levels} * most_row_threads * sizeof(T) * 2);
    auto* next = reinterpret_cast<core::Pair<T>*>(made->data());
    for (int level = 0; level < root_levels; ++level) {
      for (int k = 0; k < most_row_threads; ++k) {
        const long double angle = std::ldexp(-2 * std::numbers::pi_v<long double> * k, -level);
        *next++ = {static_cast<T>(std::cos(angle)), static_cast<T>(std::sin(angle))};
      }
    }
    return made;
  }();
  return *table;
}

/// The complex points of the transform that a block computes.
Index row_length(const Problem& p) { return p.points() / (p.has_half_spectrum() ? 2 : 1); }

bool suits_block(const Problem& p) {
  return p.type != core::Type::r2r && p.rank() == 1 &&
         std::has_single_bit(static_cast<std::uint64_t>(p.points())) && p.points() >= 2 &&
         row_length(p) <= longest_row;
}

/// Lays one problem's rows out in blocks.
class Blocks {
 public:
  Blocks(const Problem& p, int few_points) : complex_bytes_(static_cast<int>(p.complex_bytes())) {
    const auto length = static_cast<unsigned>(row_length(p));
    if (length < least_row_threads * most_thread_points) {
      rows_.thread_points = std::min(few_points, static_cast<int>(length));
    }
    rows_.log2_threads = std::countr_zero(length / rows_.thread_points);
    rows_.is_real = p.has_half_spectrum();
    threads_ = std::max(
        {1 << rows_.log2_threads, least_block_threads, least_block_points / rows_.thread_points});
  }

  BlockRows rows(const std::byte* table = nullptr) const {
    BlockRows rows = rows_;
    rows.roots = table;
    return rows;
  }

  int blocks_for(Index count) const {
    return static_cast<int>(core::ceil_div(count, threads_ >> rows_.log2_threads));
  }

  template <class Kernel>
  Launch launch(const Kernel& kernel, int blocks) const {
    const int shared = shared_sums + threads_ * (rows_.thread_points + 1);
    return {kernel, blocks, threads_, rows_.thread_points > 1 ? shared * complex_bytes_ : 0};
  }

 private:
  BlockRows rows_;
  int complex_bytes_, threads_;
};

/// One kernel, or two with scratch memory between them.
class FusedStep final : public core::Step {
 public:
  FusedStep(Launcher& launcher, core::Table::Copy roots, const Launch& first,
            const std::optional<Launch>& second = {}, Index scratch_bytes = 0)
      : launcher_(launcher),
        roots_(std::move(roots)),
        first_(first),
        second_(second),
        scratch_bytes_(scratch_bytes) {}

  Index scratch_bytes() const override { return scratch_bytes_; }

  void enqueue(Data in, Data out, std::byte* scratch, core::QueueId queue) const override {
    launcher_.start(first_, in.re, second_ ? scratch : out.re, queue);
    if (second_) launcher_.start(*second_, scratch, out.re, queue);
  }

 private:
  Launcher& launcher_;
  core::Table::Copy roots_;
  Launch first_;
  std::optional<Launch> second_;
  Index scratch_bytes_;
};

Signal signal_of(const core::Channels& samples, const Problem& transforms, Index length,
                 Index hop) {
  const int width = core::width_of(transforms.read_element());
  return {samples.scalar,
          static_cast<int>(transforms.shape[0]),
          static_cast<int>(transforms.shape[1]),
          static_cast<int>(width * length),
          -width * samples.missing,
          width * hop,
          width * samples.count,
          width * samples.channel_stride};
}

class BlockFuser final : public core::Fuser {
 public:
  BlockFuser(core::Device& device, Launcher& launcher)
      : launcher_(launcher), roots_(roots<float>().on(device)) {}

  bool takes_any_samples() const override { return true; }

  StepPtr fuse(const core::Spectra& spectra) override {
    const Problem& p = spectra.transforms;
    const Blocks blocks(p, most_thread_points);
    const Segments segments{blocks.rows(roots_.get()),
                            signal_of(spectra.samples, p, spectra.length, spectra.hop),
                            spectra.detrends, spectra.window};
    if (const auto* const sums = std::get_if<core::SumPowers>(&spectra.then)) {
      return summing(blocks, segments, *sums);
    }
    Spectrogram kernel{segments, {}};
    if (const auto* const levels = std::get_if<core::Levels>(&spectra.then)) {
      kernel.form = levels->form;
      kernel.inner_weight = static_cast<float>(levels->mirrored.weight(1));
      kernel.floor = levels->floor;
    }
    return step_of(blocks.launch(kernel, blocks.blocks_for(p.batch())));
  }

  StepPtr fuse(const core::OverlapSave& filter) override {
    const Problem& p = filter.transforms;
    const Blocks blocks(p, Convolution::few_points);
    const Convolution kernel{
        blocks.rows(roots_.get()), signal_of(filter.samples, p, p.points(), filter.hop),
        filter.response, filter.response_stride, filter.outputs * core::width_of(p.read_element())};
    return step_of(blocks.launch(kernel, blocks.blocks_for(p.batch())));
  }

 private:
  StepPtr step_of(const Launch& launch) {
    launcher_.prepare(launch);
    return std::make_shared<FusedStep>(launcher_, roots_, launch);
  }

  /// With just the blocks that run at once, which keep their sums in registers.
  StepPtr summing(const Blocks& blocks, const Segments& segments, const core::SumPowers& sums) {
    const int channels = segments.signal.channels;
    const Launch whole = blocks.launch(PartialPowers{segments, 1, sums.channel_stride}, channels);
    const int parts = std::min(launcher_.prepare(whole) / channels, blocks.blocks_for(sums.frames));
    if (parts <= 1) return step_of(whole);

    constexpr int sum_bytes = sizeof(double);
    const auto bins = static_cast<int>(sums.bins);
    const Launch adding{AddParts{parts, bins, sums.channel_stride},
                        channels * static_cast<int>(core::ceil_div(bins, AddParts::block_bins)),
                        most_row_threads, most_row_threads * sum_bytes};
    launcher_.prepare(adding);
    return std::make_shared<FusedStep>(
        launcher_, roots_,
        blocks.launch(PartialPowers{segments, parts, parts * sums.bins}, channels * parts), adding,
        sums.bins * channels * parts * sum_bytes);
  }

  Launcher& launcher_;
  core::Table::Copy roots_;
};

/// From row to row, in pairs of scalars. Nothing unless the rows are contiguous and aligned.
std::optional<Index> pitch_of(const Problem& p, const core::Layout& side) {
  const auto many = as_many(side, p.batch_rank);
  if (!many || many->stride != 1) return std::nullopt;
  if (side.element.parts != core::Parts::real) return many->distance;
  return many->distance % 2 == 0 ? std::optional(many->distance / 2) : std::nullopt;
}

}  // namespace

bool can_fuse(const Problem& transforms) {
  return transforms.precision() == Scalar::f32 && transforms.points() >= shortest_fused &&
         suits_block(transforms);
}

bool can_scale(const Problem& p) {
  return suits_block(p) && p.in_is_native() && p.out_is_native() && pitch_of(p, p.in) &&
         pitch_of(p, p.out) && (!p.in_place || is_standard_in_place(p));
}

std::unique_ptr<core::Fuser> make_fuser(core::Device& device, Launcher& launcher,
                                        const Problem& transforms) {
  if (!can_fuse(transforms)) return nullptr;
  // The longest rows need more shared memory than some GPUs have. The other kernels need as much.
  const Blocks blocks(transforms, most_thread_points);
  if (launcher.prepare(blocks.launch(PartialPowers{}, 1)) == 0) return nullptr;
  return std::make_unique<BlockFuser>(device, launcher);
}

StepPtr plan_scaled(core::Device& device, Launcher& launcher, const Problem& p) {
  if (!can_scale(p)) return nullptr;
  const Blocks blocks(p, ScaledRows::few_points);
  ScaledRows kernel{blocks.rows(),
                    p.precision(),
                    p.inverse,
                    static_cast<int>(p.batch()),
                    pitch_of(p, p.in).value_or(0),
                    pitch_of(p, p.out).value_or(0),
                    p.scale};
  if (launcher.prepare(blocks.launch(kernel, 1)) == 0) return nullptr;
  core::Table::Copy table =
      (p.precision() == Scalar::f32 ? roots<float>() : roots<double>()).on(device);
  kernel.rows.roots = table.get();
  return std::make_shared<FusedStep>(launcher, std::move(table),
                                     blocks.launch(kernel, blocks.blocks_for(p.batch())));
}

}  // namespace crossfft::cuda
