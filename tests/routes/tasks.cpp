#include <thread>

#include "tests/support/instrumented.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/targets.hpp"

using namespace testing;
using cf::Memory;

namespace {

const cf::Transform short_rows{.shape = {50, 64}, .axes = {1}};
constexpr Index short_rows_size = 3200;

bool has_dc_of(const std::vector<c64>& spectra, float level) {
  return spectra.front() == 64 * level && spectra[short_rows_size - 64] == 64 * level;
}

}  // namespace

TEST_SUITE_BEGIN("threads");

TEST_CASE("tasks outlive their plan, and each gives its own result") {
  on_every_batch_target([](const Target& target) {
    constexpr int many = 20;
    std::vector<cf::Buffer<c64>> arrays;
    std::vector<cf::Task> tasks;
    const Index held = instruments().held;
    {
      const cf::Plan<c64> plan(short_rows, target.options());
      for (int i = 0; i < many; ++i) {
        arrays.push_back(
            placed(std::vector<c64>(short_rows_size, static_cast<float>(i)), target.in));
        arrays.emplace_back(short_rows_size, target.out);
        tasks.push_back(plan.submit(arrays[arrays.size() - 2], arrays.back()));
      }
    }
    while (!tasks.front().ready()) std::this_thread::yield();
    tasks.back().wait();
    CHECK(tasks.back().ready());
    CHECK(has_dc_of(fetched(arrays.back()), many - 1));
    tasks.clear();
    for (int i = 0; i < many; ++i) {
      CHECK(has_dc_of(fetched(arrays[2 * i + 1]), static_cast<float>(i)));
    }
    arrays.clear();
    CHECK(instruments().held == held);
  });
}

TEST_CASE("a task's error comes from wait, and is dropped by its destructor") {
  on_every_batch_target([](const Target& target) {
    const cf::Plan<c64> plan({.shape = {50, 64}, .axes = {1}, .in_place = true}, target.options());
    auto data = placed(std::vector<c64>(short_rows_size, 1), target.in);
    cf::Task task = plan.submit(data.view().subview(1));
    check_refused("holds 3199 elements", [&] { task.wait(); });
    task = plan.submit(data.view().subview(2));
    task = plan.submit(data);
    task = {};
    CHECK(task.ready());
    CHECK(has_dc_of(fetched(data), 1));
  });
  check_refused("the plan is empty", [] { cf::Plan<c64>().submit(cf::View<c64>()).wait(); });
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("device");

TEST_CASE("a caller's arrays are pinned for a scope, and no longer") {
  std::vector<c64> both(2 * short_rows_size, 1);
  const cf::View<c64> all(both);
  const cf::Plan<c64> plan(short_rows, {.policy = cf::Policy::gpu(), .memory = Memory::pinned});
  {
    const cf::Pinned in(cf::View<const c64>(all.subview(0, short_rows_size)));
    const cf::Pinned out(all.subview(short_rows_size));
    CHECK(in.memory() == Memory::pinned);
    CHECK(out.memory() == Memory::pinned);
    // Pinning what is pinned already neither fails nor undoes it.
    CHECK(cf::Pinned(all.subview(short_rows_size)).memory() == Memory::pinned);
    plan.execute(in, out);
    CHECK(has_dc_of({out.begin(), out.end()}, 1));
  }
  check_refused("is given as pinned", [&] {
    plan.execute(cf::on_pinned(both.data(), short_rows_size), all.subview(short_rows_size));
  });
}

TEST_CASE("an array that cannot be pinned is staged") {
  std::vector<c64> ones(short_rows_size, 1);
  const cf::Pinned part(cf::View<c64>(ones).subview(0, 1000));
  const cf::Pinned whole(ones);
  CHECK(whole.memory() == Memory::host);
  std::vector<c64> spectra(short_rows_size);
  cf::Plan<c64>(short_rows, {.policy = cf::Policy::gpu()}).execute(whole, spectra);
  CHECK(has_dc_of(spectra, 1));
  cf::Buffer<c64> on_device(8, Memory::device);
  check_refused("only host memory can be pinned", [&] { cf::Pinned{on_device}; });
}

TEST_SUITE_END();
