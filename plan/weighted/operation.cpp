#include "plan/weighted/operation.hpp"

#include <algorithm>

#include "routes/steps/steps.hpp"

namespace crossfft::plan {
namespace {

using core::Index;
using core::Layout;
using core::Problem;
using routes::Place;
using routes::Placed;

/// Factors, and their tables where the kernels read them.
class Product {
 public:
  Product(const std::optional<Factors>& factors, core::StepFactory& factory) {
    if (!factors) return;
    one_ = factors->one;
    one_.factors = factory.table(*factors->factors);
    if (factors->row_factors) one_.row_factors = factory.table(*factors->row_factors);
  }

  explicit operator bool() const { return one_.factors != nullptr; }
  const std::byte* factors() const { return one_.factors; }

  core::Multiply kernel(Index batch) const {
    core::Multiply all = one_;
    all.rows *= batch;
    return all;
  }

 private:
  core::Multiply one_;
};

/// The forward transforms between packed arrays.
Problem between_packed(Problem problem) {
  problem.out.extents =
      problem.type == core::Type::r2c ? core::halve_last(problem.shape) : problem.shape;
  return packed_problem(problem, false);
}

/// Transforms of one axis as a fuser takes them: in that many channels.
Problem in_channels(Problem problem, Index channels) {
  problem.shape = {channels, problem.batch() / channels, problem.points()};
  problem.batch_rank = 2;
  return between_packed(problem);
}

core::Fuser* fuser_for(const Problem& problem, core::StepFactory& factory) {
  const bool suits = problem.rank() == 1 && problem.type != core::Type::r2r;
  return suits ? factory.fuser(in_channels(problem, 1)) : nullptr;
}

bool is_one_run(const Layout& side) {
  return side.element.parts != core::Parts::split && side.is_packed();
}

/// Chains the steps of one tile.
class TileSteps {
 public:
  TileSteps(Problem tile, core::Aligned aligned, core::StepFactory& factory)
      : tile_(std::move(tile)),
        plain_(between_packed(tile_)),
        aligned_(aligned),
        factory_(factory),
        source_{Place::input, tile_.in},
        result_{Place::output, tile_.out} {}

  core::StepPtr make(const Product& in, const Product& response, const Product& out,
                     bool is_window) {
    // Weights need packed results, and a lone transform is never asked to work in place.
    const bool overwrites = tile_.in_place && !in && !response;
    if (overwrites || (out && !is_one_run(tile_.out))) set_result_aside();
    if (!is_window || !add_fused_window(in)) {
      if (in) weigh_input(in);
      if (!response) add_transform(plain_, source_, result_, aligned_);
      if (response && !add_fused_filter(response)) add_filter(response);
    }
    if (out) {
      const Place weighed = is_one_run(tile_.out) ? Place::output : result_.place;
      chain_->add(factory_.kernel(out.kernel(tile_.batch())), result_.place, weighed);
      result_.place = weighed;
    }
    if (result_.place != Place::output) {
      chain_->add(factory_.copy(result_.layout, tile_.out), result_.place, Place::output);
    }
    return chain_;
  }

 private:
  Placed temporary(const Layout& layout) {
    return {chain_->temporary(layout.span_bytes()), layout};
  }

  /// Returns where the input lies by then, as the transforms' own elements.
  Place set_input_aside(bool copies) {
    source_ = temporary(plain_.in);
    aligned_.in = true;
    if (copies) chain_->add(factory_.copy(tile_.in, plain_.in), Place::input, source_.place);
    return copies ? source_.place : Place::input;
  }

  void set_result_aside() {
    result_ = temporary(core::packed(core::unsplit(tile_.out.element), tile_.out.extents));
    aligned_.out = true;
  }

  void weigh_input(const Product& weights) {
    const Place from = set_input_aside(!tile_.in.same_places(plain_.in));
    chain_->add(factory_.kernel(weights.kernel(tile_.batch())), from, source_.place);
  }

  void add_transform(Problem problem, const Placed& from, const Placed& to, core::Aligned aligned) {
    problem.in = from.layout;
    problem.out = to.layout;
    problem.may_overwrite_input = from.place != Place::input;
    chain_->add(factory_.transform(problem, aligned), from.place, to.place);
  }

