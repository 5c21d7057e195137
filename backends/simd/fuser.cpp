#include "backends/simd/fuser.hpp"

#include <cstring>

#include "backends/simd/rows/rows.hpp"
#include "backends/simd/sizes.hpp"
#include "core/kernels/host_kernels.hpp"
#include "core/system/float_mode.hpp"

namespace crossfft::simd {
namespace {

using core::Data;
using core::Problem;

/// By all the tiles of an operation.
struct Shared {
  const Kernels& kernels;
  RowsPtr forward{}, inverse{};
};

/// Room for a row on either side of its transform.
Index pitch_of(const Problem& transforms) {
  return core::round_up(transforms.item_bytes(), line_bytes);
}

/// Calls `work(channel, first, rows, prefetch)` for each group of rows. It fetches the bytes that
/// `next(channel, first, rows)` names for the group after, which may be in the next tile.
template <class Next, class Work>
void each_group(const Problem& transforms, Index group, Index work_per_row, const Next& next,
                const Work& work) {
  for (Index channel = 0; channel < transforms.shape[0]; ++channel) {
    for (Index first = 0; first < transforms.shape[1]; first += group) {
      const Index rows = std::min(group, transforms.shape[1] - first);
      if (work_per_row == 0) {
        work(channel, first, rows, nullptr);
        continue;
      }
      const auto [in, out] = next(channel, first + rows, rows);
      Prefetch ahead(in, out, rows * work_per_row);
      work(channel, first, rows, &ahead);
    }
  }
}

class SpectraStep final : public core::Step {
 public:
  SpectraStep(const Shared& shared, core::Spectra spectra, bool prefetches)
      : kernels_(shared.kernels),
        k_(std::move(spectra)),
        frames_(k_.frames(k_.transforms.points(), 0)),
        fft_(shared.forward.get()),
        pitch_(pitch_of(k_.transforms)),
        bins_(k_.transforms.out.extents.back()),
        work_(prefetches ? fft_->work() : 0) {
    if (std::holds_alternative<std::monostate>(k_.then)) {
      out_pitch_ = bins_ * kernels_.complex_bytes;
    }
    if (std::holds_alternative<core::Levels>(k_.then)) {
      out_pitch_ = bins_ * kernels_.complex_bytes / 2;
    }
  }

  Index scratch_bytes() const override { return fft_->scratch_bytes() + fft_->group() * pitch_; }

  void enqueue(Data in, Data out, std::byte* scratch, core::QueueId /*queue*/) const override {
    const Index size = core::bytes_of(frames_.from);
    const auto samples = [&](Index channel, Index frame) {
      return in.re + (channel * frames_.channel_stride + frame * frames_.hop) * size;
    };
    const auto results = [&](Index channel, Index frame) {
      return out.re + (channel * frames_.frames + frame) * out_pitch_;
    };
    std::byte* const block = scratch + fft_->scratch_bytes();
    const auto next = [&](Index channel, Index first, Index rows) {
      return std::pair<Prefetch::Bytes, Prefetch::Bytes>{
          {samples(channel, first - 1) + frames_.length * size, rows * frames_.hop * size},
          {results(channel, first), rows * out_pitch_}};
    };
    each_group(k_.transforms, fft_->group(), work_, next,
               [&](Index channel, Index first, Index rows, Prefetch* prefetch) {
                 for (Index row = 0; row < rows; ++row) {
                   const std::byte* from = samples(channel, first + row);
                   std::byte* const frame = block + row * pitch_;
                   if (frames_.from == core::Scalar::i16) {
                     kernels_.from_int16(std::exchange(from, frame), frame, frames_.length);
                   }
                   kernels_.window(frames_, from, frame);
                 }
                 if (std::holds_alternative<std::monostate>(k_.then)) {
                   return fft_->run(block, results(channel, first), rows, scratch, prefetch);
                 }
                 fft_->run(block, block, rows, scratch, prefetch);
                 if (const auto* const sum = std::get_if<core::SumPowers>(&k_.then)) {
                   double* const sums =
                       reinterpret_cast<double*>(out.re) + channel * sum->channel_stride;
                   return kernels_.add_powers(block, pitch_, rows, bins_, sums);
                 }
                 for (Index row = 0; row < rows; ++row) {
                   write_levels(block + row * pitch_, results(channel, first + row));
                 }
               });
  }

 private:
  void write_levels(std::byte* bins, std::byte* to) const {
    auto levels = std::get<core::Levels>(k_.then);
    if (levels.form == core::Levels::Form::power) {
      return kernels_.powers(bins, to, bins_, levels.mirrored);
    }
    levels.rows = 1;
    run_on_host(levels, {bins}, {to});
  }

