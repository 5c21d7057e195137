// The spectral plans on 2^26 samples of a tone. `bench/peers.py` times the same work.
// Usage: bench-spectral [cpu | signals | real-time]
#include <algorithm>
#include <chrono>
#include <crossfft/spectral.hpp>
#include <cstdio>
#include <numeric>

#include "bench/support/fixture.hpp"
#include "bench/support/tone.hpp"

namespace {

using namespace bench;
using cf::Policy;

constexpr Index samples = Index{1} << 26;
constexpr Index segment = 4096;
constexpr Index tone_bin = segment / tone_period;
constexpr double noisy = 1e-2;  // the tolerance for a sample, which the tone's noise moves

void print_timed(const std::string& name, const cf::Decision& decision, const Runner& run) {
  const auto times = cf::core::race(std::vector{run}, {.seconds = 0.2, .least_rounds = 7});
  print_row({name, decision.route, time_text(times[0])});
}

/// The output's element `probe` must be `expected`.
template <class In>
void time_plan(const std::string& name, const cf::detail::SpectralPlan<In, float>& plan,
               cf::View<const In> in, Index probe, double expected,
               double tolerance = usual_tolerance) {
  std::vector<float> out(plan.output_size(), NAN);
  print_timed(name, plan.decision(), [&] { plan.execute(in, out); });
  require(out[probe], expected, tolerance);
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

void time_signals(const std::string& where, const cf::Options& options) {
  const std::vector<float> x = tone<float>(samples);
  const std::vector<float> y(x.rbegin(), x.rend());
  const cf::Coherence<float> coherence({{samples}}, {.segment = segment}, options);
  std::vector<float> found(coherence.output_size(), NAN);
  print_timed("Coherence, " + where, coherence.decision(), [&] { coherence.execute(x, y, found); });
  require(found[tone_bin], 1);
  time_plan<float>("Envelope, " + where, cf::Envelope<float>({{samples}}, {}, options), x,
                   samples / 2, tone_amplitude, noisy);
  time_plan<float>("Envelope of a band, " + where,
                   cf::Envelope<float>({{samples}}, {.band = cf::Band{0.1, 0.15}}, options), x,
                   samples / 2, tone_amplitude, noisy);
  const cf::WelchSettings median{
      .segment = segment, .scaling = cf::Scaling::spectrum, .average = cf::Average::median};
  time_plan<float>("Welch's median, " + where, cf::Welch<float>({{samples}}, median, options), x,
                   tone_bin, tone_mean_square / std::numbers::ln2);
}

template <class Run>
std::vector<double> sorted_times(std::size_t runs, const Run& run) {
  std::vector<double> times(runs);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    run();
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times;
}

/// A reverberation of 3 s at 48 kHz, with a response for each of two channels.
void time_real_time(Index frames, bool is_prepared) {
  constexpr Index taps = 144000;
  const std::vector<float> block = tone<float>(2 * frames);
  std::vector<float> responses = tone<float>(2 * taps);
  cf::ConvolverStream<float> reverb(2, responses, {.per_channel = true},
                                    {.policy = Policy::cpu(), .threads = 1});
  if (is_prepared) reverb.prepare(frames);
  std::vector<float> out(block.size(), NAN);
  const std::vector<double> times =
      sorted_times(20 * taps / frames, [&] { reverb.push_into(block, out); });
  double expected = 0;
  for (Index tap = 0; tap < taps; ++tap) {
    expected += double{responses[tap]} * block[2 * ((taps * frames - tap) % frames)];
  }
  // The tone's products cancel, so the error is set against their size.
  require(1 + (out[0] - expected) / (taps * tone_mean_square), 1, 1e-6);
  print_row({std::to_string(frames) + (is_prepared ? ", prepared" : ""),
             time_text(std::reduce(times.begin(), times.end()) / static_cast<double>(times.size())),
             time_text(times[times.size() * 999 / 1000]), time_text(times.back())});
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
  const std::vector<double> times = sorted_times(runs, [&] { plan.execute(block, bins); });
  require(std::abs(bins[segment / 2 + 1 + tone_bin]), tone_amplitude / 2);
  print_row({"STFT of 64 x 4096, 99th percentile, " + where, plan.decision().route,
             time_text(times[runs * 99 / 100])});
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string part = argc > 1 ? argv[1] : "";
  if (part == "real-time") {
    print_heading("A stereo response of 144,000 taps, on one core",
                  {"Block", "Mean", "99.9th percentile", "Slowest"});
    for (const Index frames : {64, 480}) {
      for (const bool is_prepared : {true, false}) time_real_time(frames, is_prepared);
    }
    return 0;
  }
  if (part == "cpu") {
    print_heading("2^24 samples, by segment or taps", {"Work", "Route", "Time"});
    time_cpu();
    return 0;
  }
  print_heading("Segments of 4096 at half overlap; 4097 taps", {"Work", "Route", "Time"});
  std::vector<std::pair<std::string, Policy>> policies{{"automatic", Policy::automatic()},
                                                       {"CPU", Policy::cpu()}};
  if (cf::gpu_count() > 0) policies.emplace_back("GPU", Policy::gpu());
  for (const auto& [where, policy] : policies) {
    if (part == "signals") {
      time_signals(where, {.policy = policy});
      continue;
    }
    time_whole(where, {.policy = policy});
    time_block(where, {.policy = policy});
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
