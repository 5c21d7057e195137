#include "spectral/framing.hpp"

#include <algorithm>
#include <map>

namespace crossfft::spectral {
namespace {

/// Channels that must go together for the memory that they share to be read in long runs.
Index interleaved_channels(const Layout& side, Index run_bytes) {
  const Index step = side.strides[0] * core::bytes_of(side.element);
  return step > 0 && side.strides[0] < side.strides[1] ? core::ceil_div(run_bytes, step) : 1;
}

Layout part_of(Layout side, Index channels, Index along) {
  side.extents[0] = channels;
  side.extents[1] = along;
  return side;
}

/// A framing as a grid of tiles: a row for each group of channels.
class Grid {
 public:
  /// What tells one shape of tile from another.
  struct Key {
    Index first_channel, channels, units, missing, inputs, outputs;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  Grid(const Framing& framing, const Computation& work, const core::Operation::Cut& cut,
       bool takes_turns)
      : framing_(framing),
        outer_in_(work.in.axes(0, work.transforms.batch_rank - 2)),
        outer_out_(work.out.axes(0, outer_in_.rank())),
        in_(work.in.axes(outer_in_.rank(), work.in.rank())),
        out_(work.out.axes(outer_in_.rank(), work.out.rank())),
        takes_turns_(takes_turns) {
    // A tile's input holds the gaps between its units too.
    const Index spread = std::max<Index>(framing.in_step / framing.reach, 1);
    const Index most = std::max<Index>(cut.most_bytes / work.transforms.item_bytes() / spread, 1);
    const Index wanted =
        std::clamp<Index>(cut.bytes / work.transforms.item_bytes() / spread, 1, most);
    const Index together =
        std::max(interleaved_channels(in_, cut.run_bytes),
                 framing.accumulators > 0 ? 1 : interleaved_channels(out_, cut.run_bytes));
    channels_ = std::min({in_.extents[0], std::max(together, wanted / framing.units), most});
    units_ = std::min(std::max(wanted / channels_, framing.least_units), framing.units);
  }

  Index groups() const { return core::ceil_div(in_.extents[0], channels_); }
  Index rows() const { return outer_in_.count() * groups(); }
  Index row_length() const { return core::ceil_div(framing_.units, units_); }

  Index run_length() const {
    return framing_.accumulators > 0 && !takes_turns_
               ? core::ceil_div(row_length(), framing_.accumulators)
               : 1;
  }

  std::pair<Key, core::Tiling::Tile> at(Index row, Index along) const {
    const Index outer = outer_in_.rank() > 0 ? row / groups() : 0;
    const Index channel = (row - outer * groups()) * channels_;
    const Index unit = along * units_;
    const Index units = std::min(units_, framing_.units - unit);
    const Index wanted = framing_.start + unit * framing_.in_step;
    const auto [input, inputs] = inputs_from(wanted, wanted + framing_.inputs_for(units));
    const Index output =
        (framing_.accumulators > 0 ? along / run_length() % framing_.accumulators : unit) *
        framing_.out_step;
    const Index outputs = std::min((framing_.accumulators > 0 ? 1 : units) * framing_.out_step,
                                   out_.extents[1] - output);
    const auto offset = [&](const Layout& around, const Layout& side, Index place) {
      Index elements = channel * side.strides[0] + place * side.strides[1];
      Index rest = outer;
      for (std::size_t axis = around.rank(); axis-- > 0; rest /= around.extents[axis]) {
        elements += rest % around.extents[axis] * around.strides[axis];
      }
      return elements * core::bytes_of(side.element);
    };
    return {{framing_.channels_differ ? outer * in_.extents[0] + channel : 0,
             std::min(channels_, in_.extents[0] - channel), units, input - wanted, inputs, outputs},
            {offset(outer_in_, in_, input), offset(outer_out_, out_, output)}};
  }

  Layout in_of(const Key& key) const { return part_of(in_, key.channels, key.inputs); }
  Layout out_of(const Key& key) const { return part_of(out_, key.channels, key.outputs); }

