// One transform under each policy: where it runs, why, and that the answer is the same.
#include <crossfft/crossfft.hpp>
#include <iostream>

namespace cf = crossfft;

int main() {
  const auto long_ones_on_gpu = [](const cf::Request& request) {
    return request.points > 4096 ? cf::Backend::gpu : cf::Backend::cpu;
  };
  const std::vector<std::pair<const char*, cf::Policy>> policies{
      {"cpu", cf::Policy::cpu()},         {"gpu", cf::Policy::gpu()},
      {"by_size", cf::Policy::by_size()}, {"automatic", cf::Policy::automatic()},
      {"measure", cf::Policy::measure()}, {"custom", cf::Policy::custom(long_ones_on_gpu)}};

  bool all_right = true;
  for (const auto& [name, policy] : policies) {
    try {
      const cf::Plan<std::complex<float>> plan(
          {.shape = {256, 1024}, .axes = {1}, .in_place = true}, {.policy = policy});
      std::vector<std::complex<float>> ones(plan.input_size(), 1);
      plan.execute(ones);
      all_right = all_right && ones[1024] == 1024.0F;
      std::cout << name << ": route " << plan.decision().route << ", as " << plan.decision().reason
                << '\n';
    } catch (const cf::Error& error) {
      all_right = all_right && error.code() == cf::Errc::no_device;
      std::cout << name << ": " << error.what() << '\n';
    }
  }
  return all_right ? 0 : 1;
}
