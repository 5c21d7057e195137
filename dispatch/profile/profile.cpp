#include "dispatch/profile/profile.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <boost/pfr.hpp>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/problem/validate.hpp"
#include "core/system/failure.hpp"
#include "dispatch/backends.hpp"

namespace crossfft::dispatch {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::uintmax_t most_file_bytes = 16 * core::MiB;
constexpr int most_cores = 1 << 16;

// The stored names, in the order of their enumerations. "bounced" is RouteKind::staged_whole.
constexpr std::array family_names{"power",       "smooth", "prime",      "power_grid",
                                  "smooth_grid", "rows",   "short_rows", "prime_rows"};
constexpr std::array type_names{"c2c", "r2c", "c2r"};
constexpr std::array precision_names{"f32", "f64"};
constexpr std::array route_names{"cpu", "resident", "mapped", "pipelined", "bounced", "staged"};

[[noreturn]] void damaged(std::string_view how) { core::refuse("it is damaged: ", how); }

template <class Enum, class Names>
Enum named(const json& object, const char* field, const Names& names) {
  const auto found = std::find(names.begin(), names.end(), object.at(field).get<std::string>());
  if (found == names.end()) damaged(core::text("a series has an unknown ", field));
  return static_cast<Enum>(found - names.begin());
}

template <class T>
T within(const json& value, const char* field, T least, T most) {
  const auto number = value.get<double>();
  if (!(number >= static_cast<double>(least) && number <= static_cast<double>(most))) {
    damaged(core::text(field, " is ", number));
  }
  return static_cast<T>(number);
}

const json& list_at(const json& object, const char* field) {
  if (!object.at(field).is_array()) damaged(core::text(field, " is not a list"));
  return object.at(field);
}

Series series_from(const json& object, int version) {
  Series series{
      {named<Family>(object, "family", family_names), named<core::Type>(object, "type", type_names),
       named<core::Scalar>(object, "precision", precision_names),
       named<RouteKind>(object, "route", route_names),
       within(object.at("threads"), "threads", 1, most_cores),
       within(object.at("chunk_bytes"), "chunk_bytes", Index{0}, core::GiB)},
      {},
      {}};
  if (series.key.route == RouteKind::cpu) {
    series.key.engine =
        version == 1 ? engine_of_first_profiles : object.at("engine").get<std::string>();
  }
  for (const json& size : list_at(object, "bytes")) {
    series.bytes.push_back(within(size, "bytes", series.bytes.empty() ? 1 : series.bytes.back() + 1,
                                  core::max_elements));
  }
  for (const json& time : list_at(object, "seconds")) {
    series.seconds.push_back(within(time, "seconds", 1e-12, 1e6));
  }
  if (series.bytes.empty() || series.bytes.size() != series.seconds.size()) {
    damaged("a series lacks a time for each size");
  }
  return series;
}

/// FNV-1a. An engine may pass over some damage to wisdom in silence.
std::uint32_t checksum_of(const std::vector<std::string>& wisdom) {
  std::uint32_t sum = 2166136261;
  for (const std::string& text : wisdom) {
    for (const char letter : text) sum = (sum ^ static_cast<unsigned char>(letter)) * 16777619;
  }
  return sum;
}

Profile profile_from(const json& root) {
  if (root.at("format") != "crossfft profile") damaged("it is some other kind of JSON");
  const int version = within(root.at("version"), "version", 1, std::numeric_limits<int>::max());
  if (version > Profile::format_version) {
    core::fail(Errc::unsupported, "it has the newer format ", version,
               ", and this release reads formats up to ", Profile::format_version);
  }
  Profile profile{root.at("cpu").get<std::string>(),
                  within(root.at("cores"), "cores", 1, most_cores),
                  root.at("gpu").get<std::string>(),
                  within(root.at("gpu_start_seconds"), "gpu_start_seconds", 0.0, 1e6),
                  {},
                  root.at("wisdom").get<std::vector<std::string>>()};
  if (root.contains("wisdom_checksum") &&
      root.at("wisdom_checksum") != checksum_of(profile.wisdom)) {
    damaged("its wisdom has changed since it was written");
  }
  for (const json& series : list_at(root, "series")) {
    profile.series.push_back(series_from(series, version));
  }
  return profile;
}

/// A series to a line, so that a person can read it.
std::string text_of(const Profile& profile) {
  const auto dump = [](const nlohmann::ordered_json& value) {
    return value.dump(-1, ' ', false, json::error_handler_t::replace);
  };
  std::string text = dump({{"format", "crossfft profile"},
                           {"version", Profile::format_version},
                           {"cpu", profile.cpu},
                           {"cores", profile.cores},
                           {"gpu", profile.gpu},
                           {"gpu_start_seconds", profile.gpu_start_seconds}});
  text.back() = ',';
  text += "\n\"series\":[";
  for (const auto& [key, bytes, seconds] : profile.series) {
    const auto name = [](const auto& names, auto value) {
      return names.at(static_cast<std::size_t>(value));
    };
    std::vector<double> rounded = seconds;
    for (double& time : rounded) time = std::max(std::round(time * 1e10), 1.0) / 1e10;
    text += text.back() == '[' ? "\n" : ",\n";
    text += dump({{"family", name(family_names, key.family)},
                  {"type", name(type_names, key.type)},
                  {"precision", name(precision_names, key.precision)},
                  {"route", name(route_names, key.route)},
                  {"engine", key.engine},
                  {"threads", key.threads},
                  {"chunk_bytes", key.chunk_bytes},
                  {"bytes", bytes},
                  {"seconds", rounded}});
  }
  return core::text(text, "],\n\"wisdom_checksum\":", checksum_of(profile.wisdom),
                    ",\n\"wisdom\":", dump(profile.wisdom), "}\n");
}

[[noreturn]] void cannot_write(const std::string& path, std::string_view why) {
  core::refuse("cannot write the profile ", path, ": ", why);
}

}  // namespace

