// Plans in static storage, made before and after main starts, must end cleanly. The policy comes
// from CROSSFFT_POLICY.
#include <crossfft/crossfft.hpp>
#include <cstdlib>

namespace {

namespace cf = crossfft;
using c64 = std::complex<float>;

struct Holder {
  cf::Plan<c64> plan;
  cf::Buffer<c64> spectrum;
};

Holder holder;  // constructed before the library's first use, so destroyed after its clean-ups

const cf::Plan<c64> early({.shape = {1 << 16}}, {.policy = cf::Policy::cpu()});

}  // namespace

int main() try {
  constexpr int skipped = 77;
  const std::vector<c64> ones(1 << 20, 1);
  try {
    holder.plan = cf::Plan<c64>({.shape = {ones.size()}});
  } catch (const cf::Error& error) {
    return error.code() == cf::Errc::no_device ? skipped : EXIT_FAILURE;
  }
  holder.spectrum = cf::Buffer<c64>(ones.size(), cf::Memory::pinned);
  holder.plan.execute(ones, holder.spectrum);
  const bool right = holder.spectrum[0] == c64(1 << 20) && cf::fft(ones)[0] == c64(1 << 20);
  early.execute(ones, holder.spectrum);
  return right && holder.spectrum[0] == c64(1 << 16) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (...) {
  return EXIT_FAILURE;
}
