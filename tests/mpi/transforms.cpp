// Distributed transforms against long-double sums and the single-process plan.
#include <algorithm>
#include <numeric>
#include <random>
#include <span>

#include "tests/mpi/ranks.hpp"

using namespace testing;
using cf::Memory;
using cf::mpi::Box;
using cf::mpi::Decomposition;
using cf::mpi::Transposed;
using cf::mpi::WithinNode;

namespace {

struct Case {
  cf::Transform transform;
  cf::mpi::Distribution distribution{};
  Memory in = Memory::host;
  Memory out = Memory::host;
  unsigned seed = 1;
  /// Gives this rank's box of a side with that shape, if the plan is not to choose it.
  std::function<Box(const std::vector<Index>&)> input_box{}, output_box{};
};

template <class T>
constexpr bool is_real = std::is_floating_point_v<T>;

template <class T>
T rounded(Exact value) {
  if constexpr (is_real<T>) {
    return static_cast<T>(value.real());
  } else {
    return T(value);
  }
}

template <class T>
std::vector<T> fetched(cf::View<const T> view) {
  std::vector<T> values(view.size());
  cf::copy(view, values);
  return values;
}

/// Runs the plan on its rank's part of `input`, and gathers the result.
template <class In, class Out>
Array run(const cf::mpi::Plan<In, Out>& plan, const Case& c, const Array& input,
          const std::vector<Index>& output_shape) {
  std::vector<In> own(plan.input_size(), In(NAN));
  for_each_element(plan.input_box(), input.shape,
                   [&](Index at, Index global) { own.at(at) = rounded<In>(input.values[global]); });
  const int device = on_gpu() ? plan.device() : 0;
  cf::Buffer<In> in(own.size(), c.in, device);
  cf::Buffer<Out> apart(plan.output_size() + 1, c.out, device);
  cf::copy(own, in);
  const std::vector<Out> unwritten(apart.size(), Out(12345));
  cf::copy(unwritten, apart);

  cf::View<Out> out = apart.view().subview(0, plan.output_size());
  if (c.transform.in_place) {
    out = {reinterpret_cast<Out*>(in.data()), plan.output_size(), c.in};
    plan.execute(in);
  } else {
    plan.execute(in, out);
    CHECK(std::ranges::equal(std::as_bytes(std::span<const In>(fetched<In>(in))),
                             std::as_bytes(std::span(own))));
    std::vector<Out> gaps = fetched<Out>(apart);
    for_each_element(plan.output_box(), output_shape,
                     [&](Index at, Index) { gaps[at] = unwritten[at]; });
    CHECK(gaps == unwritten);
  }
  const std::vector<Out> result = fetched<Out>(out);
  return gathered(plan.output_box(), {result.begin(), result.end()}, output_shape);
}

template <class In, class Out>
Array in_one_process(cf::Transform transform, const Array& input) {
  transform.in_place = false;
  const cf::Plan<In, Out> plan(transform, {.policy = cf::Policy::cpu()});
  std::vector<In> in;
  for (const Exact value : input.values) in.push_back(rounded<In>(value));
  std::vector<Out> out(plan.output_size());
  plan.execute(in, out);
  return {plan.output_shape(), {out.begin(), out.end()}};
}

template <class In, class Out>
void check(const Case& c) {
  const cf::Transform& t = c.transform;
  std::vector<Index> shape = t.shape;
  if (!is_real<In> && is_real<Out>) shape.back() = shape.back() / 2 + 1;
  const Array input = noise(shape, is_real<In>, c.seed);
  const Array expected = reference(t, is_real<In>, is_real<Out>, input);
  const double bound = error_bound(t, std::numeric_limits<decltype(std::abs(In{}))>::epsilon());

  cf::mpi::Distribution distribution = c.distribution;
  if (c.input_box) distribution.input_box = c.input_box(shape);
  if (c.output_box) distribution.output_box = c.output_box(expected.shape);
  const cf::mpi::Plan<In, Out> plan(MPI_COMM_WORLD, t, distribution,
                                    {.policy = policy(), .memory = c.in});
  const Array found = run(plan, c, input, expected.shape);
  CHECK(worst_error(t, found, expected) <= bound);
  CHECK(worst_error(t, found, in_one_process<In, Out>(t, input)) <= 2 * bound);
  if (plan.step_count() > 0) {
    CHECK(plan.backend() == (on_gpu() ? cf::Backend::gpu : cf::Backend::cpu));
  }

  if ((!is_real<In> && is_real<Out>) || t.norm == cf::Norm::none) return;
  CHECK(worst_error(t, run(plan.inverse(), c, found, shape), input) <= 2 * bound);
}

template <class T>
void check_type(int type, Case c, bool transposes) {
  const bool inverse = type == 2 || (type != 1 && c.seed % 2 == 0);
  c.transform.direction = inverse ? cf::Direction::inverse : cf::Direction::forward;
  if (transposes) {
    const bool on_input = type == 2 || (type != 1 && c.seed % 3 == 0);
    c.distribution.transposed = on_input ? Transposed::input : Transposed::output;
    (on_input ? c.input_box : c.output_box) = nullptr;
  }
  if (type == 3) c.transform.kind = static_cast<cf::Kind>(2 + c.seed % 7);
  if (type == 0) check<std::complex<T>, std::complex<T>>(c);
  if (type == 1) check<T, std::complex<T>>(c);
  if (type == 2) check<std::complex<T>, T>(c);
  if (type == 3) check<T, T>(c);
}

std::vector<cf::Extents> grids() {
  std::vector<cf::Extents> all;
  for (int first = 1; first <= rank_count(); ++first) {
    if (rank_count() % first == 0) all.push_back({first, rank_count() / first});
  }
  return all;
}

/// The array is cut in two, and so are its parts, until each rank has one. Every rank must draw the
/// same numbers.
Box random_brick(const std::vector<Index>& shape, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Box> bricks{{cf::Extents(std::vector<Index>(shape.size())), shape}};
  const bool is_grid = random() % 2 == 0 && rank_count() % 2 == 0;
  while (std::ssize(bricks) < rank_count()) {
    const std::size_t axis = random() % shape.size();
    const auto part = static_cast<Index>(random() % 9);
    const bool cuts_all = is_grid && std::ssize(bricks) * 2 <= rank_count();
    const std::size_t first = cuts_all ? 0 : random() % bricks.size();
    for (std::size_t i = first, end = cuts_all ? bricks.size() : first + 1; i < end; ++i) {
      Box rest = bricks[i];
      bricks[i].shape[axis] = rest.shape[axis] * (is_grid ? 4 : part) / 8;
      rest.start[axis] += bricks[i].shape[axis];
      rest.shape[axis] -= bricks[i].shape[axis];
      bricks.push_back(rest);
    }
  }
  std::shuffle(bricks.begin(), bricks.end(), random);
  Box own = bricks[own_rank()];

  // Ranks need not lay their bricks out alike.
  random.discard(seed % 2 * own_rank());
  if (random() % 2 == 0) return own;
  std::vector<std::size_t> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (random() % 2 == 0) std::shuffle(order.begin(), order.end(), random);
  own.strides.resize(shape.size());
  Index stride = random() % 4 == 0 ? 2 : 1;
  for (const std::size_t axis : order) {
    own.strides[axis] =
        std::exchange(stride, stride * own.shape[axis] + static_cast<Index>(random() % 3));
  }
  return own;
}

/// One of a grid of bricks, as a simulation would have.
Box brick_in_grid(const std::vector<Index>& shape) {
  std::vector<int> counts(shape.size());
  MPI_Dims_create(rank_count(), static_cast<int>(counts.size()), counts.data());
  Box own;
  int rest = own_rank();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const int count = counts[shape.size() - 1 - axis];
    const int place = std::exchange(rest, rest / count) % count;
    own.start.push_back(shape[axis] * place / count);
    own.shape.push_back(shape[axis] * (place + 1) / count - own.start.back());
  }
  return own;
}

}  // namespace

