// The routes on which a test runs.
#pragma once

#include <vector>

#include "dispatch/policy.hpp"
#include "tests/support/check.hpp"

namespace testing {

/// Set by the test program's --backend.
enum class Subject { cpu, simulated, gpu };
Subject& subject();

/// A route, and the memory that it is given.
struct Target {
  cf::dispatch::Choice choice;
  cf::Memory in = cf::Memory::host;
  cf::Memory out = cf::Memory::host;

  cf::Options options() const { return {.policy = forced(choice), .memory = in}; }
  std::string name() const;
};

/// Every route of the subject. Chunks are tiny, so that small problems have many.
std::vector<Target> targets();

/// Runs `test` on each, naming it in any failure.
void on_every_target(const std::function<void(const Target&)>& test);

/// The same with the shared route too, which takes only batches.
void on_every_batch_target(const std::function<void(const Target&)>& test);

/// While it lives, the simulated device has the fused kernels, as a GPU always does.
class FusedKernels {
 public:
  explicit FusedKernels(int shared_bytes = 227 * 1024);
  FusedKernels(const FusedKernels&) = delete;
  FusedKernels& operator=(const FusedKernels&) = delete;
  ~FusedKernels();

  /// On the simulated device.
  int launches() const;
  /// That a device has fused something since, unless the subject is the CPU.
  void check_used() const;

 private:
  int earlier_launches_;
  std::int64_t earlier_plans_;
};

/// A stream of the first device, as a host program would own one.
class TestStream {
 public:
  TestStream();

  cf::Stream get() const { return {queue_.get()}; }
  void wait() const;

 private:
  cf::core::Queue queue_;
};

/// `values` in that kind of memory, and back.
template <class T>
cf::Buffer<T> placed(const std::vector<T>& values, cf::Memory memory) {
  cf::Buffer<T> buffer(values.size(), memory);
  cf::copy(values, buffer);
  return buffer;
}

template <class T>
std::vector<T> fetched(const cf::Buffer<T>& buffer) {
  std::vector<T> values(buffer.size());
  cf::copy(buffer, values);
  return values;
}

}  // namespace testing
