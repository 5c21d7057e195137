// One transform's time on the CPU, and on the GPU from each kind of memory.
#pragma once

#include <array>
#include <optional>

#include "cli/commands/transform_spec.hpp"

namespace cli {

struct Way {
  const char *key, *title;
  cf::Backend backend;
  cf::Memory memory;
};

constexpr std::array<Way, 4> ways{
    {{"cpu", "CPU", cf::Backend::cpu, cf::Memory::host},
     {"gpu_host", "GPU, pageable data", cf::Backend::gpu, cf::Memory::host},
     {"gpu_pinned", "GPU, pinned data", cf::Backend::gpu, cf::Memory::pinned},
     {"gpu_device", "GPU, data on it", cf::Backend::gpu, cf::Memory::device}}};

struct Crossover {
  TransformSpec spec;
  std::array<std::optional<double>, ways.size()> seconds{};  ///< nothing where it cannot run
  cf::Decision for_host{}, for_pinned{};
};

/// Medians of interleaved runs, with the plans made and every result checked.
Crossover measure_crossover(const TransformSpec& spec, const cf::Options& options);

}  // namespace cli