  /// Only tiles near an end differ from those in the middle.
  std::map<Key, std::size_t> shapes() const {
    std::map<Key, std::size_t> found;
    const Index row_step = framing_.channels_differ ? 1 : std::max<Index>(rows() - 1, 1);
    for (Index row = 0; row < rows(); row += row_step) {
      const auto is_inner = [&](Index along) {
        const Key key = at(row, along).first;
        found.emplace(key, found.size());
        return key.missing == 0 && key.inputs == framing_.inputs_for(units_) &&
               (framing_.accumulators > 0 || key.outputs == units_ * framing_.out_step) &&
               key.units == units_;
      };
      for (Index along = 0; along < row_length() && !is_inner(along);) ++along;
      for (Index along = row_length() - 1; along > 0 && !is_inner(along);) --along;
    }
    return found;
  }

 private:
  /// The first and the number of the inputs that exist, with those that a mirror image needs.
  std::pair<Index, Index> inputs_from(Index first, Index end) const {
    const Index all = in_.extents[1];
    const bool is_before = first < 0;
    if (end > all) first = std::min(first, all - 1 - framing_.reflected);
    if (is_before) end = std::max(end, 1 + framing_.reflected);
    first = std::max<Index>(first, 0);
    return {first, std::min(end, all) - first};
  }

