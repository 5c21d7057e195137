// Arrays of binary numbers.
#include <bit>
#include <cstring>
#include <limits>

#include "cli/input/readers.hpp"

namespace cli {
namespace {

struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = (bits & 1023) + (exponent > 0 ? 1024 : 0);
    if (exponent == 31) return fraction > 1024 ? NAN : (bits >> 15 != 0 ? -INFINITY : INFINITY);
    return std::ldexp(bits >> 15 != 0 ? -fraction : fraction, std::max(exponent, 1) - 25);
  }
};

template <class T>
void as(const NumberType& type, const char* from, std::span<double> to) {
  double middle = 0;
  double full_scale = 1;
  if constexpr (std::is_integral_v<T>) {
    constexpr auto most = static_cast<double>(std::numeric_limits<T>::max());
    if (type.is_full_scale) full_scale = std::is_signed_v<T> ? most + 1 : most / 2;
    if (type.is_full_scale && !std::is_signed_v<T>) middle = full_scale;
  }
  const bool swaps = type.is_big_endian != (std::endian::native == std::endian::big);
  for (double& number : to) {
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), std::exchange(from, from + sizeof(T)), sizeof(T));
    if (swaps) std::reverse(bytes.begin(), bytes.end());
    number = (static_cast<double>(std::bit_cast<T>(bytes)) - middle) / full_scale;
  }
}

struct BinarySource final : Source {
  BinarySource(InputFile from, const NumberType& of, std::int64_t channels, SignalRequest asked)
      : file(std::move(from)), type(of), request(std::move(asked)) {
    offset = chosen_channel(request, channels, info) * type.sample_bytes();
    frame_bytes = channels * type.sample_bytes();
    info.is_complex = type.is_complex;
  }

  std::size_t read(std::span<double> numbers) override {
    const std::uint64_t left = declared.value_or(UINT64_MAX) - samples;
    block.resize(frame_bytes *
                 std::min({numbers.size() / type.width(), (1 << 20) / frame_bytes + 1, left}));
    const std::size_t bytes = file.read(block);
    const std::size_t frames = bytes / frame_bytes;
    for (std::size_t i = 0, size = type.sample_bytes(); size < frame_bytes && i < frames; ++i) {
      std::memmove(&block[i * size], &block[i * frame_bytes + offset], size);
    }
    decode(type, block.data(), numbers.first(frames * type.width()));
    samples += frames;
    if (bytes < block.size() && (declared || bytes % frame_bytes != 0)) {
      const char* const how = declared ? ", fewer than its header says" : " and part of another";
      ends_early(text("it ends after ", samples, " samples", how), request, info);
    }
    if (bytes < block.size()) declared = samples;
    return frames * type.width();
  }

  InputFile file;
  NumberType type;
  SignalRequest request;
  std::uint64_t offset = 0, frame_bytes = 0, samples = 0;
  std::optional<std::uint64_t> declared;
  std::vector<char> block;
};

}  // namespace

NumberType type_named(const std::string& name) {
  const auto parts = search(name, type_pattern);
  if (parts.empty()) refuse("its type of sample, ", excerpt(name), ", is unknown");
  return {parts[2][0], std::stoul(&parts[2][1]) / 8, parts[1] == "c", parts[5] == "_be", true};
}

void decode(const NumberType& type, const char* from, std::span<double> to) {
  constexpr std::array floats{as<Half>, as<Half>, as<float>, as<double>};
  constexpr std::array integers{as<int8_t>, as<int16_t>, as<int32_t>, as<int64_t>};
  constexpr std::array naturals{as<uint8_t>, as<uint16_t>, as<uint32_t>, as<uint64_t>};
  const auto& by_size = type.kind == 'f' ? floats : (type.kind == 'i' ? integers : naturals);
  by_size.at(std::countr_zero(type.bytes))(type, from, to);
}

Signal open_binary(InputFile file, const NumberType& type, std::int64_t channels,
                   const SignalRequest& request, std::optional<std::uint64_t> samples) {
  auto source = std::make_unique<BinarySource>(std::move(file), type, channels, request);
  source->declared = samples;
  return source;
}

}  // namespace cli
