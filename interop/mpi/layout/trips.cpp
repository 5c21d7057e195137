#include "interop/mpi/layout/trips.hpp"

namespace crossfft::mpi {
namespace {

constexpr Axes spatial_axes{0b1110};

Axes only(int axis) { return Axes().set(axis); }

class TripPlanner {
 public:
  explicit TripPlanner(const Problem& problem)
      : problem_(problem),
        array_(problem.array(problem.element())),
        ranks_(std::ssize(problem.in.division)),
        start_(problem.in_bins(problem.in)),
        end_(problem.in_bins(problem.out)) {}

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

 private:
  /// The axes to transform where the input lies, and those to transform where the output does.
  /// Real rows come before all else, or after it.
  std::pair<Axes, Axes> axes_at_the_ends() const {
    Axes first = problem_.whole_axes(problem_.in);
    Axes last = problem_.whole_axes(problem_.out);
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
    const bool is_small = count_of(held) * bytes_of(problem_.element()) <= core::MiB;
    for (int axis = first_axis; axis <= last_axis; ++axis) {
      if ((hop.axes | gathered)[axis] || (held[axis].size < enough_planes && !is_small)) continue;
      auto next = regrouped(hop.division, array_, gathered, hop.axes);
      if (next && is_about_as_even(*next, hop.division)) return next;
    }
    return {};
  }

  const Problem& problem_;
  Region array_;
  Index ranks_;
  Division start_, end_;  // of the input and the output, in bins
};

}  // namespace

std::vector<Trip> trips_of(const Problem& problem) { return TripPlanner(problem).trips(); }

}  // namespace crossfft::mpi
