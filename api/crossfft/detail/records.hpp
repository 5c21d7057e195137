// How public structs cross into the library. A record is plain C data that starts with its own
// size, has only 8-byte members (so no padding can hide a new one) and reads zero as "default".
// Records only grow at their end, which keeps old binaries working with a newer library.
#pragma once

#include <crossfft/extents.hpp>
#include <cstddef>
#include <cstdint>

namespace crossfft {
class Policy;
class Weights;
class Workspace;
}  // namespace crossfft

namespace crossfft::detail {

struct ListRecord {
  const std::int64_t* data = nullptr;
  std::size_t size = 0;
};

inline ListRecord record(const Extents& list) { return {list.data(), list.size()}; }

template <class Enum>
constexpr std::int64_t code(Enum value) {
  return static_cast<std::int64_t>(value);
}

struct TransformRecord {
  std::size_t size = 0;
  ListRecord shape, axes;
  std::int64_t direction = 0, norm = 0;
  ListRecord in_strides, out_strides;
  std::int64_t in_place = 0, kind = 0;
  ListRecord in_shape;
  const Weights *in_weights = nullptr, *out_weights = nullptr;
};

struct OptionsRecord {
  std::size_t size = 0;
  const Policy* policy = nullptr;
  std::int64_t memory = 0, effort = 0, threads = 0, expected_runs = 0;
  std::int64_t may_overwrite_input = 0, device_memory_limit = 0;
  const Workspace* workspace = nullptr;
  std::int64_t engine = 0;
};

struct SizeRuleRecord {
  std::size_t size = 0;
  std::int64_t large_points = 0, batched_points = 0;
};

struct ManySideRecord {
  ListRecord embed;
  std::int64_t stride = 0, has_distance = 0, distance = 0;
};

struct ManyRecord {
  std::size_t size = 0;
  ListRecord n;
  ManySideRecord in, out;
  std::int64_t batch = 0, direction = 0, in_place = 0;
};

struct MachineRecord {
  std::size_t size = 0;
  std::int64_t cores = 0, gpus = 0, gpu_memory = 0, gpu_started = 0;
  const char* profile = nullptr;
};

}  // namespace crossfft::detail
