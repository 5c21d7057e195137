#include "interop/mpi/layout/problem.hpp"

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

bool has_batch(const Transform& t) { return !t.axes.empty() && t.axes.size() < t.shape.size(); }

}  // namespace

std::vector<Argument> arguments_of(Element in, Element out, const Transform& t,
                                   const Distribution& d) {
  return {{"the plan's type", text_of(in) + " to " + text_of(out)},
          {"shape", text(t.shape)},
          {"the count of axes", text(has_batch(t) ? t.axes.size() : t.shape.size())},
          {"direction", text_of(direction_of(in, out, t.direction), {"", "forward", "inverse"})},
          {"norm", text_of(t.norm, {"backward", "ortho", "forward", "none"})},
          {"in_place", t.in_place ? "true" : "false"},
          {"kind", text_of(t.kind, {"none", "dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3",
                                    "dst4"})},
          {"decomposition", text_of(d.decomposition, {"automatic", "slabs", "pencils"})},
          {"transposed", text_of(d.transposed, {"none", "output", "input"})},
          {"grid", text(d.grid)},
          {"chunk_bytes", text(Index{d.chunk_bytes})},
          {"input_box", d.input_box ? "given" : "left out"},
          {"output_box", d.output_box ? "given" : "left out"},
          {"within_node",
           text_of(d.exchange.within_node, {"automatic", "cuda_ipc", "shared_memory", "messages"})},
          {"messages", text_of(d.exchange.messages, {"automatic", "device", "host"})},
          {"node_ranks", text(Index{d.exchange.node_ranks})}};
}

Problem::Problem(Element in_element, Element out_element, Transform whole,
                 const Distribution& wanted, int ranks)
    : in{in_element, {}, {}},
      out{out_element, {}, {}},
      transform(std::move(whole)),
      grid(wanted.grid),
      chunk_bytes(wanted.chunk_bytes),
      exchange(wanted.exchange),
      keeps_to_pencils(wanted.decomposition == Decomposition::pencils ||
                       (grid.size() == 2 && grid[1] > 1)) {
  check_transform();
  if (wanted.transposed != Transposed::none && in.element != out.element &&
      (wanted.transposed == Transposed::input) != is_c2r()) {
    refuse("transposed names the real side, but only the bins can be; use Transposed::",
           is_c2r() ? "input" : "output");
  }
  settle_grid(wanted, ranks);
  for (const bool input : {true, false}) {
    const bool transposed = wanted.transposed == (input ? Transposed::input : Transposed::output);
    if (transposed && (input ? wanted.input_box : wanted.output_box)) {
      refuse("transposed names the ", input ? "input" : "output",
             ", whose boxes are given; leave out one or the other");
    }
    Side& own = input ? in : out;
    for (int rank = 0; rank < ranks; ++rank) {
      own.division.push_back(region_in_grid(transposed, own.element, rank));
      own.strides.push_back(packed(own.division.back(), own.element, transform.in_place).strides);
    }
  }
}

