// Samples with no header, whose type comes from the command line or from a SigMF file beside them.
#include <nlohmann/json.hpp>

#include "cli/input/binary.hpp"
#include "cli/usage_error.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

using nlohmann::json;

/// As SigMF names them: "ci16_le", "rf32_be", "cu8". The "r" and the "_le" may be left out.
NumberType type_named(const std::string& name) {
  std::string_view rest = name;
  NumberType type{.is_complex = rest.starts_with('c'),
                  .is_big_endian = rest.ends_with("_be"),
                  .is_full_scale = true};
  if (type.is_complex || rest.starts_with('r')) rest.remove_prefix(1);
  if (rest.ends_with("_be") || rest.ends_with("_le")) rest.remove_suffix(3);
  for (type.bytes = 1; type.bytes <= 8 && !rest.empty(); type.bytes *= 2) {
    type.kind = rest.front();
    if (rest.substr(1) == std::to_string(8 * type.bytes) && type.is_known()) return type;
  }
  throw std::runtime_error("its type of sample, " + excerpt(name) + ", is unknown");
}

json read_metadata(const std::string& path) {
  constexpr std::uint64_t most_bytes = 64 << 20;
  constexpr int most_depth = 32;
  constexpr int most_kept = 100000;
  InputFile file(path);
  if (file.size().value_or(UINT64_MAX) > most_bytes) {
    throw std::runtime_error("it is not a file of at most 64 MiB");
  }
  int kept = 0;
  bool is_wanted = true;
  return json::parse(file.read(file.size().value_or(0)),
                     [&](int depth, json::parse_event_t event, const json& parsed) {
                       if (depth == 1 && event == json::parse_event_t::key) {
                         is_wanted = parsed == "global" || parsed == "captures";
                       }
                       if (depth > most_depth || (is_wanted && ++kept > most_kept)) {
                         throw std::runtime_error("it is absurdly large or deep");
                       }
                       return is_wanted || depth == 0;
                     });
}

std::uint64_t count_in(const json& object, const char* key, std::uint64_t otherwise) {
  if (!object.contains(key)) return otherwise;
  if (!object[key].is_number_unsigned()) {
    throw std::runtime_error(std::string(key) + " is not a whole number of 0 or more");
  }
  return object[key];
}

struct Recording {
  NumberType type;
  std::uint64_t channels, header_bytes, trailing_bytes;
  SignalInfo info{};
};

Recording recording_in(const std::string& path) try {
  const json metadata = read_metadata(path);
  if (!metadata.contains("global") || !metadata["global"].is_object()) {
    throw std::runtime_error("its metadata is not SigMF: it has no object \"global\"");
  }
  const json& global = metadata["global"];
  const json captures = metadata.value("captures", json::array());
  if (!captures.empty() && !captures.is_array()) {
    throw std::runtime_error("its metadata is not SigMF: \"captures\" is not a list");
  }
  const json first = captures.empty() ? json::object() : captures.at(0);
  Recording found{type_named(global.at("core:datatype")), count_in(global, "core:num_channels", 1),
                  count_in(first, "core:header_bytes", 0),
                  count_in(global, "core:trailing_bytes", 0)};
  if (found.channels < 1 || found.channels > most_channels) {
    throw std::runtime_error("core:num_channels is " + std::to_string(found.channels));
  }
  if (global.contains("core:sample_rate")) {
    found.info.rate = global["core:sample_rate"].get<double>();
  }
  if (first.contains("core:frequency")) {
    found.info.centre_frequency = first["core:frequency"].get<double>();
  }
  for (std::size_t i = 1; i < captures.size(); ++i) {
    if (count_in(captures[i], "core:header_bytes", 0) > 0) {
      throw std::runtime_error("its captures have headers between them, which cannot be read");
    }
  }
  if (captures.size() > 1) {
    found.info.notes.push_back(counted(captures.size(), "capture") + " taken as one signal");
  }
  return found;
} catch (const json::exception& error) {
  const std::string words = error.what();  // whose first is the name of the exception
  throw std::runtime_error("its metadata is not SigMF: " + words.substr(words.find(' ') + 1, 200));
} catch (const std::runtime_error& error) {
  throw std::runtime_error(path + ": " + error.what());
}

}  // namespace

std::vector<std::string> raw_formats() { return {"cu8", "ci8", "ci16", "cf32", "i16", "f32"}; }

std::unique_ptr<Source> open_raw(InputFile file, const std::string& format,
                                 const SignalRequest& request) {
  if (!request.chosen_by.empty()) {
    throw UsageError(request.chosen_by +
                     " needs two channels, but raw samples have one; for I and Q in turn, give "
                     "--format cu8, ci8, ci16 or cf32");
  }
  SignalInfo info;
  chosen_channel(request, 1, info);
  return open_binary(std::move(file), type_named(format), {}, request, info);
}

std::unique_ptr<Source> open_sigmf(const std::string& stem, const SignalRequest& request) {
  Recording recording = recording_in(stem + ".sigmf-meta");
  Interleaving layout{recording.channels};
  layout.channel =
      chosen_channel(request, static_cast<std::int64_t>(layout.channels), recording.info);
  const std::string path = stem + ".sigmf-data";
  std::optional<InputFile> file;
  try {
    file.emplace(path).make_seekable();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
  const std::uint64_t size = file->size().value_or(0);
  if (recording.header_bytes > size || recording.trailing_bytes > size - recording.header_bytes) {
    throw std::runtime_error(
        "its metadata claims more header and trailing bytes than the data has");
  }
  if (recording.trailing_bytes > 0) {
    layout.samples = (size - recording.header_bytes - recording.trailing_bytes) /
                     (layout.channels * recording.type.sample_bytes());
  }
  file->seek(recording.header_bytes);
  return open_binary(std::move(*file), recording.type, layout, request, recording.info);
}

}  // namespace cli
