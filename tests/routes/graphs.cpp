// Plans inside a program's captured graphs.
#include <crossfft/spectral.hpp>

#include "tests/support/constants.hpp"
#include "tests/support/graph.hpp"
#include "tests/support/instrumented.hpp"

using namespace testing;
using cf::Memory;
using cf::dispatch::RouteKind;

namespace {

constexpr std::size_t graph_rows = 24;
constexpr std::size_t prime_length = 1031;  // has a work area

bool can_be_captured(const Target& target) {
  return (target.choice.kind == RouteKind::cpu ? Memory::device : Memory::host) != target.in;
}

void on_every_captured_target(const std::function<void(const Target&)>& test) {
  test({{RouteKind::cpu, 2}});
  on_every_batch_target([&](const Target& target) {
    if (can_be_captured(target)) test(target);
  });
}

}  // namespace

TEST_SUITE_BEGIN("device");

TEST_CASE("a graph replays on new data, and takes turns with other callers of its plan") {
  on_every_captured_target([](const Target& target) {
    const std::size_t n = target.choice.kind == RouteKind::out_of_core ? 1024 : prime_length;
    const cf::Plan<c64> plan({.shape = {graph_rows, n}, .axes = {1}}, target.options());
    const auto sevens = placed(std::vector<c64>(graph_rows * n, 7), target.in);
    auto in = placed(std::vector<c64>(graph_rows * n), target.in);
    std::array<cf::Buffer<c64>, 4> out;
    for (auto& buffer : out) buffer = placed(std::vector<c64>(graph_rows * n, 9), target.out);
    const TestGraph graph([&](cf::Stream stream) {
      plan.execute(in, out[0], stream);
      plan.execute(in, out[1], stream);
    });
    CHECK(fetched(out[0]).back() == c64(9));
    const TestStream own;
    const TestStream other;
    for (const float level : {1.0F, 2.0F, 3.0F}) {
      cf::copy(std::vector<c64>(graph_rows * n, level), in);
      plan.execute(sevens, out[2], other.get());
      graph.launch(own);
      plan.execute(sevens, out[3]);
      own.wait();
      other.wait();
      for (const int i : {0, 1, 2, 3}) CHECK(is_dc_only(out[i], n, i < 2 ? level : 7));
    }
  });
}

TEST_CASE("each replay of a spectrum starts its sums afresh") {
  on_every_captured_target([](const Target& target) {
    // One channel cannot be shared, and between passes the CPU does the rest of the work.
    if (target.choice.kind >= RouteKind::shared) return;
    const cf::Welch<float> plan(
        {{9000}}, {.segment = 64, .detrend = cf::Detrend::none, .scaling = cf::Scaling::spectrum},
        target.options());
    cf::Buffer<float> in(9000, target.in);
    cf::Buffer<float> power(33, target.out);
    const TestGraph graph([&](cf::Stream stream) { plan.execute(in, power, stream); });
    const TestStream stream;
    for (const float level : {1.0F, 2.0F}) {
      cf::copy(std::vector<float>(9000, level), in);
      graph.launch(stream);
      stream.wait();
      CHECK(fetched(power)[0] == doctest::Approx(level * level));
    }
  });
}

TEST_CASE("a graph of a filter and a product follows a new response") {
  const FusedKernels kernels;
  cf::Filter<float> filter({.shape = {3, 64}, .axes = {1}, .in_place = true},
                           std::vector<float>(33, 2), {.memory = Memory::device});
  cf::Buffer<float> data(filter.input_size(), Memory::device);
  const TestGraph graph([&](cf::Stream stream) {
    cf::fill(data, 1, stream);
    filter.execute(data, stream);
    cf::multiply(data, 10, stream);
  });
  const TestStream stream;
  for (const float gain : {3.0F, 4.0F}) {
    filter.set_response(std::vector<float>(33, gain));
    graph.launch(stream);
    stream.wait();
    CHECK(fetched(data).back() == doctest::Approx(10 * gain));
  }
}

TEST_CASE("a graph keeps the memory of a workspace that has grown since") {
  const cf::Workspace workspace;
  const cf::Options options{
      .policy = cf::Policy::gpu(), .memory = Memory::device, .workspace = workspace};
  const auto batch = [&](std::size_t count) {
    return cf::Plan<c64>({.shape = {count, prime_length}, .axes = {1}, .in_strides = {0, 1}},
                         options);
  };
  const cf::Plan<c64> small = batch(2);
  const auto ones = placed(std::vector<c64>(prime_length, 1), Memory::device);
  cf::Buffer<c64> out(2 * prime_length, Memory::device);
  const TestGraph graph([&](cf::Stream stream) { small.execute(ones, out, stream); });
  const std::size_t size = workspace.size();
  const auto held = instruments().device_bytes.load();
  const cf::Plan<c64> large = batch(graph_rows);
  REQUIRE(workspace.size() > size);
  CHECK(instruments().device_bytes - held == workspace.size());
  const TestStream stream;
  graph.launch(stream);
  stream.wait();
  CHECK(is_dc_only(out, prime_length, 1));
}

TEST_CASE("a route on which the CPU moves the data refuses a capture, and leaves it whole") {
  on_every_target([](const Target& target) {
    if (can_be_captured(target)) return;
    const cf::Plan<c64> plan({.shape = {64}, .in_place = true}, target.options());
    cf::Buffer<c64> data(64, target.in);
    const TestGraph graph([&](cf::Stream stream) {
      check_error(cf::Errc::unsupported, "cannot capture", [&] { plan.execute(data, stream); });
    });
  });
}

TEST_SUITE_END();
