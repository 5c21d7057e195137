// Filling, multiplying and shifting views, between all kinds of memory.
#include "tests/support/signals.hpp"

using namespace testing;
using cf::Memory;

namespace {

/// Calls `test(memory, other, run)`, where `run` gives a call a stream or none, and waits for it.
template <class Test>
void in_all_memory(const Test& test) {
  const int kinds = subject() == Subject::cpu ? 1 : 3;
  for (int pair = 0; pair < kinds * kinds; ++pair) {
    const auto memory = static_cast<Memory>(pair / kinds);
    const auto other = static_cast<Memory>(pair % kinds);
    CAPTURE(pair);
    test(memory, other, [](const auto& call) { call(); });
    test(memory, other, [](const auto& call) {
      const TestStream stream;
      call(stream.get());
      stream.wait();
    });
  }
}

}  // namespace

TEST_CASE("a view is filled or scaled, and its neighbours are not") {
  in_all_memory([](Memory memory, Memory /*other*/, const auto& run) {
    auto integers = placed(std::vector<std::int16_t>(5003, 1), memory);
    run([&](auto... stream) { cf::fill(integers.view().subview(1, 5001), -7, stream...); });
    std::vector<std::int16_t> expected(5003, -7);
    expected.front() = expected.back() = 1;
    CHECK(fetched(integers) == expected);

    // Complex numbers that are aligned only for their parts.
    auto parts = placed(std::vector<float>(6, 9), memory);
    const auto pairs = cf::as_complex(parts.view().subview(1, 4));
    run([&](auto... stream) {
      cf::fill(pairs, {1, 2}, stream...);
      cf::multiply(pairs.subview(1), c64(0, 3), stream...);
      cf::multiply(parts, 2, stream...);
    });
    CHECK(fetched(parts) == std::vector<float>{18, 2, 4, -12, 6, 18});
  });
}

TEST_CASE("factors multiply a view, repeating over its batch, wherever either lies") {
  in_all_memory([](Memory memory, Memory other, const auto& run) {
    auto values = placed(std::vector<c128>{1, 2, {0, 3}, 4, 5, 6}, memory);
    const auto reals = placed(std::vector<double>{1, 10, 100}, other);
    const auto turns = placed(std::vector<c128>{1, {0, 1}}, other);
    run([&](auto... stream) {
      cf::multiply(values, reals, stream...);
      cf::multiply(values, turns, stream...);
    });
    CHECK(fetched(values) == std::vector<c128>{1, {0, 20}, {0, 300}, {0, 4}, 50, {0, 600}});

    auto own = placed(std::vector<float>{2, 3, 4, 5}, memory);
    run([&](auto... stream) {
      cf::multiply(own, own.view().subview(0, 2), stream...);
      cf::multiply(own, own, stream...);
    });
    CHECK(fetched(own) == std::vector<float>{16, 81, 64, 225});
    check_refused("4 elements, which is no multiple of the 3 factors",
                  [&] { cf::multiply(own, std::vector<float>(3)); });
  });
}

TEST_CASE("fftshift moves frequency zero to the middle, in any memory and in place") {
  const cf::Extents shape{2, 5, 1, 4};
  std::vector<c64> x(40);
  std::vector<c64> expected(40);
  for (int j = 0; j < 40; ++j) {
    x[j] = {static_cast<float>(j), -1};
    expected[j / 20 * 20 + (j / 4 + 2) % 5 * 4 + (j + 2) % 4] = x[j];
  }
  in_all_memory([&](Memory memory, Memory other, const auto& run) {
    const auto from = placed(x, other);
    cf::Buffer<c64> to(x.size(), memory);
    CHECK(cf::fftshift(from, shape, {1, 2, 3}) == expected);
    run([&](auto... stream) { cf::fftshift(from, to, shape, {1, 2, 3}, stream...); });
    CHECK(fetched(to) == expected);
    run([&](auto... stream) { cf::ifftshift(to, to, shape, {1, -1}, stream...); });
    CHECK(fetched(to) == x);
    check_refused("the destination holds 39",
                  [&] { cf::fftshift(from, to.view().subview(1), shape); });
  });
}

TEST_CASE("factors on another GPU are fetched" * doctest::test_suite("device")) {
  if (cf::gpu_count() < 2) return skip("there is only one GPU");
  auto values = placed(std::vector<float>{1, 2}, Memory::device);
  cf::Buffer<float> factors(2, Memory::device, 1);
  cf::fill(factors, 3);
  cf::multiply(values, factors);
  CHECK(fetched(values) == std::vector<float>{3, 6});
}

TEST_CASE("pageable memory that is given as device memory is refused" *
          doctest::test_suite("device")) {
  std::vector<float> values(8, 1);
  check_refused("lies in pageable", [&] { cf::fill(cf::on_device(values.data(), 8), 0); });
  cf::Buffer<float> resident(8, Memory::device);
  check_refused("lies in pageable",
                [&] { cf::multiply(resident, cf::on_device(values.data(), 8)); });
  CHECK(values[0] == 1);
}
