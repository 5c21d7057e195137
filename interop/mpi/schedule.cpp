#include "interop/mpi/schedule.hpp"

namespace crossfft::mpi {
namespace {

using core::KiB;
using core::MiB;

// A message this long takes many times a network's latency.
constexpr Index message_bytes = 256 * KiB;
// Chunks that cut rows leave this much of each together, if memory allows.
constexpr Index run_bytes = 1 * KiB;
// An axis is long enough to be cut into chunks if each rank has this much of it.
constexpr Index enough_planes = 8;

constexpr Axes spatial_axes{0b1110};

Axes only(int axis) { return Axes().set(axis); }

/// A transform along some axes, of data that is divided so that they are whole.
struct Hop {
  Division division;
  Axes axes;
};

/// One or two hops that each chunk takes on its way from one whole array to another.
using Trip = std::vector<Hop>;

class Scheduler {
 public:
  Scheduler(const Problem& problem, const Chunking& chunking)
      : problem_(problem),
        chunking_(chunking),
        array_(problem.array(problem.element())),
        ranks_(std::ssize(problem.in.division)),
        start_(in_bins(problem.in)),
        end_(in_bins(problem.out)) {}

  std::vector<Phase> phases() && {
    const std::vector<Trip> all = trips();
    Placement source{Store::input, problem_.in.division, problem_.in.element};
    const Placement home{home_store(), end_, problem_.element()};
    const Placement output{Store::output, problem_.out.division, problem_.out.element};
    if (home.store == Store::scratch &&
        all.size() == 1) {  // which would write where it still reads
      const Placement copy{Store::scratch, source.division, source.element};
      phases_.push_back({0, {{source, copy}}});
      source = copy;
    }
    for (const Trip& trip : all) {
      add(trip, std::exchange(source, home), &trip == &all.back() ? output : home);
    }
    return std::move(phases_);
  }

 private:
  /// A real side's division, with each range of reals given the bins that would fit in it.
  Division in_bins(const Side& side) const {
    Division bins = side.division;
    if (side.element == problem_.element()) return bins;
    const auto halved = [&](Index edge) {
      return edge == problem_.transform.shape.back() ? array_[last_axis].size : edge / 2;
    };
    for (Region& held : bins) {
      Range& row = held[last_axis];
      row = {halved(row.start), halved(row.end()) - halved(row.start)};
    }
    return bins;
  }

  /// Where the whole array lies between two trips.
  Store home_store() const {
    if (!problem_.transform.in_place) {
      return problem_.is_c2r() ? Store::split_output : Store::output;
    }
    if (!sides_coincide()) return Store::scratch;
    return problem_.is_c2r() ? Store::input : Store::output;
  }

  /// Whether each row of an in-place plan's output starts where that of its input does.
  bool sides_coincide() const {
    const bool is_real = problem_.is_r2c() || problem_.is_c2r();
    if (!are_same(start_, end_) ||
        (is_real && !(whole(problem_.in) & whole(problem_.out))[last_axis])) {
      return false;
    }
    for (Index rank = 0; rank < ranks_; ++rank) {
      const Block in = problem_.in.block(rank);
      const Block out = problem_.out.block(rank);
      for (int axis = 0; axis < axis_count && count_of(in.region) > 0; ++axis) {
        const bool differs =
            is_real && axis == last_axis
                ? in.strides[axis] != bytes_of(in.element) ||
                      out.strides[axis] != bytes_of(out.element)
                : in.region[axis].size > 1 && in.strides[axis] != out.strides[axis];
        if (differs) return false;
      }
    }
    return true;
  }

  Axes whole(const Side& side) const {
    return whole_axes(side.division, problem_.array(side.element)) & problem_.axes;
  }

  /// The axes to transform where the input lies, and those to transform where the output does.
  /// Real rows come before all else, or after it.
  std::pair<Axes, Axes> axes_at_the_ends() const {
    Axes first = whole(problem_.in);
    Axes last = whole(problem_.out);
    if (problem_.is_c2r()) {
      if (!last[last_axis]) last.reset();
      first.reset(last_axis);
      last = with_one_to_cut(last, end_, first);
      return {first & ~last, last};
    }
    if (problem_.is_r2c()) {
      if (!first[last_axis]) first.reset();
      last.reset(last_axis);
    } else if (last[last_axis] && last[middle_axis] && !first[middle_axis]) {
      first.reset(last_axis);  // a plane's two axes are quicker together
    }
    first = with_one_to_cut(first, start_, last);
    return {first, with_one_to_cut(last & ~first, end_, {})};
  }

  /// A hop along all axes of a few fields could not be cut into chunks. So it leaves one, if it can
  /// to the other end.
  Axes with_one_to_cut(Axes axes, const Division& division, Axes at_other_end) const {
    if (axes != problem_.axes || are_same(start_, end_) ||
        largest(division)[batch_axis].size >= enough_planes) {
      return axes;
    }
    return axes.reset(at_other_end[middle_axis] && !at_other_end[first_axis] ? middle_axis
                                                                             : first_axis);
  }

  /// The axes that take an exchange of their own, two at a time if slabs of the third would do.
  std::vector<Axes> groups_of(Axes missing) const {
    std::vector<Axes> groups;
    for (int i = 0; i < 3; ++i) {
      const int axis = problem_.is_c2r() ? first_axis + i : last_axis - i;
      if (!missing[axis]) continue;
      if (!groups.empty() && suit_slabs(groups.back() | only(axis))) {
        groups.back().set(axis);
      } else {
        groups.push_back(only(axis));
      }
    }
    return groups;
  }

