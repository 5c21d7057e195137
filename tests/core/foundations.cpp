// The parts on which the other tests and the checks of a call rest.
#include <algorithm>
#include <random>
#include <set>

#include "core/problem/overlap.hpp"
#include "core/problem/records.hpp"
#include "core/system/thread_pool.hpp"
#include "tests/support/check.hpp"
#include "tests/support/reference.hpp"

using namespace testing;
using cf::core::Layout;
using cf::core::Overlap;

namespace {

std::multiset<Index> bytes_of(const Layout& layout, Index start) {
  std::multiset<Index> bytes;
  const Index size = cf::core::bytes_of(layout.element);
  for (Index index = 0; index < layout.count(); ++index) {
    Index offset = 0;
    Index rest = index;
    for (std::size_t axis = 0; axis < layout.rank(); rest /= layout.extents[axis++]) {
      offset += rest % layout.extents[axis] * layout.strides[axis];
    }
    for (Index byte = 0; byte < size; ++byte) bytes.insert(start + offset * size + byte);
  }
  return bytes;
}

}  // namespace

TEST_SUITE_BEGIN("once");

TEST_CASE("the fast reference agrees with the direct sum") {
  for (const Index n : {1, 2, 61, 65, 128, 131, 134, 1000, 1024, 2310}) {
    Values x(n);
    for (Index j = 0; j < n; ++j) x[j] = {std::sin(j * j + 1), std::cos(3 * j)};
    const Array sums{{n}, direct_dft(x)};
    CHECK(worst_error({.shape = {n}}, {{n}, fast_dft(x)}, sums) < 1e-17);
    CHECK(worst_error({.shape = {n}}, {{n}, fast_dft(x, Digits::of_double)}, sums) < 1e-14);
  }
}

TEST_CASE("overlap is what counting every byte finds") {
  std::minstd_rand random(1);
  const auto below = [&](Index limit) { return static_cast<Index>(random()) % limit; };
  const auto any_layout = [&] {
    Layout layout{{cf::core::Scalar::i16,
                   below(2) == 0 ? cf::core::Parts::real : cf::core::Parts::interleaved},
                  {},
                  {}};
    for (Index axis = below(3); axis >= 0; --axis) {
      layout.extents.push_back(1 + below(3));
      layout.strides.push_back(below(14));
    }
    return layout;
  };
  for (int round = 0; round < 3000; ++round) {
    const Layout a = any_layout();
    const Layout b = any_layout();
    const Index distance = 2 * (below(40) - 20);
    const auto own = bytes_of(a, 0);
    const auto other = bytes_of(b, distance);
    const bool repeats = std::adjacent_find(own.begin(), own.end()) != own.end();
    const bool shares =
        std::any_of(other.begin(), other.end(), [&](Index byte) { return own.contains(byte); });
    CHECK(self_overlap(a) == (repeats ? Overlap::yes : Overlap::no));
    CHECK(overlap(a, b, distance) == (shares ? Overlap::yes : Overlap::no));
  }
}

TEST_CASE("records from older and newer programs are read by their size") {
  cf::detail::MachineRecord older{offsetof(cf::detail::MachineRecord, gpus), 4, 9};
  CHECK(cf::core::upgraded(older).cores == 4);
  CHECK(cf::core::upgraded(older).gpus == 0);

  struct {
    cf::detail::MachineRecord known;
    std::int64_t unknown;
  } newer{{sizeof(newer), 4}, 0};
  CHECK(cf::core::upgraded(newer.known).cores == 4);
  newer.unknown = 1;
  check_error(cf::Errc::unsupported, "upgrade the library",
              [&] { cf::core::upgraded(newer.known); });
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("threads");

TEST_CASE("shared work gives each index to one worker, and no worker two at once" *
          doctest::test_suite("threads")) {
  on_threads(3, [](int caller) {
    for (int round = 0; round < 200; ++round) {
      const int workers = 1 + (round + caller) % 9;
      std::vector<int> visits(round * 7 % 150);
      std::vector<std::atomic<bool>> busy(workers);
      std::atomic<int> clashes{0};
      cf::core::share_out(std::ssize(visits), workers, [&](Index index, Index worker) {
        if (busy.at(worker).exchange(true)) ++clashes;
        ++visits.at(index);
        busy[worker] = false;
      });
      CHECK(clashes == 0);
      CHECK(std::ranges::count(visits, 1) == std::ssize(visits));
    }
  });
  CHECK_THROWS_AS(cf::core::share_out(100, 4,
                                      [](Index index, Index /*worker*/) {
                                        if (index == 77) throw std::range_error("in a worker");
                                      }),
                  std::range_error);
}

TEST_CASE("parallel loops nest, run side by side and pass on a failure") {
  std::atomic<Index> sum{0};
  on_threads(40, [&](int /*thread*/) {
    cf::core::parallel_for(10, 4, [&](Index outer) {
      cf::core::parallel_for(10, 4, [&](Index inner) { sum += 10 * outer + inner; });
    });
  });
  CHECK(sum == 40 * 4950);
  check_refused("the seventh", [] {
    cf::core::parallel_for(100, 4, [](Index index) {
      if (index == 7) cf::core::refuse("the seventh");
    });
  });
}

TEST_SUITE_END();