void Problem::check_transform() {
  Transform& t = transform;
  const Index rank = std::ssize(t.shape);
  if (rank < 2 || rank > (has_batch(t) ? 4 : 3)) {
    core::fail(
        Errc::unsupported, "shape ", t.shape, " has rank ", rank,
        ", but a distributed transform has 2 or 3 axes, and perhaps a leading batch axis that "
        "`axes` leaves out");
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
  // This throws as a Plan would.
  interop::decide(in.element, out.element, t, {.policy = Policy::cpu()}, &any_machine);

  const bool is_batch = has_batch(t);
  const Index count = is_batch ? rank - 1 : rank;
  const auto is_leading = [&](Index axis) { return axis % rank == 0; };
  if ((is_batch &&
       (count < 2 || std::ssize(t.axes) != count || std::ranges::any_of(t.axes, is_leading))) ||
      (in.element != out.element && !t.axes.empty() && (t.axes.back() + rank) % rank != rank - 1)) {
    core::fail(
        Errc::unsupported, "axes is ", t.axes,
        ", but a distributed transform is along all axes, or along the 2 or 3 after a leading "
        "batch axis, and a real one halves the last");
  }
  places = count == 2 ? std::vector{first_axis, last_axis}
                      : std::vector{first_axis, middle_axis, last_axis};
  for (const int place : places) axes.set(place);
  if (is_batch) places.insert(places.begin(), batch_axis);
  t.direction = direction_of(in.element, out.element, t.direction);
}

void Problem::settle_grid(const Distribution& wanted, Index ranks) {
  const bool only_slabs = is_2d() || wanted.decomposition == Decomposition::slabs;
  if (!grid.empty()) {
    if (grid.size() != 2 || grid[0] < 1 || ranks % grid[0] != 0 || grid[1] != ranks / grid[0]) {
      refuse("grid is ", grid, ", but must be two counts whose product is the ", ranks, " ranks");
    }
    if (only_slabs && grid[1] > 1) {
      refuse("grid is ", grid, ", but slabs and 2-D arrays split only their first axis");
    }
    return;
  }
  const auto largest_share = [&] {
    return static_cast<double>(
        std::max(count_of(region_in_grid(wanted.transposed != Transposed::none, element(), 0)),
                 count_of(region_in_grid(false, element(), 0))));
  };
  grid = {ranks, 1};
  Extents best = grid;
  double least = wanted.decomposition == Decomposition::pencils
                     ? std::numeric_limits<double>::infinity()
                     : largest_share();
  for (Index second = 2; second < ranks && !only_slabs; ++second) {
    if (ranks % second != 0) continue;
    grid = {ranks / second, second};
    const double cost = pencil_penalty * largest_share();
    // Among equals the squarest has the fewest peers.
    if (cost < least || (cost == least && best[1] > 1 && grid[0] + grid[1] < best[0] + best[1])) {
      least = cost;
      best = grid;
    }
  }
  grid = best;
}

Region Problem::region_in_grid(bool transposed, Element kind, Index rank) const {
  Region held = array(kind);
  const int next = is_2d() ? last_axis : middle_axis;
  Range& first = held[transposed ? next : first_axis];
  first = first.part(rank / grid[1], grid[0]);
  Range& second = held[transposed ? last_axis : middle_axis];
  second = second.part(rank % grid[1], grid[1]);
  return held;
}

Region Problem::array(Element kind) const {
  Region whole{{{0, 1}, {0, 1}, {0, 1}, {0, 1}}};
  for (std::size_t i = 0; i < places.size(); ++i) whole[places[i]].size = transform.shape[i];
  if (in.element != out.element && !is_real(kind)) {
    whole[last_axis].size = transform.shape.back() / 2 + 1;
  }
  return whole;
}

Division Problem::in_bins(const Side& of) const {
  Division bins = of.division;
  if (of.element == element()) return bins;
  const auto halved = [&](Index edge) {
    return edge / 2 + (edge == transform.shape.back() ? 1 : 0);
  };
  for (Region& held : bins) {
    Range& row = held[last_axis];
    row = {halved(row.start), halved(row.end()) - halved(row.start)};
  }
  return bins;
}

Axes Problem::whole_axes(const Side& of) const {
  const Region all = array(of.element);
  Axes whole = axes;
  for (const Region& held : of.division) {
    for (int axis = 0; axis < axis_count && count_of(held) > 0; ++axis) {
      if (held[axis] != all[axis]) whole.reset(axis);
    }
  }
  return whole;
}

Block Problem::packed(const Region& region, Element kind, bool padded) const {
  const bool pads = padded && region[last_axis] == array(kind)[last_axis];
  return Block::packed(region, kind,
                       pads ? array(element())[last_axis].size * bytes_of(element()) : 0);
}

std::size_t Problem::view_size(bool input, Index rank) const {
  const auto bytes = [&](const Side& of) {
    const Block block = of.block(rank);
    // The last row has its padding too.
    const bool is_usual =
        block.strides == packed(block.region, of.element, transform.in_place).strides;
    return is_usual ? block.region[batch_axis].size * block.strides[batch_axis] : block.bytes();
  };
  const Index needed = transform.in_place
                           ? core::round_up(std::max(bytes(in), bytes(out)), bytes_of(element()))
                           : bytes(side(input));
  return needed / bytes_of(side(input).element);
}

Problem Problem::inverse() const {
  Problem undoing = *this;
  std::swap(undoing.in, undoing.out);
  undoing.transform.direction =
      transform.direction == Direction::forward ? Direction::inverse : Direction::forward;
  return undoing;
}

}  // namespace crossfft::mpi