  bool suit_slabs(Axes gathered) const {
    for (int axis = first_axis; axis <= last_axis && !problem_.keeps_to_pencils; ++axis) {
      const Index thickness = axis == last_axis ? run_bytes / bytes_of(problem_.element()) : 1;
      if (!gathered[axis]) return array_[axis].size >= ranks_ * enough_planes * thickness;
    }
    return false;
  }

  std::vector<Trip> trips() const {
    const auto [first, last] = axes_at_the_ends();
    std::vector<Trip> all;
    if (first.any()) all.push_back({{start_, first}});
    for (const Axes group : groups_of(problem_.axes & ~first & ~last)) {
      const bool has_one_hop = all.size() == 1 && all.front().size() == 1;
      if (auto next = has_one_hop ? turned(all.front().front(), group) : std::nullopt) {
        all.front().push_back({std::move(*next), group});
      } else {
        all.push_back({{lines_along(group, all.empty() ? start_ : end_), group}});
      }
    }
    if (last.any()) all.push_back({{end_, last}});
    return all;
  }

  static bool is_about_as_even(const Division& division, const Division& other) {
    return 2 * count_of(largest(division)) <= 3 * count_of(largest(other));
  }

  /// With those axes whole, and if possible few exchanges between ranks away from `neighbour`.
  Division lines_along(Axes gathered, const Division& neighbour) const {
    const Axes across = spatial_axes & ~gathered;
    Division even = even_division(array_, across, ranks_);
    const auto grouped = regrouped(neighbour, array_, gathered, across);
    return grouped && is_about_as_even(*grouped, even) ? *grouped : even;
  }

  /// A division to which a chunk can go straight from `hop`, which saves an exchange. The axis that
  /// neither transforms must stay as it is, since it is cut into the chunks.
  std::optional<Division> turned(const Hop& hop, Axes gathered) const {
    const Region& held = largest(hop.division);
    const bool is_small = count_of(held) * bytes_of(problem_.element()) <= MiB;
    for (int axis = first_axis; axis <= last_axis; ++axis) {
      if ((hop.axes | gathered)[axis] || (held[axis].size < enough_planes && !is_small)) continue;
      auto next = regrouped(hop.division, array_, gathered, hop.axes);
      if (next && is_about_as_even(*next, hop.division)) return next;
    }
    return {};
  }

  Placement chunk(const Hop& hop, Element at_rows, int buffer) const {
    Placement place{Store::chunk, hop.division, hop.axes[last_axis] ? at_rows : problem_.element(),
                    buffer};
    if (place.element == problem_.element()) return place;
    for (Region& held : place.division) {
      if (count_of(held) > 0) held[last_axis] = problem_.array(at_rows)[last_axis];
    }
    return place;
  }

  void add(const Trip& trip, Placement at, const Placement& target) {
    const auto serves_as = [](const Placement& whole_array, const Placement& place) {
      return whole_array.store != Store::split_output &&
             are_same(whole_array.division, place.division);
    };
    Phase phase{phases_.size()};
    int buffers = 0;
    Index exchanges = 0;
    for (const Hop& hop : trip) {
      Placement in = chunk(hop, problem_.in.element, buffers);
      if (&hop == &trip.front() && serves_as(at, in)) {
        in = at;
      } else {
        if (at.store != Store::chunk) in.buffer = ++buffers;
        phase.actions.push_back({at, in});
        ++exchanges;
      }
      at = chunk(hop, problem_.out.element, buffers++);
      if (&hop == &trip.back() && serves_as(target, at)) at = target;
      phase.actions.push_back({in, at, hop.axes});
    }
    if (at.store == Store::chunk) {
      phase.actions.push_back({at, target});
      ++exchanges;
    }
    // Each buffer is double, and an exchange by messages has one more for each direction.
    if (exchanges > 0) cut(phase, trip, 2 * (buffers + (chunking_.has_messages ? exchanges : 0)));
    phases_.push_back(std::move(phase));
  }

  /// Sets the rounds so that `held` chunks take at most half a share, unless they are small anyway.
  void cut(Phase& phase, const Trip& trip, Index held) const {
    const Region& region = largest(trip.front().division);
    const Index bytes = count_of(region) * bytes_of(problem_.element());
    const Index given = problem_.chunk_bytes;
    const Index best =
        std::max(chunking_.best_bytes, chunking_.has_messages ? ranks_ * message_bytes : 0);
    const Index wanted = (bytes - 1) / (given > 0 ? given : best) + 1;
    const Index needed =
        given > 0 ? std::min(wanted, enough_planes) : std::min(2 * held, ceil_div(bytes, MiB));

    // Chunks keep whole rows if they can, and all of a batch.
    const Axes busy = trip.front().axes | trip.back().axes;
    for (const int axis : {first_axis, middle_axis, batch_axis, last_axis}) {
      if (busy[axis] || phase.rounds >= needed) continue;
      const Index runs = region[axis].size * bytes_of(problem_.element()) / run_bytes;
      const Index rounds = std::min(
          std::max(axis == last_axis ? std::min(wanted, runs) : wanted, needed), region[axis].size);
      if (rounds <= phase.rounds) continue;
      phase.cut = axis;
      phase.rounds = rounds;
    }
  }

  const Problem& problem_;
  Chunking chunking_;
  Region array_;
  Index ranks_;
  Division start_, end_;  // of the input and the output, in bins
  std::vector<Phase> phases_;
};

}  // namespace

std::vector<Phase> schedule(const Problem& problem, const Chunking& chunking) {
  return Scheduler(problem, chunking).phases();
}

}  // namespace crossfft::mpi
