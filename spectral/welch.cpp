// Welch's method: tiles add their segments' powers to a few sums, which are then averaged.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "plan/plan_state.hpp"
#include "spectral/operations.hpp"

namespace crossfft::spectral {
namespace {

constexpr Index sum_bytes = sizeof(double);

constexpr Index least_segments_per_sum = 8;
constexpr Index busy_gpu_threads = Index{1} << 16;

class Averaging final : public core::Operation {
 public:
  explicit Averaging(const core::Average& kernel) : kernel_(kernel) {}

  const char* name() const override { return "an average"; }
  std::size_t batch_rank(const Computation& /*work*/) const override { return 0; }

  core::Tiles cut(const Computation& work, const Cut& /*cut*/,
                  core::StepFactory& factory) const override {
    const auto make = [kernel = kernel_, &factory](const Layout& /*in*/,
                                                   const Layout& out) mutable {
      kernel.channel_stride = out.strides[0];
      kernel.bin_stride = out.strides[1];
      return factory.kernel(kernel);
    };
    return {{{work.in, work.out, make}}, 1, [](Index) { return core::Tiling::Tile{}; }};
  }

 private:
  core::Average kernel_;
};

class Welch final : public SegmentingOperation {
 public:
  /// The window has unit energy, so that the bins are about as large as the samples.
  Welch(const Segments& segments, const Framing& framing, core::TablePtr window, double scale)
      : SegmentingOperation(segments, framing, std::move(window)), scale_(scale) {}

  const char* name() const override { return "Welch's spectrum"; }

  std::optional<Stages> stages(const Computation& work, const Room& room) const override {
    const auto [accumulators, most_sums_bytes, on_device, is_fused] = room;
    const Index channels = work.out.extents[0];
    const Index bins = work.out.extents[1];
    const Index most_rows =
        std::clamp<Index>(most_sums_bytes / (channels * bins * sum_bytes), 1,
                          core::ceil_div(framing().units, least_segments_per_sum));
    Framing summing = framing();
    summing.accumulators = on_device ? accumulators : std::min(accumulators, most_rows);
    summing.out_step =
        on_device && !is_fused
            ? std::max<Index>(std::min(most_rows / accumulators, busy_gpu_threads / bins), 1)
            : 1;
    const Index rows = summing.accumulators * summing.out_step;

    Stages stages{work, transforms_of(core::Type::c2c, false, Scalar::f64, {1, 1, 1}, false)};
    stages.summing.out = core::packed({Scalar::f64}, {channels, rows, bins});
    stages.summing.operation = std::make_shared<Welch>(segments(), summing, table(), scale_);
    stages.finishing.in = stages.summing.out;
    stages.finishing.out = work.out;
    const core::Mirrored mirrored = segments().mirrored(work.transforms.read_element());
    stages.finishing.operation = std::make_shared<Averaging>(
        core::Average{work.out.element.scalar, channels, rows, bins, mirrored,
                      scale_ / static_cast<double>(framing().units)});
    return stages;
  }

 private:
  StepPtr step(const Tile& tile, core::StepFactory& factory,
               const std::byte* window) const override {
    const Index parts =
        std::min(tile.out.extents[1], core::ceil_div(tile.units, least_segments_per_sum));
    const core::SumPowers sums{precision_of(tile.in.element), tile.channels(), tile.units,
                               tile.out.extents[2],           parts,           tile.out.strides[0]};
    return spectra(tile, sums, factory, window);
  }

  double scale_;
};

}  // namespace

const Decision& add_power(const detail::PlanState& plan, const detail::RawView& samples,
                          double weight, std::vector<double>& sums) {
  std::vector<double> power(sums.size());
  const detail::Operand out{{power.data(), power.size()}};
  plan.run({samples}, out, nullptr);
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * power[i];
  return plan.route_for({samples}, out).shown;
}

core::Description describe_welch(Element in, Scalar results, const Arrays& arrays,
                                 Segments segments) {
  const Index channels = channels_of(arrays.shape, 1);
  segments = segments.shrunk_to(arrays.shape.back());
  segments.edges = Edges::none;
  const Index count = segments.count(arrays.shape.back());
  Problem transforms = segment_transforms(segments, in, false, channels, count);
  core::Side source = core::input_side(in, arrays.shape, arrays.in_strides);
  core::Side result = core::output_side(
      {results}, with_extents(arrays.shape, 1, {segments.bins(in)}), arrays.out_strides);

  const std::vector<double> window = segments.window();
  const double gain = segments.gain(window);
  const double norm =
      std::sqrt(std::inner_product(window.begin(), window.end(), window.begin(), 0.0));
  const Framing framing{.units = count, .in_step = segments.hop(), .reach = segments.length};
  return describe(
      std::move(source), std::move(result), arrays.shape.size() > 1, std::move(transforms),
      std::make_shared<Welch>(segments, framing, segments.window_table(window, 1 / norm, in),
                              std::pow(norm / gain, 2)));
}

}  // namespace crossfft::spectral
