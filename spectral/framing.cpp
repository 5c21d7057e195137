#include "spectral/framing.hpp"

#include <algorithm>
#include <map>

#include "core/problem/records.hpp"

namespace crossfft::spectral {
namespace {

/// Channels that must go together for the memory that they share to be read in long runs.
Index interleaved_channels(const Layout& side, Index run_bytes) {
  const Index step = side.strides[0] * core::bytes_of(side.element);
  return step > 0 && side.strides[0] < side.strides[1] ? core::ceil_div(run_bytes, step) : 1;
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
      : framing_(framing), in_(work.in), out_(work.out), takes_turns_(takes_turns) {
    const Index most = std::max<Index>(cut.most_bytes / work.transforms.item_bytes(), 1);
    const Index wanted = std::clamp<Index>(cut.bytes / work.transforms.item_bytes(), 1, most);
    const Index together =
        std::max(interleaved_channels(in_, cut.run_bytes),
                 framing.accumulators > 0 ? 1 : interleaved_channels(out_, cut.run_bytes));
    channels_ = std::min({in_.extents[0], std::max(together, wanted / framing.units), most});
    units_ = std::min(std::max(wanted / channels_, framing.least_units), framing.units);
  }

  Index rows() const { return core::ceil_div(in_.extents[0], channels_); }
  Index row_length() const { return core::ceil_div(framing_.units, units_); }

  Index run_length() const {
    return framing_.accumulators > 0 && !takes_turns_
               ? core::ceil_div(row_length(), framing_.accumulators)
               : 1;
  }

  std::pair<Key, core::Tiling::Tile> at(Index row, Index along) const {
    const Index channel = row * channels_;
    const Index unit = along * units_;
    const Index units = std::min(units_, framing_.units - unit);
    const Index wanted = framing_.start + unit * framing_.in_step;
    const Index input = std::clamp<Index>(wanted, 0, in_.extents[1] - 1);
    const Index inputs =
        std::clamp<Index>(wanted + framing_.inputs_for(units) - input, 1, in_.extents[1] - input);
    const Index output =
        (framing_.accumulators > 0 ? along / run_length() % framing_.accumulators : unit) *
        framing_.out_step;
    const Index outputs = std::min((framing_.accumulators > 0 ? 1 : units) * framing_.out_step,
                                   out_.extents[1] - output);
    const auto offset = [&](const Layout& side, Index place) {
      return (channel * side.strides[0] + place * side.strides[1]) * core::bytes_of(side.element);
    };
    return {{framing_.channels_differ ? channel : 0, std::min(channels_, in_.extents[0] - channel),
             units, input - wanted, inputs, outputs},
            {offset(in_, input), offset(out_, output)}};
  }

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
  Framing framing_;
  Layout in_, out_;
  bool takes_turns_;        // whether neighbours have different sums
  Index channels_, units_;  // of a whole tile
};

Layout part_of(Layout side, Index channels, Index along) {
  side.extents[0] = channels;
  side.extents[1] = along;
  return side;
}

/// Whether a tile needs no copy around a fused kernel.
bool lies_as_fused(const Computation& work, const Framing& framing) {
  return work.in.strides[1] == 1 && work.in.element.parts == work.transforms.read_element().parts &&
         (framing.accumulators > 0 || work.out.is_packed());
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
  const std::byte* const table = factory.table(*table_);
  core::Tiles tiles{std::vector<core::Tiles::Shape>(shapes.size()),
                    grid.rows() * grid.row_length(),
                    {},
                    grid.row_length(),
                    grid.run_length()};
  for (const auto& [key, number] : shapes) {
    tiles.shapes[number] = {
        part_of(work.in, key.channels, key.inputs), part_of(work.out, key.channels, key.outputs),
        [this, key = key, table, &factory, aligned = cut.aligned.out](const Layout& in,
                                                                      const Layout& out) {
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

Placed FramedOperation::whole_input(const Tile& tile, bool suits, Parts parts,
                                    core::StepFactory& factory, Chain& chain) const {
  const Layout& in = tile.in;
  const Index inputs = framing_.inputs_for(tile.units);
  if (suits && tile.missing == 0 && in.extents[1] == inputs) return {Place::input, in};

  const Layout whole =
      core::packed({precision_of(in.element), parts}, part_of(in, tile.channels(), inputs).extents);
  const Place copy = chain.temporary(whole.span_bytes());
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
  if (fuser.takes_any_samples() && in.strides[1] == 1 && in.element.parts == element.parts) {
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

TransformArrays::TransformArrays(const Problem& transforms, const core::StepFactory& factory,
                                 Chain& chain)
    : problem(packed_problem(transforms, factory.is_device())),
      in(chain.temporary(problem.batch() * problem.item_bytes())),
      out(problem.in_place ? in : chain.temporary(problem.batch() * problem.item_bytes())) {}

Arrays read_arrays(const detail::SamplesRecord& given) {
  const auto record = core::upgraded(given);
  return {core::list(record.shape), core::list(record.in_strides), core::list(record.out_strides)};
}

Index channels_of(const Dims& shape, std::size_t rank) {
  constexpr std::array names{"{samples}", "{rows, columns}", "{planes, rows, columns}"};
  if (shape.size() != rank && shape.size() != rank + 1) {
    core::refuse("shape ", shape, " has rank ", shape.size(), ", but must be ", names.at(rank - 1),
                 ", with or without a first axis of channels");
  }
  core::checked_count(shape, "shape");
  if (core::product(std::span(shape).last(rank)) == 0) {
    core::refuse("the signal of shape ", shape, " is empty, but needs at least 1 sample");
  }
  return shape.size() > rank ? shape.front() : 1;
}

Dims with_extents(const Dims& shape, std::size_t rank, const Dims& extents) {
  Dims result = extents;
  if (shape.size() > rank) result.insert(result.begin(), shape.front());
  return result;
}

core::Description describe(core::Side in, core::Side out, bool has_channels, Problem transforms,
                           std::shared_ptr<const core::Operation> operation) {
  transforms.may_overwrite_input = false;
  Computation work(std::move(transforms));
  work.in = in.layout();
  work.out = out.layout();
  for (Layout* side : {&work.in, &work.out}) {
    if (has_channels) continue;
    const Index span = side->span();
    side->strides.insert(side->strides.begin(), span);
    side->extents.insert(side->extents.begin(), 1);
  }
  work.operation = std::move(operation);
  return {{}, std::move(in), std::move(out), std::move(work)};
}

}  // namespace crossfft::spectral
