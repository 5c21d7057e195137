#include <sys/resource.h>

#include <span>

#include "tests/support/check.hpp"

using namespace testing;
using cf::Errc;
using cf::Kind;

namespace {

template <class In = c64, class Out = In>
void check_plan_refused(const std::string& words, const cf::Transform& transform,
                        const cf::Options& options = {}) {
  check_refused(words, [&] { cf::Plan<In, Out>(transform, options); });
}

constexpr std::int64_t huge = std::int64_t{1} << 40;

}  // namespace

TEST_CASE("a wrong description is refused, by name and value") {
  check_plan_refused("rank 0", {});
  check_plan_refused("rank 9", {.shape = {1, 1, 1, 1, 1, 1, 1, 1, 2}});
  check_plan_refused("negative extent -4", {.shape = {-4}});
  check_plan_refused("names axis 2", {.shape = {4, 4}, .axes = {2}});
  check_plan_refused("names axis 1 twice", {.shape = {4, 4}, .axes = {1, -1}});
  check_plan_refused("in_strides {1} has 1 entries", {.shape = {4, 4}, .in_strides = {1}});
  check_plan_refused("overlap", {.shape = {4, 4}, .out_strides = {3, 1}});
  check_plan_refused("overlap", {.shape = {4}, .out_strides = {0}});
  check_plan_refused("batch axis 0", {.shape = {4, 4}, .axes = {1}, .in_shape = {3, 4}});
  check_plan_refused("norm is 9", {.shape = {4}, .norm = static_cast<cf::Norm>(9)});
  check_plan_refused("threads is -1", {.shape = {4}}, {.threads = -1});
  check_plan_refused("kind names a DCT", {.shape = {4}, .kind = Kind::dct2});
  check_plan_refused<float>("kind is none", {.shape = {4}});
  check_plan_refused<float>("DCT-I needs at least 2", {.shape = {1}, .kind = Kind::dct1});
  check_plan_refused<float, c64>("direction is inverse",
                                 {.shape = {4}, .direction = cf::Direction::inverse});
  check_plan_refused<c64, float>("direction is forward",
                                 {.shape = {4}, .direction = cf::Direction::forward});
}

TEST_CASE("sizes that overflow are refused") {
  check_plan_refused("2^48", {.shape = {huge, huge}});
  check_plan_refused("2^48", {.shape = {SIZE_MAX}});
  check_plan_refused("2^48", {.shape = {huge, huge, 0}, .axes = {0}});
  check_plan_refused("2^48", {.shape = {4}, .in_strides = {INT64_MAX}});
  check_refused("overflows", [] { cf::Buffer<c64>(SIZE_MAX / 2); });
  check_refused("count is -1", [] { cf::Buffer<c64>(-1); });
}

TEST_CASE("wrong views are refused before anything is written") {
  const cf::Plan<float, c64> plan({.shape = {1024}});
  const std::vector<float> signal(1024, 1);
  std::vector<c64> bins(1024, 7);
  const cf::View<c64> all(bins);
  check_refused(
      "output holds 512 elements, but a real transform of 1024 points writes 513 (n/2 + 1)",
      [&] { plan.execute(signal, all.subview(512)); });
  check_refused("input holds 1023 elements",
                [&] { plan.execute(std::span(signal).first(1023), bins); });
  check_refused("null", [&] { plan.execute(cf::on_host<float>(nullptr, 1024), bins); });
  check_refused("in_place is not set", [&] { plan.execute(bins); });
  check_refused("does not fit", [&] { all.subview(1000, 25); });
  check_refused("destination holds 1", [&] { cf::copy(bins, all.subview(0, 1)); });

  const cf::Plan<c64> complex({.shape = {512}});
  check_refused("overlap", [&] { complex.execute(bins, bins); });
  check_refused("overlap", [&] { complex.execute(all.subview(511), bins); });
  check_refused("different addresses", [&] {
    cf::Plan<c64>({.shape = {4}, .in_place = true}).execute(bins, all.subview(4));
  });
  std::vector<float> part(1024, 7);
  check_refused("padded",
                [&] { cf::Plan<float, c64>({.shape = {1024}, .in_place = true}).execute(part); });
  check_refused("parts overlap", [&] {
    cf::Plan<c64, cf::Split<float>>({.shape = {4}}).execute(bins, {part, part});
  });
  CHECK(bins == std::vector<c64>(1024, 7));
  CHECK(part == std::vector<float>(1024, 7));
}

TEST_CASE("under a memory cap, impossible sizes are refused within a second") {
  if (sanitized) return skip("sanitizers reserve more address space than the cap");
  const std::vector<cf::Transform> impossible{
      {.shape = {huge}},
      {.shape = {1 << 30}},
      {.shape = {100000007}},
      {.shape = {281474976710597}},
      {.shape = {1 << 15, 1 << 15, 1 << 15}},
      {.shape = {1 << 20, 1 << 10}, .axes = {1}, .in_strides = {1, 1 << 20}, .in_place = true},
  };
  for (const cf::Transform& transform : impossible) {
    CHECK(succeeds_in_child([&] {
      const rlimit cap{rlim_t{2} << 30, rlim_t{2} << 30};
      const rlimit one_second{1, 1};
      setrlimit(RLIMIT_AS, &cap);
      setrlimit(RLIMIT_CPU, &one_second);
      try {
        cf::Plan<c64>(transform, {.policy = cf::Policy::cpu()});
      } catch (const cf::Error& error) {
        return error.code() == Errc::out_of_memory;
      }
      return false;
    }));
  }
  check_error(Errc::out_of_memory, "the buffer takes", [] { cf::Buffer<c64>(huge * 64); });
}
