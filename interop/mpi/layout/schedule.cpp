#include "interop/mpi/layout/schedule.hpp"

#include "interop/mpi/layout/trips.hpp"

namespace crossfft::mpi {
namespace {

using core::KiB;
using core::MiB;

// A message this long takes many times a network's latency.
constexpr Index message_bytes = 256 * KiB;

class Scheduler {
 public:
  Scheduler(const Problem& problem, const Chunking& chunking)
      : problem_(problem),
        chunking_(chunking),

        ranks_(std::ssize(problem.in.division)),

        end_(problem.in_bins(problem.out)) {}

  std::vector<Phase> phases() && {
    const std::vector<Trip> all = trips_of(problem_);
    Placement source{Store::input, problem_.in.division, problem_.in.element};
    const Placement home{home_store(), end_, problem_.element()};
    const Placement output{Store::output, problem_.out.division, problem_.out.element};
    // A single trip in place would write where it has yet to read.
    if (home.store == Store::scratch && all.size() == 1) {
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
    if (!are_same(problem_.in_bins(problem_.in), end_) ||
        (is_real &&
         !(problem_.whole_axes(problem_.in) & problem_.whole_axes(problem_.out))[last_axis])) {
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

  /// Sets the rounds so that `held` chunks fit their part of a share, unless they are small anyway.
  void cut(Phase& phase, const Trip& trip, Index held) const {
    const Region& region = largest(trip.front().division);
    const Index bytes = count_of(region) * bytes_of(problem_.element());
    const Index given = problem_.chunk_bytes;
    const Index best =
        std::max(chunking_.best_bytes, chunking_.has_messages ? ranks_ * message_bytes : 0);
    const Index wanted = (bytes - 1) / (given > 0 ? given : best) + 1;
    const Index needed = given > 0 ? std::min(wanted, enough_planes)
                                   : std::min(chunking_.least_parts * held, ceil_div(bytes, MiB));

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

  Index ranks_;
  Division end_;  // of the output, in bins
  std::vector<Phase> phases_;
};

}  // namespace

std::vector<Phase> schedule(const Problem& problem, const Chunking& chunking) {
  return Scheduler(problem, chunking).phases();
}

}  // namespace crossfft::mpi
