// Acquires the next block of samples while the last is being transformed.
#include <array>
#include <crossfft/crossfft.hpp>
#include <iostream>
#include <numbers>

namespace cf = crossfft;

namespace {

constexpr int channels = 64;
constexpr int samples = 4096;
constexpr int blocks = 12;

/// Stands for a converter: every channel hears a tone that rises from block to block.
void acquire(int block, cf::View<std::int16_t> to) {
  for (int j = 0; j < channels * samples; ++j) {
    to[j] = static_cast<std::int16_t>(1000 *
                                      std::cos(2 * std::numbers::pi * (block + 1) * j / samples));
  }
}

}  // namespace

int main() {
  const cf::Plan<std::int16_t, std::complex<float>> plan(
      {.shape = {channels, samples}, .axes = {1}}, {.memory = cf::Memory::pinned});
  struct Slot {
    cf::Buffer<std::int16_t> samples;
    cf::Buffer<std::complex<float>> spectra;
    cf::Task task;  // last, so that it is waited for before the buffers go
  };
  std::array<Slot, 2> slots;
  for (Slot& slot : slots) {
    slot.samples = cf::Buffer<std::int16_t>(plan.input_size(), cf::Memory::pinned);
    slot.spectra = cf::Buffer<std::complex<float>>(plan.output_size(), cf::Memory::pinned);
  }

  int heard = 0;
  for (int block = 0; block < blocks + 2; ++block) {
    Slot& slot = slots[block % 2];
    if (block >= 2) {
      slot.task.wait();
      const int bin = block - 1;
      heard += std::abs(std::abs(slot.spectra[bin]) * 2 / samples - 1000) < 2 ? 1 : 0;
    }
    if (block < blocks) {
      acquire(block, slot.samples);
      slot.task = plan.submit(slot.samples, slot.spectra);
    }
  }
  std::cout << "heard the tone in " << heard << " of " << blocks << " blocks, by route "
            << plan.decision().route << '\n';
  return heard == blocks ? 0 : 1;
}
