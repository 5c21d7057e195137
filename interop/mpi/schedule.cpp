#include "interop/mpi/schedule.hpp"

namespace crossfft::mpi {
namespace {

using core::KiB;
using core::MiB;

// A CPU's chunk stays in the cache; a GPU's is long enough to overlap upload and download.
constexpr Index cpu_chunk_bytes = 2 * MiB;
constexpr Index gpu_chunk_bytes = 32 * MiB;
// A message this long takes many times a network's latency.
constexpr Index message_bytes = 256 * KiB;
// Chunks are at most this part of a rank's array, unless that is small anyway.
constexpr Index least_rounds = 8;
// Chunks that cut rows leave this much of each together.
constexpr Index run_bytes = 1 * KiB;

Spread with(Spread spread, int axis, Cut cut) {
  spread[axis].push_back(cut);
  return spread;
}

class Scheduler {
 public:
  Scheduler(const Problem& problem, Index chunk_bytes, Memory in, Memory out)
      : problem_(problem),
        rounds_((problem.largest_share() - 1) / chunk_bytes + 1),
        input_on_gpu_(in == Memory::device),
        input_{Store::input, problem.spread_of(true)},
        output_{Store::output, problem.spread_of(false)},
        home_{home_store(out), output_.spread} {}

  std::vector<Phase> phases() && {
    if (problem_.grid(0) * problem_.grid(1) == 1) {
      add({input_, output_, problem_.is_2d() ? Axes{0, 2} : Axes{0, 1, 2}});
    } else if (problem_.distribution.transposed == Transposed::output) {
      to_transposed();
    } else if (problem_.distribution.transposed == Transposed::input) {
      from_transposed();
    } else if (problem_.is_c2r()) {
      if (input_on_gpu_) add({input_, home_});
      visit_split_axes(input_on_gpu_ ? home_ : input_);
      finish_rows();
    } else {
      add({input_, home_, whole_axes()});
      visit_split_axes(home_);
      if (home_.store != Store::output) add({home_, output_});
    }
    return std::move(phases_);
  }

 private:
  using Axes = std::vector<int>;

  /// Where the whole array lies between actions, which MPI must be able to reach.
  Store home_store(Memory out) const {
    const bool is_natural = problem_.distribution.transposed == Transposed::none;
    if (out == Memory::device) return Store::scratch;
    if (problem_.transform.in_place && !is_natural) return Store::scratch;
    if (!problem_.is_c2r()) return Store::output;
    if (problem_.transform.in_place) return Store::input;
    return is_natural && input_on_gpu_ ? Store::scratch : Store::split_output;
  }

  /// Those that a rank holds whole, unless its side is transposed.
  Axes whole_axes() const {
    return problem_.has_pencils() || problem_.is_2d() ? Axes{2} : Axes{1, 2};
  }

  /// `outer`, which keeps rows whole, if it is long enough for `ranks` and the rounds; else the
  /// last.
  int axis_to_cut(const Region& held, int outer, Index ranks) const {
    const Index needed = std::min(ranks * std::min(rounds_, least_rounds), held[2].size);
    return held[outer].size >= needed ? outer : 2;
  }

  void add(Action action) { phases_.push_back({{std::move(action)}}); }

  /// `chunks` is a spread whose last cut on `axis` is by round.
  void add(std::vector<Action> actions, const Spread& chunks, int axis) {
    const Block all = problem_.block(chunks, 0);
    const Index extent = all.region[axis].size;
    const Index most = axis == 2 ? std::max(all.row_bytes / run_bytes, least_rounds) : extent;
    phases_.push_back({std::move(actions), std::min({rounds_, extent, most})});
  }

  /// Fetches whole lines along each split axis, transforms them and sends them home.
  void visit_split_axes(Placement source) {
    for (int axis = 0; axis < (problem_.has_pencils() ? 2 : 1); ++axis, source = home_) {
      const int across =
          axis_to_cut(problem_.region(home_.spread, 0), 1 - axis, problem_.grid(axis));
      Spread lines = home_.spread;
      lines[axis].clear();
      lines[across].insert(lines[across].end(), {axis == 0 ? Cut::first : Cut::second, Cut::round});

      const Placement chunk{Store::chunk, lines};
      const Line line = axis == 0 ? Line::first : Line::second;
      add({{source, chunk, {}, line}, {chunk, chunk, {axis}}, {chunk, home_, {}, line}}, lines,
          across);
    }
  }

  void finish_rows() {
    if (home_.store != Store::split_output) return add({home_, output_, whole_axes()});
    const Spread planes = with(home_.spread, 0, Cut::round);
    const Placement chunk{Store::chunk, planes};
    add({{home_, chunk, {}, Line::self}, {chunk, {Store::output, planes}, whole_axes()}}, planes,
        0);
  }

  /// Pencils along the middle axis.
  static Spread middle() { return {{{Cut::first}, {}, {Cut::second}}}; }

  void to_transposed() {
    const Spread planes = with(input_.spread, 0, Cut::round);
    Placement chunk{Store::chunk, planes};
    std::vector<Action> actions{{{Store::input, planes}, chunk, whole_axes()}};
    if (problem_.has_pencils()) {
      const Placement turned{Store::other_chunk, with(middle(), 0, Cut::round)};
      actions.insert(actions.end(), {{chunk, turned, {}, Line::second}, {turned, turned, {1}}});
      chunk = turned;
    }
    actions.push_back({chunk, home_, {}, Line::first});
    add(std::move(actions), planes, 0);
    add({home_, output_, {0}});
  }

  void from_transposed() {
    const Region held = problem_.region(input_.spread, 0);
    const int across = problem_.has_pencils() ? 2 : axis_to_cut(held, 1, 1);
    const Spread lines = with(input_.spread, across, Cut::round);
    const Placement chunk{Store::chunk, lines};
    std::vector<Action> actions{{{Store::input, lines}, chunk, {0}}};
    if (problem_.has_pencils()) {
      const Placement turned{Store::other_chunk, with(middle(), 2, Cut::round)};
      actions.insert(actions.end(), {{chunk, turned, {}, Line::first},
                                     {turned, turned, {1}},
                                     {turned, home_, {}, Line::second}});
    } else {
      actions.push_back({chunk, home_, {}, Line::first});
    }
    add(std::move(actions), lines, across);
    finish_rows();
  }

  const Problem& problem_;
  Index rounds_;
  bool input_on_gpu_;
  Placement input_, output_, home_;
  std::vector<Phase> phases_;
};

}  // namespace

std::vector<Phase> schedule(const Problem& problem, Index chunk_bytes, Memory in, Memory out) {
  return Scheduler(problem, chunk_bytes, in, out).phases();
}

Index usual_chunk_bytes(const Problem& problem, bool uses_gpu) {
  const Index wanted = std::max(uses_gpu ? gpu_chunk_bytes : cpu_chunk_bytes,
                                std::max(problem.grid(0), problem.grid(1)) * message_bytes);
  return std::min(wanted, std::max(ceil_div(problem.largest_share(), least_rounds), MiB));
}

}  // namespace crossfft::mpi
