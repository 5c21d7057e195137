#include "cli/input/binary.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace cli {
namespace {

struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double beyond = fraction == 0 ? INFINITY : NAN;
    const double size = exponent == 31 ? beyond
                                       : std::ldexp(fraction + (exponent > 0 ? 1024 : 0),
                                                    std::max(exponent, 1) - 25);
    return bits >> 15 != 0 ? -size : size;
  }
};

template <class T>
void decode_as(const NumberType& type, const char* from, std::span<double> to) {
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
    std::memcpy(bytes.data(), from, sizeof(T));
    from += sizeof(T);
    if (swaps) std::reverse(bytes.begin(), bytes.end());
    number = (static_cast<double>(std::bit_cast<T>(bytes)) - middle) / full_scale;
  }
}

class BinarySource final : public Source {
 public:
  BinarySource(InputFile file, const NumberType& type, const Interleaving& layout,
               SignalRequest request)
      : file_(std::move(file)), type_(type), layout_(layout), request_(std::move(request)) {}

  std::size_t read(std::span<double> numbers) override {
    constexpr std::uint64_t block_bytes = 1 << 20;
    const std::uint64_t frame_bytes = layout_.channels * type_.sample_bytes();
    const std::uint64_t wanted = std::min({numbers.size() / type_.width(),
                                           std::max<std::uint64_t>(block_bytes / frame_bytes, 1),
                                           layout_.samples.value_or(UINT64_MAX) - samples_});
    block_.resize(ended_ ? 0 : wanted * frame_bytes);
    const std::size_t bytes = file_.read(block_);
    const std::size_t frames = bytes / frame_bytes;
    for (std::size_t frame = 0; layout_.channels > 1 && frame < frames; ++frame) {
      std::memmove(&block_[frame * type_.sample_bytes()],
                   &block_[frame * frame_bytes + layout_.channel * type_.sample_bytes()],
                   type_.sample_bytes());
    }
    decode(type_, block_.data(), numbers.first(frames * type_.width()));
    samples_ += frames;
    if (bytes < block_.size()) {
      ended_ = true;
      const std::string words = "it ends after " + std::to_string(samples_) + " samples";
      if (layout_.samples || bytes % frame_bytes != 0) {
        ends_early(
            words + (layout_.samples ? ", fewer than its header says" : " and part of another"),
            request_, info());
      }
    }
    return frames * type_.width();
  }

 private:
  InputFile file_;
  NumberType type_;
  Interleaving layout_;
  SignalRequest request_;
  std::vector<char> block_;
  std::uint64_t samples_ = 0;
  bool ended_ = false;
};

}  // namespace

bool NumberType::is_known() const {
  return (kind == 'i' || kind == 'u' || (kind == 'f' && bytes > 1)) && std::has_single_bit(bytes) &&
         bytes <= 8;
}

void decode(const NumberType& type, const char* from, std::span<double> to) {
  constexpr std::array floats{decode_as<Half>, decode_as<Half>, decode_as<float>,
                              decode_as<double>};
  constexpr std::array integers{decode_as<std::int8_t>, decode_as<std::int16_t>,
                                decode_as<std::int32_t>, decode_as<std::int64_t>};
  constexpr std::array naturals{decode_as<std::uint8_t>, decode_as<std::uint16_t>,
                                decode_as<std::uint32_t>, decode_as<std::uint64_t>};
  (type.kind == 'f' ? floats : (type.kind == 'i' ? integers : naturals))
      .at(std::countr_zero(type.bytes))(type, from, to);
}

std::unique_ptr<Source> open_binary(InputFile file, const NumberType& type,
                                    const Interleaving& layout, const SignalRequest& request,
                                    SignalInfo info) {
  auto source = std::make_unique<BinarySource>(std::move(file), type, layout, request);
  info.is_complex = type.is_complex;
  source->info() = std::move(info);
  return source;
}

}  // namespace cli
