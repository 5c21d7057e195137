#include "cli/input/npy.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

[[noreturn]] void damaged(const std::string& how) {
  throw std::runtime_error("its NPY header " + how);
}

/// What follows a key of the header's dictionary.
std::string_view value_of(std::string_view header, const std::string& key) {
  const std::size_t place = std::min(header.find('\'' + key + '\''), header.find('"' + key + '"'));
  const std::size_t colon = header.find(':', place);
  if (colon == std::string_view::npos) damaged("has no " + key);
  return trimmed(header.substr(colon + 1));
}

NumberType type_of(std::string_view value) {
  if (value.starts_with('[')) {
    throw std::runtime_error("it holds records; save one field as a plain array");
  }
  if (value.empty()) damaged("has no descr");
  const std::string_view name = value.substr(1, value.find(value.front(), 1) - 1);
  NumberType type{.kind = '?', .bytes = 0, .is_big_endian = name.starts_with('>')};
  if (name.size() > 2 && std::string_view("<>|=").find(name[0]) != std::string_view::npos &&
      std::from_chars(name.begin() + 2, name.end(), type.bytes).ptr == name.end()) {
    type.is_complex = name[1] == 'c' && type.bytes % 8 == 0;
    type.kind = type.is_complex ? 'f' : (name[1] == 'b' ? 'u' : name[1]);
    type.bytes /= type.width();
  }
  if (!type.is_known()) {
    throw std::runtime_error(
        "its type is " + excerpt(name) +
        ", but must be an integer, or a float or complex of at most double precision");
  }
  return type;
}

std::vector<std::int64_t> shape_of(std::string_view value) {
  const std::size_t end = value.find(')');
  if (!value.starts_with('(') || end == std::string_view::npos) {
    damaged("has a shape that is no tuple");
  }
  std::vector<std::int64_t> shape;
  for (value = trimmed(value.substr(1, end - 1)); !value.empty();) {
    const std::size_t comma = std::min(value.find(','), value.size());
    std::string_view number = trimmed(value.substr(0, comma));
    if (number.ends_with('L')) number.remove_suffix(1);  // as Python 2 wrote it
    const auto parsed = std::from_chars(number.begin(), number.end(), shape.emplace_back());
    if (parsed.ec != std::errc{} || parsed.ptr != number.end() || shape.back() < 0) {
      damaged("has the extent " + excerpt(number));
    }
    value = trimmed(value.substr(std::min(comma + 1, value.size())));
  }
  return shape;
}

}  // namespace

bool is_npy(std::string_view start) { return start.starts_with(npy_magic); }

NpyHeader read_npy_header(InputFile& file) {
  constexpr std::uint64_t longest = 1 << 16;
  constexpr std::uint64_t most_elements = std::uint64_t{1} << 48;
  const std::string start = file.read(npy_magic.size() + 2);
  if (!is_npy(start)) throw std::runtime_error("it is not an NPY file");
  if (start.size() < npy_magic.size() + 2 || start[6] < 1 || start[6] > 3) {
    damaged("is of an unknown version");
  }
  const std::string size = file.read(start[6] == 1 ? 2 : 4);
  std::uint64_t length = 0;
  for (std::size_t i = size.size(); i-- > 0;) {
    length = length << 8 | static_cast<unsigned char>(size[i]);
  }
  if (length > longest) damaged("claims to be " + std::to_string(length) + " bytes long");
  const std::string text = file.read(length);
  if (text.size() < length) damaged("ends early");

  const std::string_view order = value_of(text, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False")) {
    damaged("has a fortran_order that is neither True nor False");
  }
  NpyHeader header{type_of(value_of(text, "descr")), order.starts_with("True"),
                   shape_of(value_of(text, "shape"))};
  for (const std::uint64_t extent : header.shape) {
    if (extent > most_elements / std::max<std::uint64_t>(header.count, 1)) {
      damaged("claims more than 2^48 elements");
    }
    header.count *= extent;
  }
  header.data_start = start.size() + size.size() + length;
  return header;
}

std::string npy_header(const std::string& type, const std::vector<std::int64_t>& shape) {
  constexpr std::size_t prefix = 10;
  constexpr std::size_t alignment = 64;
  std::string text = std::string("{'descr': '") +
                     (std::endian::native == std::endian::big ? '>' : '<') + type +
                     "', 'fortran_order': False, 'shape': (";
  const std::size_t most = prefix + text.size() + 21 * shape.size() + 4;
  for (const std::int64_t extent : shape) text += std::to_string(extent) + ", ";
  text += ")}";
  text.resize((most + alignment - 1) / alignment * alignment - prefix - 1, ' ');
  text += '\n';
  return std::string(npy_magic) +
         std::string{1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)} +
         text;
}

std::unique_ptr<Source> open_npy(InputFile file, const SignalRequest& request) {
  const NpyHeader header = read_npy_header(file);
  std::vector<std::int64_t> extents = header.shape;
  if (header.is_column_major) std::reverse(extents.begin(), extents.end());
  std::erase(extents, 1);
  if (header.count == 0) throw std::runtime_error("its array is empty");
  if (extents.size() > 2) {
    throw std::runtime_error("its array has " + std::to_string(extents.size()) +
                             " axes, but a signal has 1, or 2 with its channels");
  }
  extents.resize(2, 1);

  // Time runs along the longer axis, or along the first.
  const bool is_interleaved =
      extents[0] == extents[1] ? !header.is_column_major : extents[0] > extents[1];
  const auto [channels, samples] = std::minmax(extents[0], extents[1]);
  if (channels > most_channels) {
    throw std::runtime_error("its array has " + std::to_string(channels) +
                             " channels, which is absurd");
  }
  SignalInfo info;
  const std::uint64_t channel = chosen_channel(request, channels, info);
  if (channels > 1 && !request.channel && request.column.empty()) {
    throw std::runtime_error("its array has " + std::to_string(channels) + " channels of " +
                             std::to_string(samples) + " samples; choose one with --channel");
  }
  if (is_interleaved) {
    return open_binary(std::move(file), header.type,
                       {static_cast<std::uint64_t>(channels), channel, samples}, request, info);
  }
  const std::uint64_t size = file.size().value_or(0);
  const std::uint64_t channel_bytes = samples * header.type.sample_bytes();
  if (header.data_start + (channel + 1) * channel_bytes <= size &&
      header.data_start + channels * channel_bytes > size) {
    ends_early("it ends before its last channel does", request, info);
  }
  file.seek(std::min(header.data_start + channel * channel_bytes, size));
  return open_binary(std::move(file), header.type, {.samples = samples}, request, info);
}

}  // namespace cli
