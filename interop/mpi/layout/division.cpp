#include "interop/mpi/layout/division.hpp"

#include <map>

namespace crossfft::mpi {

const Region& largest(const Division& division) {
  return *std::ranges::max_element(division, {}, count_of);
}

bool are_same(const Division& a, const Division& b) {
  return std::ranges::equal(a, b, [](const Region& one, const Region& other) {
    return one == other || count_of(one) + count_of(other) == 0;
  });
}

Division even_division(const Region& array, Axes across, Index ranks) {
  int outer = 0;
  while (outer < last_axis && !across[outer]) ++outer;
  int inner = last_axis;
  while (inner > outer && !across[inner]) --inner;
  const auto part = [&](Index rank, Index inner_ranks) {
    Region held = array;
    held[outer] = held[outer].part(rank / inner_ranks, ranks / inner_ranks);
    held[inner] = held[inner].part(rank % inner_ranks, inner_ranks);
    return held;
  };

  // Dividing the inner axis shortens the runs that are copied, so it must gain a tenth.
  Index best = 1;
  for (Index inner_ranks = 2; inner_ranks <= ranks && inner != outer; ++inner_ranks) {
    if (ranks % inner_ranks != 0) continue;
    const Index count = count_of(part(0, inner_ranks));
    if (count + count / 10 < count_of(part(0, best))) best = inner_ranks;
  }
  Division division;
  for (Index rank = 0; rank < ranks; ++rank) division.push_back(part(rank, best));
  return division;
}

std::optional<Division> regrouped(const Division& division, const Region& array, Axes gathered,
                                  Axes across) {
  const auto lines_through = [&](Region held) {
    for (int axis = 0; axis < axis_count; ++axis) {
      if (gathered[axis]) held[axis] = array[axis];
    }
    return held;
  };
  std::map<std::pair<PerAxis, PerAxis>, std::vector<std::size_t>> groups;
  for (std::size_t rank = 0; rank < division.size(); ++rank) {
    const Region r = lines_through(division[rank]);
    groups[{{r[0].start, r[1].start, r[2].start, r[3].start}, extents_of(r)}].push_back(rank);
  }

  // The groups' lines cover the array, so they overlap if they hold more than it does.
  Division result(division.size());
  Index left = count_of(array);
  for (const auto& group : groups) {
    const std::vector<std::size_t>& members = group.second;
    const Region lines = lines_through(division[members.front()]);
    left -= count_of(lines);
    if (left < 0) return {};
    const Division parts = even_division(lines, across, std::ssize(members));
    for (std::size_t i = 0; i < members.size(); ++i) result[members[i]] = parts[i];
  }
  return result;
}

}  // namespace crossfft::mpi