TEST_CASE("every type, grid and way of holding the data gives NumPy's answer") {
  unsigned seed = 0;
  for (const cf::Extents& grid : grids()) {
    for (int way = 0; way < 16; ++way) {
      INFO("grid " << grid[0] << " x " << grid[1] << ", way " << way);
      const Memory memory = on_gpu() && way % 3 == 0 ? Memory::device : Memory::host;
      check_type<double>(way % 4,
                         {{.shape = {7, 6, 10}, .in_place = way / 4 % 2 == 1},
                          {.grid = grid, .chunk_bytes = 512},
                          memory,
                          memory,
                          ++seed},
                         way >= 8);
    }
  }
}

TEST_CASE("random problems, with any boxes, batches and nodes, and ranks that hold nothing") {
  const auto first = static_cast<unsigned>(setting("CROSSFFT_TEST_SEED", 1));
  for (unsigned seed = first; seed < first + setting("CROSSFFT_TEST_CASES", on_gpu() ? 100 : 300);
       ++seed) {
    INFO("CROSSFFT_TEST_SEED=" << seed);
    std::mt19937 random(seed);
    const auto below = [&](std::size_t count) { return static_cast<int>(random() % count); };
    Case c{.transform = {.norm = static_cast<cf::Norm>(below(4)), .in_place = below(3) == 0},
           .distribution = {.chunk_bytes = below(3) == 0 ? 0 : 16 << below(8)},
           .seed = seed};
    for (int axes = 2 + below(2); axes > 0; --axes) {
      c.transform.shape.push_back(1 + below(below(2) == 0 ? 4 : 19));
    }
    if (c.transform.shape.size() == 3 && below(4) > 0) {
      c.distribution.grid = grids()[below(grids().size())];
    }
    if (below(3) == 0) {
      for (Index axis = 1; axis <= std::ssize(c.transform.shape); ++axis) {
        c.transform.axes.push_back(axis);
      }
      c.transform.shape.insert(c.transform.shape.begin(), 1 + below(4));
    }
    const auto bricks = [](unsigned number) {
      return [=](const std::vector<Index>& shape) { return random_brick(shape, number); };
    };
    if (below(2) == 0) c.input_box = bricks(seed);
    if (below(2) == 0) c.output_box = bricks(below(2) == 0 ? seed : seed + 1001);
    c.distribution.exchange = {
        below(5) == 0 ? WithinNode::messages : WithinNode::automatic,
        below(2) == 0 ? cf::mpi::Messages::host : cf::mpi::Messages::automatic,
        below(2) * below(rank_count())};
    // Ranks need not keep their data in the same kind of memory.
    const int mixed = below(2) * own_rank();
    const int kinds = on_gpu() ? 3 : 1;
    c.in = static_cast<Memory>((below(3) + mixed) % kinds);
    c.out = static_cast<Memory>((below(3) + mixed) % kinds);
    if (on_gpu() && below(2) == 0) c.in = c.out = Memory::device;
    const int type = below(4);
    const bool transposes = below(2) == 0;
    (below(2) == 0 ? check_type<float> : check_type<double>)(type, c, transposes);
  }
}

TEST_CASE("arrays of several default chunks") {
  const Memory memory = on_gpu() ? Memory::device : Memory::host;
  check_type<double>(1, {{.shape = {64, 32, 256}}, {Decomposition::pencils}, memory, memory},
                     false);
  check_type<double>(0, {{.shape = {512, 512}}}, true);
  check_type<double>(1,
                     {{.shape = {32, 64, 256}},
                      {.exchange = {.node_ranks = 2}},
                      memory,
                      memory,
                      1,
                      brick_in_grid,
                      brick_in_grid},
                     false);
  check_type<double>(0, {{.shape = {2, 64, 32, 64}, .axes = {1, 2, 3}}, {}, memory, memory}, true);
  check_type<float>(0, {{.shape = {9, 9}}, {.chunk_bytes = SIZE_MAX}}, false);
}
