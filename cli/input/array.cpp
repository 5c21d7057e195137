// NumPy's file of one array, and the channels of any array.
#include <sstream>

#include "cli/input/readers.hpp"

namespace cli {

ArrayHeader read_npy_header(InputFile& file) {
  if (file.read(npy_magic.size()) != npy_magic) refuse("it is not an NPY file");
  const std::uint64_t version = file.read_number(2) & 0xff;
  if (version < 1 || version > 3) refuse("its NPY header is of an unknown version");
  const std::uint64_t length = file.read_number(version == 1 ? 2 : 4);
  if (length > 1 << 16) refuse("its NPY header claims to be ", length, " bytes long");
  const std::string entries = file.read(length);
  if (entries.size() < length) refuse("its NPY header ends early");
  const auto value_of = [&](const std::string& key, const char* value) {
    const auto found = search(entries, "['\"]" + key + R"(['"]\s*:\s*)" + value);
    if (found.empty()) refuse("its NPY header has no valid ", key);
    return found[1];
  };

  const std::string name = value_of("descr", R"(['"]?([^'"]*))");
  if (name.starts_with('[')) refuse("it holds records; save one field as a plain array");
  refuse_if(!matches(name, "^[<>|=]([iu][1248]|b1|f[248]|c8|c16)$") || name[1] < 'a',
            "its type is ", excerpt(name), ", but must be a number of at most double precision");
  const bool is_complex = name[1] == 'c';
  ArrayHeader header{{is_complex ? 'f' : name[1], std::stoul(name.substr(2)) / (is_complex ? 2 : 1),
                      is_complex, name[0] == '>'},
                     value_of("fortran_order", "(True|False)") == "True"};
  std::istringstream shape(value_of("shape", R"(\(([0-9L, ]*)\))"));  // Python 2 wrote the L
  for (std::string field; std::getline(shape >> std::ws, field, ',');) {
    const std::uint64_t extent = std::strtoull(field.c_str(), nullptr, 10);
    refuse_if(extent > (std::uint64_t{1} << 48) / std::max<std::uint64_t>(header.count, 1),
              "its NPY header claims more than 2^48 elements");
    header.count *= header.shape.emplace_back(extent);
  }
  return header;
}

Signal open_array(InputFile file, const ArrayHeader& header, const SignalRequest& request) {
  request.show("array", joined(header.shape, "x"));
  std::vector<std::int64_t> extents = header.shape;
  if (header.is_column_major) std::reverse(extents.begin(), extents.end());
  std::erase(extents, 1);
  if (header.count == 0) refuse("its array is empty");
  if (extents.size() > 2) refuse("its array has ", extents.size(), " axes, but may have 1 or 2");
  extents.resize(2, 1);

  // Time runs along the longer axis, or along the first.
  const auto [channels, size] = std::minmax(extents[0], extents[1]);
  SignalInfo info;
  const std::uint64_t channel = chosen_channel(request, channels, info);
  refuse_if(channels > 1 && !request.channel && request.column.empty(), "it has ", channels,
            " channels of ", size, " samples; choose one with --channel");
  const std::uint64_t channel_bytes = size * header.type.sample_bytes();
  const std::uint64_t end = file.place() + channels * channel_bytes;
  info.note_if(end < file.size(), file.size() - end, " more bytes are not read");
  Signal signal;
  if (extents[0] == extents[1] ? !header.is_column_major : extents[0] > extents[1]) {
    signal = open_binary(file, header.type, channels, request, size);
  } else {
    file.seek(file.place() + channel * channel_bytes);
    if (file.place() + channel_bytes <= file.size() && end > file.size()) {
      ends_early("it ends before its last channel does", request, info);
    }
    signal = open_binary(file, header.type, 1, {.allow_truncated = request.allow_truncated}, size);
  }
  signal->info.part = info.part;
  signal->info.notes = info.notes;
  return signal;
}

}  // namespace cli
