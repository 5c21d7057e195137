#include "core/problem/split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/problem/overlap.hpp"

namespace crossfft::core {
namespace {

bool inner_runs_first(const Problem& problem) { return problem.type != Type::c2r; }

/// The first pass has made its own axes whole, and left the others as long as the input's.
Layout packed_between(const Problem& problem, std::size_t cut) {
  Dims extents = problem.in.extents;
  for (std::size_t i = problem.batch_rank; i < extents.size(); ++i) {
    if ((i >= cut) == inner_runs_first(problem)) extents[i] = problem.out.extents[i];
  }
  return packed({problem.precision(), problem.type == Type::r2r ? Parts::real : Parts::interleaved},
                extents);
}

TwoPasses passes_around(const Problem& problem, const Layout& between) {
  TwoPasses passes{problem, problem};
  auto& [first, second] = passes;
  first.out = second.in = between;
  first.in_place = second.in_place = false;
  first.may_overwrite_input = problem.may_overwrite_input && !problem.in_place;
  second.may_overwrite_input = true;
  first.scale = 1;
  return passes;
}

TwoPasses split_around(const Problem& problem, std::size_t cut, const Layout& between) {
  auto [first, second] = passes_around(problem, between);
  Problem& inner = inner_runs_first(problem) ? first : second;
  std::copy_n(inner.out.extents.begin(), cut, inner.shape.begin());
  inner.batch_rank = cut;

  Problem& outer = inner_runs_first(problem) ? second : first;
  if (problem.has_half_spectrum()) outer.type = Type::c2c;
  outer.shape = outer.out.extents;
  const std::size_t rank = problem.shape.size();
  std::vector<std::size_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.data() + problem.batch_rank, order.data() + cut, order.data() + rank);
  select_axes(outer, order);
  outer.batch_rank += rank - cut;
  return {canonical(first), canonical(second)};
}

}  // namespace

TwoPasses split_axes(const Problem& problem, std::size_t inner_rank, Index row_elements) {
  const std::size_t cut = problem.shape.size() - inner_rank;
  const Layout between = packed_between(problem, cut);
  Dims room = between.extents;
  room.back() = round_up(room.back(), row_elements);
  return split_around(problem, cut, packed(between.element, between.extents, room));
}

std::optional<TwoPasses> split_axes_in_place(const Problem& problem, std::size_t inner_rank) {
  const std::size_t cut = problem.shape.size() - inner_rank;
  const bool in_output = inner_runs_first(problem);
  const Layout& between = in_output ? problem.out : problem.in;
  const bool writable = in_output || problem.may_overwrite_input ||
                        (problem.in_place && self_overlap(between) == Overlap::no);
  if (!writable || between.extents != packed_between(problem, cut).extents) return std::nullopt;

  TwoPasses passes = split_around(problem, cut, between);
  passes.first.in_place = !in_output || problem.in_place;
  passes.second.in_place = in_output || problem.in_place;
  if (transforms_interfere(passes.first) || transforms_interfere(passes.second)) {
    return std::nullopt;
  }
  return passes;
}

Problem set_input_aside(Problem problem) {
  problem.in = packed(problem.read_element(), problem.in.extents);
  problem.in_place = false;
  problem.may_overwrite_input = true;
  return problem;
}

Index middle_factor(Index n) {
  auto factor = static_cast<Index>(std::sqrt(static_cast<double>(n)));
  while (n % factor != 0) --factor;
  return factor;
}

TwoPasses split_length(const Problem& problem, bool between_is_output) {
  const Index length = middle_factor(problem.points());
  const Index rows = problem.points() / length;
  const auto columns = [](const Layout& side, Index count, Index height) {
    return Layout{
        side.element, {count, height}, {side.strides.back(), count * side.strides.back()}};
  };
  TwoPasses passes = passes_around(problem, packed(problem.written_element(), {rows, length}));
  auto& [first, second] = passes;
  first.batch_rank = second.batch_rank = 1;
  first.shape = {rows, length};
  first.in = columns(problem.in, rows, length);
  second.shape = {length, rows};
  second.in = columns(first.out, length, rows);
  second.out = columns(problem.out, length, rows);
  second.in_place = between_is_output;
  return passes;
}

}  // namespace crossfft::core
