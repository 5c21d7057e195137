#include "interop/mpi/layout/boxes.hpp"

namespace crossfft::mpi {
namespace {

/// A region's first element, in the caller's axes.
Extents first_of(const Problem& problem, const Region& region) {
  Extents index;
  for (const int place : problem.places) index.push_back(region[place].start);
  return index;
}

/// Each axis must step over all the faster ones, which is how every usual layout keeps its elements
/// apart.
void check_strides(const Box& box, Index element_bytes, const char* name) {
  std::vector<std::pair<Index, Index>> axes;
  for (std::size_t i = 0; i < box.shape.size(); ++i) {
    if (box.shape[i] > 1) axes.emplace_back(box.strides[i], box.shape[i]);
  }
  std::ranges::sort(axes);
  const Index most = (Index{1} << 60) / element_bytes;
  Index span = 1;
  for (const auto& [stride, extent] : axes) {
    if (stride < span) {
      refuse(name, " has shape ", box.shape, " and strides ", box.strides,
             ", but each stride must be positive and step over the faster axes");
    }
    if (stride > most / extent) refuse(name, " has strides ", box.strides, ", which overflow");
    span += (extent - 1) * stride;
  }
}

Block read_box(const Problem& problem, Element element, const Box& box, const char* name) {
  const std::size_t rank = problem.places.size();
  if (box.start.size() != rank || box.shape.size() != rank ||
      (!box.strides.empty() && box.strides.size() != rank)) {
    refuse(name, " has start ", box.start, ", shape ", box.shape, " and strides ", box.strides,
           ", but the array has ", rank, " axes");
  }
  const Region array = problem.array(element);
  // An empty box may start anywhere, as FFTW-MPI's and heFFTe's do.
  const bool is_empty = std::ranges::count(box.shape, 0) > 0;
  Region region = array;
  for (std::size_t i = 0; i < rank; ++i) {
    const Index extent = array[problem.places[i]].size;
    const Range range = region[problem.places[i]] = {box.start[i], box.shape[i]};
    if (range.size >= 0 && (is_empty || (range.start >= 0 && range.start <= extent - range.size))) {
      continue;
    }
    refuse(name, " has start ", box.start, " and shape ", box.shape, ", but axis ", i, " has ",
           extent, extent == problem.transform.shape[i] ? " elements" : " bins");
  }
  if (is_empty) region = {};

  Block block = problem.packed(region, element, problem.transform.in_place);
  if (box.strides.empty() || is_empty) return block;
  check_strides(box, bytes_of(element), name);
  for (std::size_t i = 0; i < rank; ++i) {
    if (box.shape[i] > 1) block.strides[problem.places[i]] = box.strides[i] * bytes_of(element);
  }
  return block;
}

Index count_held(const Division& division, const Region& region) {
  Index count = 0;
  for (const Region& held : division) count += count_of(held & region);
  return count;
}

/// The first element that none of the regions holds. They do not overlap.
Region first_hole(const Division& division, Region suspect) {
  for (Range& range : suspect) {
    while (range.size > 1) {
      const Range both = std::exchange(range, range.part(0, 2));
      if (count_held(division, suspect) == count_of(suspect)) range = both.part(1, 2);
    }
  }
  return suspect;
}

}  // namespace

Side side_of_boxes(const Group& ranks, const Problem& problem, bool input, const Box& own) {
  const char* const name = input ? "input_box" : "output_box";
  Side side{problem.side(input).element, {}, {}};
  Block block;
  ranks.together([&] { block = read_box(problem, side.element, own, name); });
  side.division = ranks.gather(block.region);
  side.strides = ranks.gather(block.strides);

  ranks.together([&] {
    for (int other = 0; other < ranks.rank(); ++other) {
      const Region both = block.region & side.division[other];
      if (count_of(both) == 0) continue;
      refuse(name, " overlaps that of rank ", other, ": both hold the element ",
             first_of(problem, both));
    }
  });
  const Region array = problem.array(side.element);
  if (const Index missing = count_of(array) - count_held(side.division, array); missing > 0) {
    ranks.fail(Errc::invalid_argument,
               core::text("no rank's ", name, " holds the element ",
                          first_of(problem, first_hole(side.division, array)),
                          "; the boxes leave a hole of ", missing, " of the ", count_of(array),
                          " elements"));
  }
  return side;
}

Box box_of(const Problem& problem, bool input, Index rank) {
  const Block block = problem.side(input).block(rank);
  Box box{first_of(problem, block.region)};
  for (const int place : problem.places) {
    box.shape.push_back(block.region[place].size);
    box.strides.push_back(block.element_strides()[place]);
  }
  return box;
}

}  // namespace crossfft::mpi
