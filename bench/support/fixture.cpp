#include "bench/support/fixture.hpp"

#include <cmath>
#include <cstdio>
#include <cstring>
#include <numbers>
#include <random>
#include <stdexcept>

#include "interop/any_plan.hpp"

namespace bench {
namespace {

using cf::Memory;
using Complex = std::complex<double>;

/// The real part of the result at index 1 of every axis, as the sum that defines it.
template <class T>
double direct_sum(const Job& job, const T* in) {
  const double sign = job.is_inverse() ? 1 : -1;
  const auto root = [&](Index j, Index n) {
    return std::polar(
        1.0, sign * 2 * std::numbers::pi * static_cast<double>(j) / static_cast<double>(n));
  };
  const Index n = job.lengths.back();
  const Index width = job.elements(true) / (job.points() / n);
  const Complex step = root(1, n);
  double sum = 0;
  for (Index row = 0; row < job.points() / n; ++row) {
    Complex phase = 1;
    Index rest = row;
    for (std::size_t axis = job.lengths.size() - 1; axis-- > 0; rest /= job.lengths[axis]) {
      phase *= root(rest % job.lengths[axis], job.lengths[axis]);
    }
    for (Index j = row * width; j < (row + 1) * width; ++j, phase *= step) {
      sum += job.is_real(true) ? in[j] * phase.real()
                               : in[2 * j] * phase.real() - in[2 * j + 1] * phase.imag();
    }
  }
  return job.is_inverse() ? sum * (job.is_real(false) ? 2 : 1) / static_cast<double>(job.points())
                          : sum;
}

}  // namespace

// Pageable arrays start where a large vector does, as most users' do.
Fixture::Fixture(Index bytes) : Fixture(bytes, 16) {
  for (std::size_t i = 0; i < 2; ++i) {
    pinned_[i] = cf::Buffer<std::byte>(bytes, Memory::pinned);
    if (cf::gpu_count() > 0) on_device_[i] = cf::Buffer<std::byte>(bytes, Memory::device);
  }
}

Fixture::Fixture(Index bytes, Index offset) {
  constexpr std::uintptr_t page = 4096;
  // From 0.5 to 1 in size, so that a pair of them is a modest double too.
  std::mt19937 random(1);
  std::vector<float> noise(1000003);
  for (float& value : noise) {
    value = (random() % 2 == 0 ? 1.0F : -1.0F) * std::uniform_real_distribution(0.5F, 1.0F)(random);
  }
  for (std::size_t i = 0; i < 2; ++i) {
    vectors_[i].resize(bytes + page);
    const auto skipped = (offset - reinterpret_cast<std::uintptr_t>(vectors_[i].data())) % page;
    pageable_[i] = cf::View<std::byte>(vectors_[i]).subview(skipped, bytes);
  }
  const Index period = std::ssize(noise) * Index{sizeof(float)};
  for (Index start = 0; start < bytes; start += period) {
    std::memcpy(pageable_[0].data() + start, noise.data(), std::min(period, bytes - start));
  }
}

cf::View<std::byte> Fixture::side(std::size_t output, Memory memory) {
  if (memory == Memory::host) return pageable_[output];
  return memory == Memory::pinned ? pinned_[output] : on_device_[output];
}

void Fixture::prepare(const Job& job) {
  std::byte* const input = pageable_[0].data();
  const Index bin_bytes = 2 * job.scalar_bytes();
  // Raw cuFFT needs Hermitian input; without DC and Nyquist bins any is.
  const Index row_bytes = (job.lengths.back() / 2 + 1) * bin_bytes;
  for (Index row = 0; job.type == Type::real_inverse && row < job.bytes(true); row += row_bytes) {
    std::memset(input + row, 0, bin_bytes);
    std::memset(input + row + row_bytes - bin_bytes, 0, bin_bytes);
  }
  if (job.memory != Memory::host) {
    cf::copy(side(0, Memory::host).subview(0, job.bytes(true)), side(0, job.memory));
  }

  Index place = 1;
  Index stride = job.elements(false) / (job.points() / job.lengths.back());
  for (std::size_t axis = job.lengths.size() - 1; axis-- > 0; stride *= job.lengths[axis]) {
    place += stride;
  }
  probes_.clear();
  const Index count = std::min<Index>(job.batch, 5);
  for (Index i = 0; i < count; ++i) {
    const Index item = (job.batch - 1) * i / std::max<Index>(count - 1, 1);
    const void* const data = input + item * (job.bytes(true) / job.batch);
    probes_.push_back({item * (job.bytes(false) / job.batch) +
                           place * (job.is_real(false) ? job.scalar_bytes() : bin_bytes),
                       job.precision == Precision::f32
                           ? direct_sum(job, static_cast<const float*>(data))
                           : direct_sum(job, static_cast<const double*>(data))});
  }
}

Contender Fixture::crossfft(const Job& job, cf::Options options) {
  options.memory = job.memory;
  const auto plan = std::make_shared<cf::interop::AnyPlan>(job.element(true), job.element(false),
                                                           job.transform(), options);
  const cf::detail::Operand from{{in(job.memory), plan->input_size(), job.memory}};
  const cf::detail::Operand to{{out(job.memory), plan->output_size(), job.memory}};
  return {[=] { plan->run(from, to, nullptr); }, plan->decision()};
}

void Fixture::check(const Job& job, const Runner& run) {
  const auto at = [&](const Probe& probe) {
    return side(1, job.memory).subview(probe.offset, job.scalar_bytes());
  };
  std::vector<std::byte> bytes(job.scalar_bytes(), std::byte{0xff});
  for (const Probe& probe : probes_) cf::copy(bytes, at(probe));
  run();
  const double typical = std::pow(static_cast<double>(job.points()), job.is_inverse() ? -0.5 : 0.5);
  for (const Probe& probe : probes_) {
    cf::copy(at(probe), bytes);
    float single = 0;
    double found = 0;
    std::memcpy(job.precision == Precision::f32 ? static_cast<void*>(&single) : &found,
                bytes.data(), bytes.size());
    const double tolerance = typical * (job.precision == Precision::f32 ? 1e-4 : 1e-8);
    if (!(std::abs(single + found - probe.expected) <= tolerance)) {
      throw std::runtime_error("a wrong result for " + job.name());
    }
  }
}

std::vector<double> Fixture::race(const Job& job, const std::vector<Runner>& runners,
                                  const cf::core::RaceRules& rules) {
  return cf::core::race(runners, rules, [&](const Runner& run) { check(job, run); });
}

void print_row(const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) std::printf("| %s ", cell.c_str());
  std::puts("|");
  std::fflush(stdout);
}

void print_heading(const std::string& title, const std::vector<std::string>& columns) {
  std::printf("\n%s\n\n", title.c_str());
  print_row(columns);
  print_row(std::vector<std::string>(columns.size(), "---"));
}

std::string time_text(double seconds) {
  const bool nano = seconds < 1e-6;
  const bool micro = seconds < 1e-3;
  const double value = seconds * (nano ? 1e9 : (micro ? 1e6 : 1e3));
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*f %s", value < 10 ? 2 : (value < 100 ? 1 : 0), value,
                nano ? "ns" : (micro ? "us" : "ms"));
  return text.data();
}

std::string ratio_text(double ratio) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.2f", ratio);
  return text.data();
}

}  // namespace bench
