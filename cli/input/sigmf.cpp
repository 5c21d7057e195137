// Raw samples that a file of JSON describes.
#include <nlohmann/json.hpp>

#include "cli/input/readers.hpp"

namespace cli {
namespace {

using nlohmann::json;

json read_metadata(InputFile& file) {
  if (file.size() > 64 << 20) refuse("its metadata is larger than 64 MiB");
  int kept = 0;
  bool is_wanted = true;
  const auto keeps = [&](int depth, json::parse_event_t event, const json& parsed) {
    if (depth == 1 && event == json::parse_event_t::key) {
      is_wanted = parsed == "global" || parsed == "captures";
    }
    if (depth > 32 || (is_wanted && ++kept > 100000)) refuse("it is absurdly large or deep");
    return is_wanted || depth == 0;
  };
  return json::parse(file.read(file.size()), keeps);
}

std::uint64_t count_in(const json& object, const char* key, std::uint64_t otherwise = 0) {
  if (!object.contains(key)) return otherwise;
  if (!object[key].is_number_unsigned()) refuse(key, " is not a whole number of 0 or more");
  return object[key];
}

}  // namespace

Signal open_sigmf(InputFile metadata, const Opener& beside, const SignalRequest& request) try {
  const json all = read_metadata(metadata);
  const bool is_sigmf = all.contains("global") && all["global"].is_object() &&
                        (all.value("captures", json()).empty() || all["captures"].is_array());
  if (!is_sigmf) refuse("its metadata is not SigMF: it needs an object global and a list captures");
  const json& global = all["global"];
  const json captures = all.value("captures", json::array());
  const NumberType type = type_named(global.at("core:datatype"));
  const std::uint64_t channels = count_in(global, "core:num_channels", 1);
  if (channels < 1 || channels > most_channels) refuse("core:num_channels is ", channels);
  const std::uint64_t head = captures.empty() ? 0 : count_in(captures.at(0), "core:header_bytes");
  const std::uint64_t tail = count_in(global, "core:trailing_bytes");

  const json path = global.value("core:dataset", json());
  const std::string name = path.is_string() ? path.get<std::string>() : "";
  InputFile data = beside(name.substr(name.rfind('/') + 1));
  data.make_seekable();
  refuse_if(head > data.size() || tail > data.size() - head,
            "its metadata claims more header and trailing bytes than the data has");
  const std::uint64_t samples = (data.size() - head - tail) / (channels * type.sample_bytes());
  Signal signal = open_binary(data.seek(head), type, static_cast<std::int64_t>(channels), request,
                              tail > 0 ? std::optional(samples) : std::nullopt);
  SignalInfo& info = signal->info;
  if (global.contains("core:sample_rate")) info.rate = global["core:sample_rate"].get<double>();
  std::string retuning;
  for (const json& capture : captures) {
    refuse_if(&capture != &captures[0] && count_in(capture, "core:header_bytes") > 0,
              "its captures have headers between them; save each as a recording of its own");
    if (!capture.value("core:frequency", json()).is_number()) continue;
    const double centre = capture["core:frequency"];
    if (!info.centre_frequency) info.centre_frequency = centre;
    if (centre == info.centre_frequency || !retuning.empty()) continue;
    retuning = text(", though it is retuned to the centre frequency ", number_text(centre, 12),
                    " Hz at sample ", capture.value("core:sample_start", json()).dump());
  }
  info.note_if(captures.size() > 1, captures.size(), " captures taken as one signal", retuning);
  return signal;
} catch (const json::exception& error) {
  const std::string words = error.what();  // whose first is the name of the exception
  refuse("its metadata is not SigMF: ", words.substr(words.find(' ') + 1, 200));
}

}  // namespace cli
