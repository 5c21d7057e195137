// The spectral plans on 2^26 samples of a tone. `bench/peers.py spectral` times the same work.
#include <algorithm>
#include <chrono>
#include <crossfft/spectral.hpp>
#include <cstdio>

#include "bench/support/fixture.hpp"
#include "bench/support/tone.hpp"

namespace {

using namespace bench;
using cf::Policy;

constexpr Index samples = Index{1} << 26;
constexpr Index segment = 4096;
constexpr Index tone_bin = segment / tone_period;

void print_timed(const std::string& name, const cf::Decision& decision, const Runner& run) {
  const auto times = cf::core::race(std::vector{run}, {.seconds = 0.2, .least_rounds = 7});
  print_row({name, decision.route, time_text(times[0])});
}

/// The output's element `probe` must be `expected`.
template <class In>
void time_plan(const std::string& name, const cf::detail::SpectralPlan<In, float>& plan,
               cf::View<const In> in, Index probe, double expected) {
  std::vector<float> out(plan.output_size(), NAN);
  print_timed(name, plan.decision(), [&] { plan.execute(in, out); });
  require(out[probe], expected);
}

void time_whole(const std::string& where, const cf::Options& options) {
  const std::vector<float> signal = tone<float>(samples);
  const cf::WelchSettings settings{.segment = segment, .scaling = cf::Scaling::spectrum};
  time_plan<float>("Welch, " + where, cf::Welch<float>({{samples}}, settings, options), signal,
                   tone_bin, tone_mean_square);
  print_timed("cf::welch, " + where, cf::welch(signal, settings, options).decision, [&] {
    require(cf::welch(signal, settings, options).power[tone_bin], tone_mean_square);
  });
  time_plan<std::int16_t>("Welch of int16, " + where,
                          cf::Welch<std::int16_t>({{samples}}, settings, options),
                          tone<std::int16_t>(samples), tone_bin, tone_mean_square);
  const cf::Stft<float, float> stft({{samples}}, {.segment = segment, .edges = cf::Edges::none},
                                    options);
  time_plan<float>("Spectrogram, " + where, stft, signal,
                   static_cast<Index>(stft.output_size()) - segment / 2 - 1 + tone_bin,
                   tone_mean_square);
  const std::vector<float> taps = tone<float>(segment + 1);
  time_plan<float>("Convolution, " + where, cf::Convolver<float>({{samples}}, taps, {}, options),
                   signal, samples - 8, tone_mean_square * (segment + 2));
}

/// On signals that no cache holds, with one thread and with all.
void time_cpu() {
  const std::vector<float> signal = tone<float>(samples / 4);
  const std::vector<std::int16_t> integers = tone<std::int16_t>(samples / 4);
  const cf::Samples shape{{samples / 4}};
  for (const int threads : {1, cf::cpu_count()}) {
    const cf::Options options{.policy = Policy::cpu(), .threads = threads};
    for (const Index length : {256, 1000, 4096, 65536}) {
      const std::string what = std::to_string(length) + ", threads " + std::to_string(threads);
      const Index bin = length * tone_bin / segment;
      const cf::WelchSettings settings{.segment = length, .scaling = cf::Scaling::spectrum};
      time_plan<float>("Welch " + what, cf::Welch<float>(shape, settings, options), signal, bin,
                       tone_mean_square);
      time_plan<std::int16_t>("Welch of int16 " + what,
                              cf::Welch<std::int16_t>(shape, settings, options), integers, bin,
                              tone_mean_square);
      time_plan<float>(
          "Spectrogram " + what,
          cf::Stft<float, float>(shape, {.segment = length, .edges = cf::Edges::none}, options),
          signal, bin, tone_mean_square);
      const Index reach = length / 32 * 8;
      time_plan<float>("Convolution " + std::to_string(reach + 1) + what.substr(what.find(',')),
                       cf::Convolver<float>(shape, tone<float>(reach + 1), {}, options), signal,
                       samples / 8, tone_mean_square * static_cast<double>(reach + 2));
    }
  }
}

void time_block(const std::string& where, const cf::Options& options) {
  constexpr Index channels = 64;
  constexpr std::size_t runs = 2000;
  const cf::Stft<float> plan({{channels, segment}}, {.segment = segment}, options);
  const std::vector<float> block = tone<float>(channels * segment);
  std::vector<std::complex<float>> bins(plan.output_size(), NAN);
  std::vector<double> times(runs);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    plan.execute(block, bins);
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  require(std::abs(bins[segment / 2 + 1 + tone_bin]), tone_amplitude / 2);
  std::sort(times.begin(), times.end());
  print_row({"STFT of 64 x 4096, 99th percentile, " + where, plan.decision().route,
             time_text(times[runs * 99 / 100])});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 1 && std::string(argv[1]) == "cpu") {
    print_heading("2^24 samples, by segment or taps", {"Work", "Route", "Time"});
    time_cpu();
    return 0;
  }
  print_heading("Segments of 4096 at half overlap; 4097 taps", {"Work", "Route", "Time"});
  std::vector<std::pair<std::string, Policy>> policies{{"automatic", Policy::automatic()},
                                                       {"CPU", Policy::cpu()}};
  if (cf::gpu_count() > 0) policies.emplace_back("GPU", Policy::gpu());
  for (const auto& [where, policy] : policies) {
    time_whole(where, {.policy = policy});
    time_block(where, {.policy = policy});
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
