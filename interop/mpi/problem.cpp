#include "interop/mpi/problem.hpp"

#include <limits>

namespace crossfft::mpi {
namespace {

using core::text;

// Pencils take twice the exchanges, so slabs are kept until they are this much more uneven.
constexpr double pencil_penalty = 1.5;

std::string text_of(Element element) {
  const std::string number = element.scalar == interop::Scalar::f32 ? "float" : "double";
  return element.parts == interop::Parts::real ? number : "complex " + number;
}

template <class Enum>
std::string text_of(Enum value, std::initializer_list<const char*> names) {
  return names.begin()[detail::code(value)];
}

Direction direction_of(Element in, Element out, Direction given) {
  if (given != Direction::natural) return given;
  const bool is_c2r = in.parts != interop::Parts::real && out.parts == interop::Parts::real;
  return is_c2r ? Direction::inverse : Direction::forward;
}

}  // namespace

std::vector<Argument> arguments_of(Element in, Element out, const Transform& t,
                                   const Distribution& d) {
  return {{"the plan's type", text_of(in) + " to " + text_of(out)},
          {"shape", text(t.shape)},
          {"direction", text_of(direction_of(in, out, t.direction), {"", "forward", "inverse"})},
          {"norm", text_of(t.norm, {"backward", "ortho", "forward", "none"})},
          {"in_place", t.in_place ? "true" : "false"},
          {"kind", text_of(t.kind, {"none", "dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3",
                                    "dst4"})},
          {"decomposition", text_of(d.decomposition, {"automatic", "slabs", "pencils"})},
          {"transposed", text_of(d.transposed, {"none", "output", "input"})},
          {"grid", text(d.grid)},
          {"chunk_bytes", text(Index{d.chunk_bytes})}};
}

Problem::Problem(Element in_element, Element out_element, Transform whole, Distribution wanted,
                 int ranks)
    : in(in_element),
      out(out_element),
      transform(std::move(whole)),
      distribution(std::move(wanted)) {
  check_transform();
  if (distribution.transposed != Transposed::none && in != out &&
      (distribution.transposed == Transposed::input) != is_c2r()) {
    refuse("transposed names the real side, but only the bins can be; use Transposed::",
           is_c2r() ? "input" : "output");
  }
  settle_grid(ranks);
}

void Problem::check_transform() {
  Transform& t = transform;
  const Index rank = std::ssize(t.shape);
  if (rank != 2 && rank != 3) {
    core::fail(Errc::unsupported, "shape ", t.shape, " has rank ", rank,
               ", but a distributed transform has 2 or 3 axes");
  }
  if (!t.in_strides.empty() || !t.out_strides.empty() || !t.in_shape.empty()) {
    core::fail(Errc::unsupported,
               "in_strides, out_strides or in_shape is set, but a rank's array is laid out as its "
               "box says; leave them empty");
  }
  if (t.in_weights || t.out_weights) {
    core::fail(Errc::unsupported,
               "in_weights or out_weights is set, but a distributed transform takes none; multiply "
               "each rank's array");
  }
  const detail::MachineRecord any_machine{sizeof(any_machine)};
  interop::decide(in, out, t, {.policy = Policy::cpu()}, &any_machine);  // throws as a Plan would
  if (!t.axes.empty() &&
      (std::ssize(t.axes) != rank || (in != out && (t.axes.back() + rank) % rank != rank - 1))) {
    core::fail(Errc::unsupported, "axes is ", t.axes,
               ", but a distributed transform is along all axes, and "
               "a real one halves the last; leave it empty");
  }
  t.axes.clear();
  t.direction = direction_of(in, out, t.direction);
}

void Problem::settle_grid(Index ranks) {
  Extents& grid = distribution.grid;
  const bool only_slabs = is_2d() || distribution.decomposition == Decomposition::slabs;
  if (!grid.empty()) {
    if (grid.size() != 2 || grid[0] < 1 || ranks % grid[0] != 0 || grid[1] != ranks / grid[0]) {
      refuse("grid is ", grid, ", but must be two counts whose product is the ", ranks, " ranks");
    }
    if (only_slabs && grid[1] > 1) {
      refuse("grid is ", grid, ", but slabs and 2-D arrays split only their first axis");
    }
    return;
  }
  grid = {ranks, 1};
  Extents best = grid;
  double least = distribution.decomposition == Decomposition::pencils
                     ? std::numeric_limits<double>::infinity()
                     : static_cast<double>(largest_share());
  for (Index second = 2; second < ranks && !only_slabs; ++second) {
    if (ranks % second != 0) continue;
    grid = {ranks / second, second};
    const double cost = pencil_penalty * static_cast<double>(largest_share());
    // Among equals the squarest has the fewest peers.
    if (cost < least || (cost == least && best[1] > 1 && grid[0] + grid[1] < best[0] + best[1])) {
      least = cost;
      best = grid;
    }
  }
  grid = best;
}

Triple Problem::extents() const {
  const Extents& shape = transform.shape;
  return {shape[0], is_2d() ? 1 : shape[1], in == out ? shape.back() : shape.back() / 2 + 1};
}

Spread Problem::natural() { return {{{Cut::first}, {Cut::second}, {}}}; }

Spread Problem::transposed() const {
  if (is_2d()) return {{{}, {}, {Cut::first}}};
  return {{{}, {Cut::first}, {Cut::second}}};
}

Spread Problem::spread_of(bool input) const {
  return distribution.transposed == (input ? Transposed::input : Transposed::output) ? transposed()
                                                                                     : natural();
}

Region Problem::region(const Spread& spread, Index rank, Round round) const {
  Region held;
  for (int axis = 0; axis < 3; ++axis) {
    Range& range = held[axis] = {0, extents()[axis]};
    for (const Cut cut : spread[axis]) {
      if (cut == Cut::first) range = range.part(rank / grid(1), grid(0));
      if (cut == Cut::second) range = range.part(rank % grid(1), grid(1));
      if (cut == Cut::round) range = range.part(round.number, round.count);
    }
  }
  return held;
}

Block Problem::block(const Spread& spread, Index rank, Round round) const {
  const Region held = region(spread, rank, round);
  const Index bytes = bytes_of(element());
  return {held, bytes, held[2].size * bytes};
}

Block Problem::side(bool input, Index rank) const {
  Block array = block(spread_of(input), rank);
  if (input ? !is_r2c() : !is_c2r()) return array;
  array.region[2].size = transform.shape.back();
  array.element_bytes /= 2;
  if (!transform.in_place) array.row_bytes = array.region[2].size * array.element_bytes;
  return array;
}

std::size_t Problem::view_size(bool input, Index rank) const {
  const Block array = side(input, rank);
  const Index other = transform.in_place ? side(!input, rank).bytes() : 0;
  return std::max(array.bytes(), other) / array.element_bytes;
}

Index Problem::largest_share() const {
  return std::max(block(spread_of(true), 0).bytes(), block(spread_of(false), 0).bytes());
}

Problem Problem::inverse() const {
  Problem undoing = *this;
  std::swap(undoing.in, undoing.out);
  undoing.transform.direction =
      transform.direction == Direction::forward ? Direction::inverse : Direction::forward;
  if (distribution.transposed != Transposed::none) {
    undoing.distribution.transposed =
        distribution.transposed == Transposed::output ? Transposed::input : Transposed::output;
  }
  return undoing;
}

}  // namespace crossfft::mpi
