#include "backends/cuda/row_mixing.hpp"

#include <algorithm>
#include <vector>

#include "core/kernels/remap.hpp"
#include "core/problem/primes.hpp"

namespace crossfft::routes {
namespace {

constexpr Index largest_radix = 127;  // beyond it cuFFT convolves, which always pairs rows
constexpr Index most_trial_bytes = 256 * core::MiB;

}  // namespace

bool surely_mixes_rows(const Problem& problem) {
  return may_mix_rows(problem) &&
         (core::largest_prime_factor(problem.shape.back()) > largest_radix ||
          problem.in.span_bytes() + problem.out.span_bytes() > most_trial_bytes);
}

bool mixes_rows(core::Device& device, const Problem& problem, const core::Step& fft) {
  const Layout first_input = problem.in.axes(problem.batch_rank, problem.in.rank());
  const Layout first_outputs = problem.out.axes(0, problem.batch_rank);
  const Layout gathered = packed(first_outputs.element, first_outputs.extents);
  const Index array_bytes = std::max(problem.in.storage_bytes(), problem.out.storage_bytes());
  const Index arrays_bytes = array_bytes * (problem.in_place ? 1 : 2);

  const auto queue = make_queue(device, false);
  const auto memory = allocate(
      device, arrays_bytes + gathered.storage_bytes() + fft.scratch_bytes(), Memory::device);
  const Data in{memory.get()};
  const Data out = in + (arrays_bytes - array_bytes);
  const Data firsts = in + arrays_bytes;
  std::vector<std::byte> found(gathered.span_bytes());
  run_and_wait(device, queue.get(), [&] {
    device.fill(in.re, arrays_bytes, std::byte{0}, queue.get());
    device.fill(in.re, first_input.span_bytes(), std::byte{0xff}, queue.get());
    fft.enqueue(in, out, firsts.re + gathered.storage_bytes(), queue.get());
    device.launch(make_remap(first_outputs, gathered), out, firsts, queue.get());
    device.copy({found.data(), firsts.re, std::ssize(found)}, queue.get());
  });
  // Zeros of either sign have no other bit set.
  return std::any_of(found.begin() + bytes_of(gathered.element), found.end(),
                     [](std::byte b) { return (b & std::byte{0x7f}) != std::byte{0}; });
}

}  // namespace crossfft::routes
