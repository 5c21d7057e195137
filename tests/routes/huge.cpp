// Past 2^31 and 2^32 elements. These take up to 18 GB and minutes, so they run only when asked.
#include <numbers>

#include "tests/support/reference.hpp"
#include "tests/support/targets.hpp"

using namespace testing;

namespace {

constexpr Index fill_count = 1 << 22;

bool is_asked() {
  const bool asked = setting("CROSSFFT_TEST_HUGE", 0) != 0;
  if (!asked) skip("set CROSSFFT_TEST_HUGE=1; it needs 18 GB");
  return asked;
}

cf::Options huge_options() {
  if (subject() == Subject::cpu) return {.policy = cf::Policy::cpu()};
  return {.policy = cf::Policy::gpu(), .memory = cf::Memory::device};
}

template <class T>
cf::Buffer<T> filled(Index count, T value, cf::Memory memory = huge_options().memory) {
  cf::Buffer<T> buffer(count, memory);
  const auto values = placed(std::vector<T>(fill_count, value), cf::Memory::pinned);
  for (Index start = 0; start < count; start += fill_count) {
    cf::copy(values.view().subview(0, std::min(fill_count, count - start)),
             buffer.view().subview(start));
  }
  return buffer;
}

/// Compares stretches all along the array, its end among them.
template <class T, class Expected>
void check_along(const cf::Buffer<T>& buffer, Expected expected) {
  std::vector<T> stretch(4096);
  const Index last = static_cast<Index>(buffer.size()) - std::ssize(stretch);
  for (Index part = 0; part <= 100; ++part) {
    const Index start = last * part / 100;
    cf::copy(buffer.view().subview(start, stretch.size()), stretch);
    Index wrong = 0;
    for (Index j = 0; j < std::ssize(stretch); ++j) {
      const c128 right = expected(start + j);
      wrong += std::isnan(right.real()) || std::abs(c128(stretch[j]) - right) < 1e-4 ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
}

void check_real_round_trip(const cf::Transform& transform, const cf::Options& chosen) {
  const cf::Plan<float, c64> plan(transform, chosen);
  auto data = filled(static_cast<Index>(plan.input_size()), 1.0F, chosen.memory);
  plan.execute(data);
  c64 last_bin;
  cf::copy(cf::as_complex(data).subview(plan.output_size() - 1), cf::on_host(&last_bin, 1));
  CHECK(std::abs(last_bin) < 0.5);
  plan.inverse().execute(data);
  const Index n = transform.shape.back();
  check_along(data, [&](Index at) { return at % (n + 2) < n ? 1.0 : NAN; });
}

}  // namespace

TEST_SUITE_BEGIN("hardware");

TEST_CASE("a real round trip of 1292^3 points is scaled to its last element") {
  if (is_asked()) {
    check_real_round_trip({.shape = {1292, 1292, 1292}, .in_place = true}, huge_options());
  }
}

TEST_CASE("a batch of more than 2^32 real samples") {
  if (!is_asked()) return;
  const cf::Transform rows{.shape = {(1 << 22) + 3, 1024}, .axes = {1}, .in_place = true};
  check_real_round_trip(rows, huge_options());
  if (subject() == Subject::gpu) check_real_round_trip(rows, {.policy = cf::Policy::gpu()});
}

TEST_CASE("a complex round trip of 3 x 900^3 points") {
  if (!is_asked()) return;
  const cf::Plan<c64> plan({.shape = {3, 900, 900, 900}, .axes = {1, 2, 3}, .in_place = true},
                           huge_options());
  auto data = filled(static_cast<Index>(plan.input_size()), c64(1));
  plan.execute(data);
  plan.inverse().execute(data);
  check_along(data, [](Index) { return 1.0; });
}

TEST_CASE("one transform of 2^31 points, or a refusal for lack of memory") {
  if (!is_asked()) return;
  constexpr Index n = Index{1} << 31;
  cf::Plan<c64> plan;
  try {
    plan = cf::Plan<c64>({.shape = {n}, .in_place = true}, huge_options());
  } catch (const cf::Error& error) {
    CHECK(error.code() == cf::Errc::out_of_memory);
    return skip(error.what());
  }
  auto data = filled(n, c64(0));
  cf::copy(std::vector<c64>{0, 1}, data);
  plan.execute(data);
  check_along(data, [](Index k) {
    return std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k) / n);
  });
}

TEST_SUITE_END();
