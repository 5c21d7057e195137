#include <algorithm>

#include "tests/support/reference.hpp"
#include "tests/support/targets.hpp"
#include "tests/support/watch.hpp"

using namespace testing;
using cf::Memory;

namespace {

/// Whether each row is the spectrum of a constant.
bool is_dc_only(const std::vector<c64>& spectra, Index n, float level) {
  Index j = 0;
  const float dc = level * static_cast<float>(n);
  return std::all_of(spectra.begin(), spectra.end(), [&](c64 bin) {
    return std::abs(bin - (j++ % n == 0 ? dc : 0.0F)) < 1e-5F * dc;
  });
}

}  // namespace

TEST_CASE("work on a stream follows what is before it and precedes what is after") {
  on_every_batch_target([](const Target& target) {
    const cf::Plan<c64> plan({.shape = {50, 100}, .axes = {1}}, target.options());
    const auto twos = placed(std::vector<c64>(5000, 2), Memory::device);
    auto in = placed(std::vector<c64>(5000), target.in);
    auto out = placed(std::vector<c64>(5000), target.out);
    cf::Buffer<c64> result(5000, Memory::pinned);
    const TestStream stream;
    cf::copy(twos, in, stream.get());
    plan.execute(in, out, stream.get());
    cf::copy(out, result, stream.get());
    stream.wait();
    CHECK(is_dc_only(fetched(result), 100, 2));
  });
}

TEST_SUITE_BEGIN("device");

TEST_CASE("two streams do not share a plan's work area at one time") {
  const Index n = subject() == Subject::gpu ? 1000003 : 131;
  const cf::Plan<c64> plan({.shape = {n}}, {.policy = cf::Policy::gpu(), .memory = Memory::device});
  const auto ones = placed(std::vector<c64>(n, 1), Memory::device);
  const auto twos = placed(std::vector<c64>(n, 2), Memory::device);
  cf::Buffer<c64> first(n, Memory::device);
  cf::Buffer<c64> second(n, Memory::device);
  cf::Buffer<c64> third(n, Memory::device);
  const TestStream a;
  const TestStream b;
  for (int round = 0; round < 10; ++round) {
    for (int run = 0; run < 10; ++run) {
      plan.execute(ones, first, a.get());
      plan.execute(twos, second, b.get());
    }
    plan.execute(ones, third);
    a.wait();
    b.wait();
    CHECK(is_dc_only(fetched(first), n, 1));
    CHECK(is_dc_only(fetched(second), n, 2));
    CHECK(is_dc_only(fetched(third), n, 1));
  }
}

TEST_CASE("without a stream, device data is read after the default stream's work") {
  constexpr Index n = 1 << 20;
  const cf::Plan<c64> plan({.shape = {n}}, {.memory = Memory::device});
  const auto ones = placed(std::vector<c64>(n, 1), Memory::pinned);
  auto in = placed(std::vector<c64>(n), Memory::device);
  cf::Buffer<c64> out(n, Memory::device);
  cf::copy(ones, in, cf::Stream{});
  plan.execute(in, out);
  CHECK(is_dc_only(fetched(out), n, 1));
}

TEST_CASE("plans that share a workspace hold one area, and take turns in it") {
  const cf::Workspace workspace;
  const cf::Options options{
      .policy = cf::Policy::gpu(), .memory = Memory::device, .workspace = workspace};
  const Index before = watch().device_bytes;
  const cf::Plan<c64> small({.shape = {8, 1031}, .axes = {1}, .in_shape = {8, 1032}}, options);
  const std::size_t first_size = workspace.size();
  const cf::Plan<c64> large({.shape = {40, 1031}, .axes = {1}, .in_strides = {0, 1}}, options);
  CHECK(workspace.size() > first_size);
  CHECK(watch().device_bytes - before == workspace.size());

  const auto ones = placed(std::vector<c64>(small.input_size(), 1), Memory::device);
  const auto twos = placed(std::vector<c64>(large.input_size(), 2), Memory::device);
  cf::Buffer<c64> first(small.output_size(), Memory::device);
  cf::Buffer<c64> second(large.output_size(), Memory::device);
  const TestStream a;
  const TestStream b;
  for (int round = 0; round < 20; ++round) {
    small.execute(ones, first, a.get());
    large.execute(twos, second, b.get());
    a.wait();
    b.wait();
    CHECK(is_dc_only(fetched(first), 1031, 1));
    CHECK(is_dc_only(fetched(second), 1031, 2));
  }
}

TEST_SUITE_END();
