// The work that a GPU does in one pass, beside a copy and beside cuFFT. `bench/peers.py filter`
// times CuPy on the images. Usage: bench-fused [spectra] [inverses] [rows] [images] [once]
#include <crossfft/spectral.hpp>
#include <cstdio>
#include <numbers>
#include <set>

#include "bench/peers/peers.hpp"
#include "bench/support/fixture.hpp"
#include "bench/support/tone.hpp"

namespace {

using namespace bench;
using cf::Memory;
using Complex = std::complex<float>;

constexpr Index samples = Index{1} << 26;
const cf::Options resident{.memory = Memory::device};

/// For a profiler, each runs only once.
bool is_profiled = false;

std::vector<double> race(const std::vector<Runner>& runners) {
  if (!is_profiled) return cf::core::race(runners, {.seconds = 0.05, .least_rounds = 9});
  for (const Runner& run : runners) run();
  return std::vector<double>(runners.size(), 1);
}

template <class T>
T element(cf::View<T> values, Index index) {
  std::vector<T> one(1);
  cf::copy(values.subview(index, 1), one);
  return one[0];
}

/// A table of ratios, with their geometric means.
class Ratios {
 public:
  Ratios(const std::string& title, const std::vector<std::string>& columns)
      : columns_(columns.size() - 1) {
    print_heading(title, columns);
  }

  void add(const std::string& name, const std::vector<double>& ratios) {
    std::vector<std::string> cells{name};
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      cells.push_back(ratio_text(ratios[i]));
      columns_[i].push_back(ratios[i]);
    }
    print_row(cells);
  }

  void print_means() const {
    std::vector<std::string> cells{"geometric mean"};
    for (const auto& column : columns_) cells.push_back(ratio_text(geometric_mean(column)));
    print_row(cells);
  }

 private:
  std::vector<std::vector<double>> columns_;
};

void time_spectra() {
  cf::Buffer<float> signal(samples, Memory::device);
  cf::Buffer<float> out(2 * samples, Memory::device);
  cf::copy(tone<float>(samples), signal);
  // The output's element `probe` must be `expected`.
  const auto copies = [&](const auto& plan, Index probe, double expected) {
    cf::fill(out, NAN);
    plan.execute(signal, out);
    require(element(out.view(), probe), expected);
    const auto times = race({[&] { plan.execute(signal, out); }, [&] { cf::copy(signal, out); }});
    return times[0] / times[1];
  };

  Ratios spectra("2^26 floats at half overlap, in copies of them",
                 {"Segment", "Welch", "Spectrogram"});
  for (Index segment = 256; segment <= 8192; segment *= 2) {
    const Index bin = segment / tone_period;
    const cf::Welch<float> welch({{samples}}, {.segment = segment}, resident);
    const cf::Stft<float, float> stft({{samples}}, {.segment = segment}, resident);
    // Hann's noise bandwidth is 1.5 bins.
    spectra.add(std::to_string(segment),
                {copies(welch, bin, tone_mean_square * static_cast<double>(segment) / 1.5),
                 copies(stft, samples / segment * (segment / 2 + 1) + bin, tone_mean_square)});
  }
  spectra.print_means();

  Ratios filters("The same, convolved", {"Taps", "Convolution"});
  for (Index reach = 32; reach <= 2048; reach *= 2) {
    const cf::Convolver<float> plan({{samples}}, tone<float>(reach + 1), {}, resident);
    filters.add(std::to_string(reach + 1),
                {copies(plan, samples - 8, tone_mean_square * static_cast<double>(reach + 2))});
  }
  filters.print_means();
}