  Framing framing_;
  Layout outer_in_, outer_out_;  // the batch axes before the channels
  Layout in_, out_;
  bool takes_turns_;        // whether neighbours have different sums
  Index channels_, units_;  // of a whole tile
};

/// Whether a tile needs no copy around a fused kernel.
bool lies_as_fused(const Computation& work, const Framing& framing) {
  const std::size_t channels = work.transforms.batch_rank - 2;
  return work.in.strides[channels + 1] == 1 && framing.reflected == 0 &&
         work.in.element.parts == work.transforms.read_element().parts &&
         (framing.accumulators > 0 || work.out.axes(channels, work.out.rank()).is_packed());
}

bool aligns_channels(const Layout& side, const Problem& transforms) {
  for (std::size_t axis = 0; axis + 1 < transforms.batch_rank; ++axis) {
    const Index step = side.strides[axis] * core::bytes_of(side.element);
    if (side.extents[axis] > 1 && step % transforms.complex_bytes() != 0) return false;
  }
  return true;
}

}  // namespace

core::Tiles FramedOperation::cut(const Computation& work, const Cut& cut,
                                 core::StepFactory& factory) const {
  Cut sizes = cut;
  if (cut.fused_bytes > 0 && is_fusible() && lies_as_fused(work, framing_) &&
      factory.fuser(work.transforms) != nullptr) {
    sizes.bytes = sizes.most_bytes = cut.fused_bytes;
  }
  const Grid grid(framing_, work, sizes, factory.is_device());
  const auto shapes = grid.shapes();
  const std::byte* const table = table_ ? factory.table(*table_) : nullptr;
  const core::Aligned aligned{cut.aligned.in && aligns_channels(work.in, work.transforms),
                              cut.aligned.out && aligns_channels(work.out, work.transforms)};
  core::Tiles tiles{std::vector<core::Tiles::Shape>(shapes.size()),
                    grid.rows() * grid.row_length(),
                    {},
                    grid.row_length(),
                    grid.run_length()};
  for (const auto& [key, number] : shapes) {
    tiles.shapes[number] = {
        grid.in_of(key), grid.out_of(key),
        [this, key = key, table, &factory, aligned](const Layout& in, const Layout& out) {
          return step({key.first_channel, key.units, key.missing, in, out, aligned}, factory,
                      table);
        }};
  }
  // Through this the tiles keep the operation, and its table, alive.
  tiles.at = [grid, shapes, operation = work.operation](Index index) {
    auto [key, tile] = grid.at(index / grid.row_length(), index % grid.row_length());
    tile.shape = shapes.at(key);
    return tile;
  };
  return tiles;
}

bool FramedOperation::reflects(const Tile& tile) const {
  return framing_.reflected > 0 &&
         (tile.missing != 0 || tile.in.extents[1] != framing_.inputs_for(tile.units));
}

Placed FramedOperation::whole_input(const Tile& tile, bool suits, Parts parts,
                                    core::StepFactory& factory, Chain& chain) const {
  const Layout& in = tile.in;
  const Index inputs = framing_.inputs_for(tile.units);
  if (suits && tile.missing == 0 && in.extents[1] == inputs) return {Place::input, in};

  const Layout whole =
      core::packed({precision_of(in.element), parts}, part_of(in, tile.channels(), inputs).extents);
  const Place copy = chain.temporary(whole.span_bytes());
  if (reflects(tile)) {
    const core::Reflect kernel{whole.element.scalar, in.element.scalar == Scalar::i16,
                               width_of(in.element), tile.channels(),
                               in.extents[1],        in.strides[0],
                               in.strides[1],        framing_.reflected,
                               -tile.missing,        inputs};
    chain.add(factory.kernel(kernel), Place::input, copy);
    return {copy, whole};
  }
  if (tile.missing != 0) chain.add(factory.zero(whole.span_bytes()), copy, copy);
  if (tile.missing >= 0 && tile.missing < inputs) {
    chain.add(factory.copy(in, part_of(whole, tile.channels(), inputs - tile.missing)),
              Place::input, copy, 0,
              tile.missing * whole.strides[1] * core::bytes_of(whole.element));
  }
  return {copy, whole};
}

FramedOperation::Fed FramedOperation::fused_input(const Tile& tile, const core::Fuser& fuser,
                                                  Element element, core::StepFactory& factory,
                                                  Chain& chain) const {
  const Layout& in = tile.in;
  if (fuser.takes_any_samples() && in.strides[1] == 1 && in.element.parts == element.parts &&
      !reflects(tile)) {
    return {Place::input, {in.element.scalar, in.strides[0], tile.missing, in.extents[1]}};
  }
  const auto [place, whole] =
      whole_input(tile, in.strides[1] == 1 && in.element == element, element.parts, factory, chain);
  return {place, {whole.element.scalar, whole.strides[0], 0, whole.extents[1]}};
}

void add_packed_output(StepPtr step, Place from, const Layout& out, core::StepFactory& factory,
                       Chain& chain) {
  const Layout rows = core::packed(out.element, out.extents);
  if (out.same_places(rows)) return chain.add(std::move(step), from, Place::output);
  const Place results = chain.temporary(rows.span_bytes());
  chain.add(std::move(step), from, results);
  chain.add(factory.copy(rows, out), results, Place::output);
}

Problem transforms_of(core::Type type, bool inverse, Scalar precision, const Dims& shape,
                      bool in_place) {
  Problem problem;
  problem.type = type;
  problem.inverse = inverse;
  problem.shape = shape;
  problem.batch_rank = 2;
  problem.out = {{precision}, type == core::Type::r2c ? core::halve_last(shape) : shape, {}};
  return packed_problem(problem, in_place);
}

Problem in_batch_axes(const Problem& transforms, std::span<const Index> extents) {
  Problem problem = transforms;
  for (Dims* axes : {&problem.shape, &problem.out.extents}) {
    axes->erase(axes->begin());
    axes->insert(axes->begin(), extents.begin(), extents.end());
  }
  problem.batch_rank = extents.size() + 1;
  problem = packed_problem(problem, false);
  problem.may_overwrite_input = false;
  return problem;
}

TransformArrays::TransformArrays(const Problem& transforms, const core::StepFactory& factory,
                                 Chain& chain)
    : problem(packed_problem(transforms, factory.is_device())),
      in(chain.temporary(problem.batch() * problem.item_bytes())),
      out(problem.in_place ? in : chain.temporary(problem.batch() * problem.item_bytes())) {}

}  // namespace crossfft::spectral
