#include "tests/support/signals.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace testing {

using cf::Memory;
using cf::dispatch::RouteKind;

Values Dice::noise(Index count, bool is_complex) {
  Values values(count);
  for (Exact& z : values) {
    z.real(static_cast<long double>(between(-700, 1000)));
    if (is_complex) z.imag(static_cast<long double>(between(-1000, 500)));
  }
  return values;
}

cf::Extents Dice::strides(const cf::Extents& shape) {
  if (one_in(2)) return {};
  std::vector<std::size_t> order(shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), engine_);
  cf::Extents strides = shape;
  Index stride = one_in(4) ? 2 : 1;
  for (const std::size_t axis : order) {
    strides[axis] = stride;
    stride = stride * shape[axis] + (one_in(3) ? 3 : 0);
  }
  return strides;
}

cf::Extents Dice::batch(Index channels) {
  if (channels % 2 == 0 && !one_in(4)) return {2, channels / 2};
  if (one_in(4)) return {channels, 1, 1};
  return channels > 1 ? cf::Extents{channels} : cf::Extents{};
}

Target Dice::target(Index channels) {
  const auto threads = static_cast<int>(is_large_ ? between(2, 64) : between(1, 4));
  if (subject() == Subject::cpu) return {{RouteKind::cpu, threads}};
  const auto in = static_cast<Memory>(between(0, 2));
  const auto out = one_in(2) ? in : static_cast<Memory>(between(0, 2));
  const bool is_staged = in == Memory::host || out == Memory::host;
  const Index least_chunk = is_large_ ? 16384 : std::max<Index>(256, 16 * fused_length_);
  cf::dispatch::Choice choice{is_staged ? RouteKind::staged : RouteKind::pipelined, threads,
                              least_chunk << between(0, 6)};
  const bool is_on_host = in != Memory::device && out != Memory::device;
  const Index other = between(fused_length_ > 0 ? 2 : 0, 8);
  if (other == 0) choice.kind = RouteKind::cpu;
  if (other == 1 && is_on_host && !is_large_) choice.kind = RouteKind::out_of_core;
  if (other == 2 && is_on_host && channels > 1) {
    choice = {RouteKind::shared, threads, choice.chunk_bytes, 0.5};
  }
  if (other >= 6 && !is_staged) choice.kind = RouteKind::mapped;
  if (other == 8 && is_staged && !is_large_) choice.kind = RouteKind::staged_whole;
  return {choice, in, out};
}

cf::StftSettings Dice::segments(std::vector<double>& window) {
  constexpr std::array lengths{1, 2, 5, 16, 16, 24, 45, 64, 131, 1024};
  Index length = lengths[between(0, std::ssize(lengths) - 1)];
  if (fused_length_ > 0) {
    length = one_in(4) ? between(fused_length_ / 2, fused_length_) : fused_length_;
  }
  cf::StftSettings settings{.sample_rate = static_cast<double>(between(1, 50)), .segment = length};
  window.assign(length, 1);
  for (Index j = 0; j < length && length > 1; ++j) {
    window[j] = 0.54 - 0.46 * std::cos(2 * std::numbers::pi * static_cast<double>(j) /
                                       static_cast<double>(length));
  }
  settings.window = cf::Window::hamming;
  if (one_in(2)) {
    for (double& value : window) value = static_cast<double>(between(50, 200)) / 100;
    settings.window = cf::Window::custom(window);
  }
  if (one_in(2)) {
    settings.overlap = between(0, length > 64 || fused_length_ > 0 ? length * 3 / 4 : length - 1);
  }
  if (one_in(4)) settings.fft_length = length <= 64 ? 64 : 2 * length;
  if (fused_length_ > 0) settings.fft_length = fused_length_;
  if (one_in(2) && length > 1) settings.detrend = cf::Detrend::constant;
  if (one_in(5) && length > 2 && fused_length_ == 0) settings.detrend = cf::Detrend::linear;
  settings.scaling = static_cast<cf::Scaling>(between(0, 2));
  settings.edges = static_cast<cf::Edges>(between(0, 2));
  settings.whole_segments = one_in(2);
  return settings;
}

}  // namespace testing