void time_inverses() {
  constexpr Index bytes = 128 * MiB;
  Fixture fixture(2 * bytes);
  Ratios table("Scaled inverses of 128 MiB, against cuFFT's unscaled ones",
               {"Length", "complex float", "complex double", "real float", "real double"});
  for (Index length = 2; length <= 8192; length *= 2) {
    std::vector<double> ratios;
    for (const Type type : {Type::inverse, Type::real_inverse}) {
      for (const Precision precision : {Precision::f32, Precision::f64}) {
        Job job{{length}, 1, type, precision, Memory::device};
        job.batch = bytes / job.bytes(false);
        fixture.prepare(job);
        const Runner ours = fixture.crossfft(job, resident).run;
        fixture.check(job, ours);
        const auto times =
            race({ours, unscaled_cufft(job, fixture.in(job.memory), fixture.out(job.memory))});
        ratios.push_back(times[0] / times[1]);
      }
    }
    table.add(std::to_string(length), ratios);
  }
  table.print_means();
}

/// Delays each row by one sample.
std::vector<Complex> delay(Index rows, Index length, Index bins) {
  std::vector<Complex> response(rows * bins);
  for (Index j = 0; j < rows * bins; ++j) {
    response[j] = Complex(std::polar(
        1.0, -2 * std::numbers::pi * static_cast<double>(j % bins) / static_cast<double>(length)));
  }
  return response;
}

void time_rows() {
  cf::Buffer<float> signal(samples, Memory::device);
  cf::Buffer<float> out(samples, Memory::device);
  cf::copy(tone<float>(samples), signal);
  const auto gain = [&]<class T>(cf::View<T> in, cf::View<T> result, Index length) {
    constexpr Index width = std::is_same_v<T, float> ? 1 : 2;
    const Job job{
        {length}, samples / width / length, width == 1 ? Type::real_forward : Type::forward};
    const std::vector<Complex> response = delay(1, length, job.elements(false));
    const cf::Filter<T> filter(job.transform(), response, resident);
    const std::vector<Runner> runners{[&] { filter.execute(in, result); },
                                      cufft_filter(job, response, in.data(), result.data())};
    for (const Runner& run : runners) {
      cf::fill(out, NAN);
      run();
      require(element(out.view(), samples - 8 + width), element(signal.view(), samples - 8));
    }
    const auto times = race(runners);
    return times[1] / times[0];
  };
  Ratios table("A filter of 2^26 floats in rows: times faster than cuFFT, a product and cuFFT",
               {"Length", "real", "complex"});
  for (Index length = 64; length <= 4096; length *= 2) {
    table.add(std::to_string(length), {gain(signal.view(), out.view(), length),
                                       gain(cf::as_complex(signal), cf::as_complex(out), length)});
  }
  table.print_means();
}

void time_images() {
  print_heading("A filter of float images in pageable memory",
                {"Frames, rows, columns", "Route", "Time", "On the GPU", "On the CPU"});
  for (const cf::Extents& shape :
       {cf::Extents{1, 4096, 4096}, {9, 1080, 1920}, {64, 512, 512}, {64, 1080, 1920}}) {
    const std::vector<float> images = tone<float>(shape[0] * shape[1] * shape[2]);
    const std::vector<Complex> response = delay(shape[1], shape[2], shape[2] / 2 + 1);
    std::vector<float> out(images.size());
    std::vector<cf::Filter<float>> filters;
    std::vector<Runner> runners;
    for (const cf::Policy& policy :
         {cf::Policy::automatic(), cf::Policy::gpu(), cf::Policy::cpu()}) {
      filters.emplace_back(cf::Transform{shape, {1, 2}}, response, cf::Options{policy});
      runners.emplace_back([&, last = filters.size() - 1] { filters[last].execute(images, out); });
      cf::fill(out, NAN);
      runners.back()();
      require(out[out.size() - 7], images[out.size() - 8]);
    }
    const auto times = race(runners);
    print_row({std::to_string(shape[0]) + ", " + std::to_string(shape[1]) + ", " +
                   std::to_string(shape[2]),
               filters[0].decision().route, time_text(times[0]), time_text(times[1]),
               time_text(times[2])});
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::set<std::string> parts(argv + 1, argv + argc);
  is_profiled = parts.erase("once") > 0;
  const auto wants = [&](const char* part) { return parts.empty() || parts.contains(part); };
  if (wants("spectra")) time_spectra();
  if (wants("inverses")) time_inverses();
  if (wants("rows")) time_rows();
  if (wants("images")) time_images();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