  void add_filter(const Product& response) {
    // Only Fourier transforms take int16.
    if (tile_.type == core::Type::r2r && source_.layout.element != plain_.in.element) {
      set_input_aside(true);
    }
    const Placed bins = temporary(plain_.out);
    add_transform(plain_, source_, bins, {aligned_.in, true});
    chain_->add(factory_.kernel(response.kernel(tile_.batch())), bins.place, bins.place);
    add_transform(packed_inverse(plain_), bins, result_, {true, aligned_.out});
  }

  struct FusedRows {
    core::Fuser& fuser;
    Problem transforms;
    core::Channels samples;
  };

  /// Readies the result, if the rows can be fused. Packed ones are the frames of one channel, and
  /// others are channels of one frame each.
  std::optional<FusedRows> prepare_fusing() {
    core::Fuser* const fuser = fuser_for(tile_, factory_);
    if (fuser == nullptr) return std::nullopt;
    const Layout& in = source_.layout;
    const bool is_whole = in.same_places(plain_.in);
    const auto rows = as_many(in, tile_.batch_rank);
    const bool are_channels = fuser->takes_any_samples() && rows && rows->stride == 1 &&
                              in.element.parts == plain_.in.element.parts && !tile_.in_place;
    if (!is_whole && !are_channels) return std::nullopt;
    if (!is_one_run(result_.layout)) set_result_aside();
    return FusedRows{*fuser,
                     in_channels(tile_, is_whole ? 1 : tile_.batch()),
                     {in.element.scalar, rows ? rows->distance : 0, 0,
                      is_whole ? in.count() : in.extents.back()}};
  }

  bool add_fused_filter(const Product& response) {
    const auto rows = prepare_fusing();
    if (!rows) return false;
    const Index length = tile_.points();
    const core::OverlapSave filter{rows->transforms, rows->samples, length,
                                   rows->transforms.shape[1] * length, response.factors()};
    chain_->add(rows->fuser.fuse(filter), source_.place, result_.place);
    return true;
  }

  bool add_fused_window(const Product& window) {
    const auto rows = prepare_fusing();
    if (!rows) return false;
    const Index length = tile_.points();
    const core::Spectra spectra{
        rows->transforms, rows->samples, length, length, false, window.factors(), {}};
    chain_->add(rows->fuser.fuse(spectra), source_.place, result_.place);
    return true;
  }

  Problem tile_, plain_;
  core::Aligned aligned_;
  core::StepFactory& factory_;
  std::shared_ptr<routes::Chain> chain_ = std::make_shared<routes::Chain>();
  Placed source_, result_;
};

}  // namespace

core::Tiles Weighted::cut(const core::Computation& work, const Cut& cut,
                          core::StepFactory& factory) const {
  const Problem whole = work.between_arrays();
  Index items = std::min(items_per_tile(whole, cut.bytes, cut.run_bytes),
                         cut.most_bytes / whole.item_bytes());
  if (cut.fused_bytes > 0 && is_fusible() && is_one_run(whole.in) && is_one_run(whole.out) &&
      fuser_for(whole, factory) != nullptr) {
    items = cut.fused_bytes / whole.item_bytes();
  }
  const core::Tiling tiling(whole, transforms_interfere(whole) ? whole.batch() : items);
  const core::Aligned aligned =
      tiling.keeps_alignment(whole.complex_bytes()) ? cut.aligned : core::Aligned{false, false};
  const Product before(products_.in, factory);
  const Product response(products_.response, factory);
  const Product after(products_.out, factory);

  // Through this the tiles keep the operation, and its tables, alive.
  core::Tiles tiles{{}, tiling.count(), [tiling, operation = work.operation](Index index) {
                      return tiling[index];
                    }};
  for (const Problem& shape : tiling.shapes()) {
    const auto make = [=, is_window = products_.is_window, &factory](const Layout& in,
                                                                     const Layout& out) {
      Problem tile = shape;
      tile.in = in;
      tile.out = out;
      return TileSteps(tile, aligned, factory).make(before, response, after, is_window);
    };
    tiles.shapes.push_back({shape.in, shape.out, make});
  }
  return tiles;
}

}  // namespace crossfft::plan