  const Kernels& kernels_;
  core::Spectra k_;
  core::Frames frames_;
  const Rows* fft_;
  Index pitch_, bins_, work_, out_pitch_ = 0;
};

class OverlapSaveStep final : public core::Step {
 public:
  OverlapSaveStep(const Shared& shared, core::OverlapSave filter, bool prefetches)
      : kernels_(shared.kernels),
        k_(std::move(filter)),
        forward_(shared.forward.get()),
        inverse_(shared.inverse.get()),
        group_(std::min(forward_->group(), inverse_->group())),
        pitch_(pitch_of(k_.transforms)),
        block_offset_(std::max(forward_->scratch_bytes(), inverse_->scratch_bytes())),
        work_(prefetches ? forward_->work() + inverse_->work() : 0) {}

  Index scratch_bytes() const override { return block_offset_ + group_ * pitch_; }

  void enqueue(Data in, Data out, std::byte* scratch, core::QueueId /*queue*/) const override {
    const Index size = core::bytes_of(k_.transforms.read_element());
    const Index overlap = (k_.transforms.shape.back() - k_.hop) * size;
    const auto samples = [&](Index channel, Index row) {
      return in.re + (channel * k_.samples.channel_stride + row * k_.hop) * size;
    };
    const auto results = [&](Index channel, Index row) {
      return out.re + (channel * k_.outputs + row * k_.hop) * size;
    };
    std::byte* const block = scratch + block_offset_;
    const auto next = [&](Index channel, Index first, Index rows) {
      return std::pair<Prefetch::Bytes, Prefetch::Bytes>{
          {samples(channel, first) + overlap, rows * k_.hop * size},
          {results(channel, first), rows * k_.hop * size}};
    };
    each_group(k_.transforms, group_, work_, next,
               [&](Index channel, Index first, Index rows, Prefetch* prefetch) {
                 forward_->run(samples(channel, first), block, rows, scratch, prefetch);
                 const std::byte* const response =
                     k_.response + channel * k_.response_stride * kernels_.complex_bytes;
                 for (std::byte* bins = block; bins < block + rows * pitch_; bins += pitch_) {
                   kernels_.multiply(bins, response, bins, k_.transforms.out.extents.back(), false);
                 }
                 inverse_->run(block, block, rows, scratch, prefetch);
                 for (Index row = first; row < first + rows; ++row) {
                   std::memcpy(results(channel, row), block + (row - first) * pitch_ + overlap,
                               std::min(k_.hop, k_.outputs - row * k_.hop) * size);
                 }
               });
  }

 private:
  const Kernels& kernels_;
  core::OverlapSave k_;
  const Rows *forward_, *inverse_;
  Index group_, pitch_, block_offset_, work_;
};

class Fuser final : public core::Fuser {
 public:
  Fuser(core::Scalar precision, int threads)
      : planner_(precision), threads_(threads), shared_{planner_.kernels()} {}

  bool takes_any_samples() const override { return false; }

  core::StepPtr fuse(const core::Spectra& spectra) override {
    const Problem& p = spectra.transforms;
    if (!shared_.forward) {
      const bool keeps_bins = std::holds_alternative<std::monostate>(spectra.then);
      shared_.forward =
          plan(p, false, pitch_of(p), keeps_bins ? p.item_bytes() : pitch_of(p), !keeps_bins);
    }
    return std::make_shared<SpectraStep>(shared_, spectra, prefetches(p));
  }

  core::StepPtr fuse(const core::OverlapSave& filter) override {
    const Problem& p = filter.transforms;
    if (!shared_.forward) {
      shared_.forward =
          plan(p, false, filter.hop * core::bytes_of(p.read_element()), pitch_of(p), false);
      shared_.inverse = plan(p, true, pitch_of(p), pitch_of(p), true);
    }
    return std::make_shared<OverlapSaveStep>(shared_, filter, prefetches(p));
  }

 private:
  int threads_for(const Problem& p) const {
    return p.item_bytes() >= sizes::shared_bytes ? threads_ : 1;
  }
  bool prefetches(const Problem& p) const {
    return threads_for(p) == 1 && p.item_bytes() <= sizes::cached_row_bytes + line_bytes;
  }

  RowsPtr plan(const Problem& p, bool inverse, Index in_distance, Index out_distance,
               bool in_place) {
    constexpr Index usual_rows = 64;
    const core::FloatModeScope rounding(FE_DFL_MODE);
    const RowShape shape{p.shape.back(), inverse,      1,        usual_rows,
                         in_distance,    out_distance, in_place, threads_for(p)};
    return p.has_half_spectrum() ? real_rows(planner_, shape) : planner_.complex_rows(shape);
  }

  Planner planner_;
  int threads_;
  Shared shared_;
};

}  // namespace

std::unique_ptr<core::Fuser> make_fuser(core::Scalar precision, int threads) {
  return std::make_unique<Fuser>(precision, threads);
}

}  // namespace crossfft::simd