bool operator==(const Series::Key& a, const Series::Key& b) { return boost::pfr::eq_fields(a, b); }

const Series* Profile::find(const Series::Key& key) const {
  const auto found = std::ranges::find(series, key, &Series::key);
  return found != series.end() ? &*found : nullptr;
}

Profile read_profile(const std::string& path) {
  std::error_code error;
  // Asked first, since opening a pipe could wait for ever.
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) core::refuse("it cannot be read: ", error.message());
  if (size > most_file_bytes) damaged("it is far too large");
  std::ifstream file(path, std::ios::binary);
  if (!file) core::refuse("it cannot be read: ", std::generic_category().message(errno));
  try {
    return profile_from(json::parse(file));
  } catch (const json::parse_error& failure) {
    damaged(core::text("it stops being JSON at byte ", failure.byte));
  } catch (const json::type_error&) {
    damaged("a value is of the wrong type");
  } catch (const json::exception& failure) {
    const std::string_view words = failure.what();
    damaged(words.substr(words.find(' ') + 1, 200));
  }
}

void check_writable(const std::string& path) {
  try {
    read_profile(path);
  } catch (const Error& error) {
    if (error.code() == Errc::unsupported) {
      cannot_write(path,
                   core::text(core::cause(error.what()), "; remove it, or name another file"));
    }
  }
  std::error_code error;
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    cannot_write(path, "it is not an ordinary file");
  }
  const fs::path folder = fs::absolute(path, error).parent_path();
  fs::create_directories(folder, error);
  if (error) cannot_write(path, error.message());
  if (access(folder.c_str(), W_OK) != 0) cannot_write(path, std::generic_category().message(errno));
}

void write_profile(const Profile& profile, const std::string& path) {
  const std::string text = text_of(profile);
  const std::string draft = core::text(path, ".", gettid(), ".part");
  std::FILE* const file = std::fopen(draft.c_str(), "wbe");
  if (file == nullptr) cannot_write(path, std::generic_category().message(errno));
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  if (std::fclose(file) == 0 && written && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const std::string why = std::generic_category().message(errno);
  unlink(draft.c_str());
  cannot_write(path, why);
}

}  // namespace crossfft::dispatch
