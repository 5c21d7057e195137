#include <cfenv>

#include "dispatch/backends.hpp"
#include "tests/support/constants.hpp"
#include "tests/support/files.hpp"
#include "tests/support/instrumented.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/targets.hpp"

using namespace testing;
using cf::Memory;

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
    CHECK(is_dc_only(result, 100, 2));
  });
}

TEST_CASE("split arrays keep their kind of memory on a stream and in a task") {
  on_every_batch_target([](const Target& target) {
    const cf::Plan<cf::Split<float>, c64> plan({.shape = {50, 100}, .axes = {1}}, target.options());
    const auto re = placed(std::vector<float>(5000, 2), target.in);
    const auto im = placed(std::vector<float>(5000), target.in);
    auto queued = placed(std::vector<c64>(5000), target.out);
    auto submitted = placed(std::vector<c64>(5000), target.out);
    const TestStream stream;
    plan.execute({re, im}, queued, stream.get());
    stream.wait();
    plan.submit({re, im}, submitted).wait();
    CHECK(is_dc_only(fetched(queued), 100, 2));
    CHECK(is_dc_only(fetched(submitted), 100, 2));
  });
}

TEST_SUITE_BEGIN("device");

TEST_CASE("CPU work that fails on a stream leaves NaN, and its error is never lost") {
  using cf::dispatch::RouteKind;
  for (const Target& target :
       {Target{{RouteKind::cpu, 2}},
        Target{{RouteKind::shared, 2, 4096, 0.5}, Memory::pinned, Memory::pinned}}) {
    cf::Plan<c64> plan({.shape = {50, 100}, .axes = {1}, .out_strides = {101, 1}},
                       target.options());
    const auto in = placed(std::vector<c64>(5000, 2), target.in);
    auto out = placed(std::vector<c64>(plan.output_size(), 7), target.out);
    const TestStream stream;
    const auto fail_on_stream = [&] {
      instruments().host_fft_fails = true;
      plan.execute(in, out, stream.get());
      stream.wait();
      instruments().host_fft_fails = false;
    };
    fail_on_stream();
    CHECK(std::isnan(out[out.size() - 1].imag()));
    CHECK(out[out.size() - 101] == c64(7));
    check_error(cf::Errc::out_of_memory, "injected failure", [&] { plan.check(); });
    CHECK_NOTHROW(plan.check());

    fail_on_stream();
    check_error(cf::Errc::out_of_memory, "injected failure",
                [&] { plan.execute(in, out, stream.get()); });
    CHECK(printed_errors([&] { plan.execute(in, out); }).empty());
    CHECK(is_dc_only(out.view().subview(49 * 101), 100, 2));

    fail_on_stream();
    CHECK(printed_errors([&] { plan = {}; }).find("injected failure") != std::string::npos);
  }
}

TEST_CASE("work that the CPU does later is done in its caller's floating-point mode") {
  const cf::Plan<float, c64> plan({.shape = {2}}, {.policy = cf::Policy::cpu()});
  const std::vector<float> in{1, 1e-10F};
  std::vector<c64> out(2);
  const TestStream stream;
  for (const int mode : {FE_TONEAREST, FE_UPWARD, FE_TONEAREST}) {
    for (const bool on_stream : {true, false}) {
      std::fesetround(mode);
      cf::Task task;
      on_stream ? plan.execute(in, out, stream.get()) : void(task = plan.submit(in, out));
      std::fesetround(FE_TONEAREST);
      task.wait();
      stream.wait();
      CHECK((out[0].real() > 1) == (mode == FE_UPWARD));
    }
  }
}

TEST_CASE("an address and a queue tell their GPU") {
  cf::core::Platform& gpus = cf::dispatch::platform();
  const cf::Buffer<std::byte> on_last(16, Memory::device, cf::gpu_count() - 1);
  const cf::Buffer<std::byte> on_host(16);
  const TestStream stream;
  on_threads(1, [&](int /*thread*/) {
    CHECK(gpus.holder_of(on_last.data() + 5) == cf::gpu_count() - 1);
    CHECK(!gpus.holder_of(on_host.data()));
    CHECK(gpus.owner_of(static_cast<cf::core::QueueId>(stream.get().handle)) == 0);
    CHECK(gpus.owner_of(nullptr) == 0);
  });
}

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
    CHECK(is_dc_only(first, n, 1));
    CHECK(is_dc_only(second, n, 2));
    CHECK(is_dc_only(third, n, 1));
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
  CHECK(is_dc_only(out, n, 1));
}

TEST_CASE("plans that share a workspace hold one area, and take turns in it") {
  const cf::Workspace workspace;
  const cf::Options options{
      .policy = cf::Policy::gpu(), .memory = Memory::device, .workspace = workspace};
  const Index before = instruments().device_bytes;
  const cf::Plan<c64> small({.shape = {8, 1031}, .axes = {1}, .in_shape = {8, 1032}}, options);
  const std::size_t first_size = workspace.size();
  const cf::Plan<c64> large({.shape = {40, 1031}, .axes = {1}, .in_strides = {0, 1}}, options);
  CHECK(workspace.size() > first_size);
  CHECK(instruments().device_bytes - before == workspace.size());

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
    CHECK(is_dc_only(first, 1031, 1));
    CHECK(is_dc_only(second, 1031, 2));
  }
}

TEST_SUITE_END();
