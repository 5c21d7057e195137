// What the spectral operations share: each moves in frames along the axis that follows its arrays'
// batch axes. A tile has just one of those, its channels.
#pragma once

#include "core/problem/validate.hpp"
#include "routes/steps/steps.hpp"

namespace crossfft::spectral {

using core::Computation;
using core::Data;
using core::Dims;
using core::Element;
using core::Index;
using core::Layout;
using core::Parts;
using core::precision_of;
using core::Problem;
using core::Scalar;
using core::StepPtr;
using core::width_of;
using routes::Chain;
using routes::Place;
using routes::Placed;

/// Unit u reads `reach` inputs from `start + u * in_step`, and writes `out_step` outputs from
/// `u * out_step`. Either stretch may go past its array.
struct Framing {
  Index units = 1;
  Index start = 0;
  Index in_step = 1;
  Index reach = 1;
  Index out_step = 1;
  Index least_units = 1;         ///< in a tile, where neighbours repeat each other's work
  Index accumulators = 0;        ///< if not 0, tiles share that many stretches of the output
  bool channels_differ = false;  ///< in what is done to them
  Index reflected = 0;  ///< inputs past each end that mirror those within; zeros follow them

  Index inputs_for(Index count) const { return (count - 1) * in_step + reach; }
};

/// Some channels and units. Its arrays are cut to what there is.
struct Tile {
  Index first_channel;  ///< 0 unless the operation tells its channels apart
  Index units;
  Index missing;  ///< inputs before the array's start; below 0 if all lie past its end
  Layout in, out;
  core::Aligned aligned;  ///< at the start of each channel

  Index channels() const { return in.extents[0]; }
};

class FramedOperation : public core::Operation {
 public:
  core::Tiles cut(const Computation& work, const Cut& cut, core::StepFactory& factory) const final;
  std::size_t batch_rank(const Computation& work) const final {
    return framing_.channels_differ ? 0 : work.transforms.batch_rank - 1;
  }
  const Framing& framing() const { return framing_; }

 protected:
  /// `table` is the one array of constants that the steps need, if any.
  FramedOperation(const Framing& framing, core::TablePtr table)
      : framing_(framing), table_(std::move(table)) {}

  const core::TablePtr& table() const { return table_; }

  virtual StepPtr step(const Tile& tile, core::StepFactory& factory,
                       const std::byte* table) const = 0;

  /// All the inputs that the tile's units read: where they lie if they are all there and `suits`,
  /// or else a packed copy, with those `parts` and with what the framing has for the rest.
  Placed whole_input(const Tile& tile, bool suits, Parts parts, core::StepFactory& factory,
                     Chain& chain) const;

  /// The same as a fuser takes them, which may spare the copy. They are `element`s if they must be.
  struct Fed {
    Place place;
    core::Channels samples;
  };
  Fed fused_input(const Tile& tile, const core::Fuser& fuser, Element element,
                  core::StepFactory& factory, Chain& chain) const;

 private:
  bool reflects(const Tile& tile) const;

  Framing framing_;
  core::TablePtr table_;
};

/// Adds a step that writes packed results, and a copy if the output is not packed.
void add_packed_output(StepPtr step, Place from, const Layout& out, core::StepFactory& factory,
                       Chain& chain);

/// A batch of unscaled transforms, and room in a chain for both its sides.
struct TransformArrays {
  /// In place on a device, whose cache then holds twice as much. The CPU has room for both.
  TransformArrays(const Problem& transforms, const core::StepFactory& factory, Chain& chain);
  TransformArrays(Problem transforms, Place from, Place to)
      : problem(std::move(transforms)), in(from), out(to) {}

  Problem problem;
  Place in, out;
};

/// `shape` is {channels, units, lengths...}.
Problem transforms_of(core::Type type, bool inverse, Scalar precision, const Dims& shape,
                      bool in_place);

/// The same transforms, with those batch axes in place of their channels.
Problem in_batch_axes(const Problem& transforms, std::span<const Index> extents);

/// The units in each channel.
inline Index units_of(const Problem& transforms) {
  return transforms.shape[transforms.batch_rank - 1];
}

}  // namespace crossfft::spectral
