// Tells the kinds of file apart.
#if CROSSFFT_HAS_MAGIC
#include <magic.h>
#endif

#include <filesystem>

#include "cli/input/readers.hpp"
#include "cli/pattern.hpp"
#include "cli/usage_error.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t judged_bytes = 1 << 16;

/// Their encoding, or the name of their format.
std::string ask_libmagic([[maybe_unused]] std::string_view bytes, [[maybe_unused]] bool encoding) {
#if CROSSFFT_HAS_MAGIC
  static const std::shared_ptr<magic_set> magic(magic_open(0), magic_close);
  static const bool is_loaded = magic_load(magic.get(), nullptr) == 0;
  magic_setflags(magic.get(), encoding ? MAGIC_MIME_ENCODING | MAGIC_NO_CHECK_SOFT : MAGIC_NONE);
  const char* const answer = magic_buffer(magic.get(), bytes.data(), bytes.size());
  if (is_loaded && answer != nullptr) return answer;
#endif
  return "data";
}

/// Empty unless the flag or the extension says that the samples are raw.
std::string raw_format(const SignalRequest& request) {
  if (!request.format.empty()) return request.format;
  const auto found =
      search(lower_case(request.path), R"(\.((c[sui]|sc|fc|c?f|i)(8|16|32|64)|cfile)$)");
  if (found.empty()) return "";
  if (found[2] == "cs" || found[2] == "sc") return "ci" + found[3];
  return found[2] == "fc" ? "cf" + found[3] : (found[2].empty() ? "cf32" : found[1]);
}

bool is_raw(const SignalRequest& request) {
  return !raw_format(request).empty() && !matches(request.path, R"(\.(gz|bz2|xz|zst|zip|tar)$)");
}

/// If the request names either file of a SigMF pair, or their stem.
std::optional<std::string> sigmf_stem(const SignalRequest& request) {
  std::error_code ignored;
  const std::string& path = request.path;
  if (!request.format.empty()) return std::nullopt;
  if (matches(path, R"(\.sigmf-(meta|data)$)")) return path.substr(0, path.rfind('.'));
  if (fs::exists(path, ignored) || !fs::exists(path + ".sigmf-meta", ignored)) return std::nullopt;
  return path;
}

enum class Kind { archive, audio, matlab, npy, table, other };

/// Signatures decide, since libmagic finds a format in many a file of raw samples.
Kind kind_of(std::string_view start, const SignalRequest& request) {
  const auto has = [&](std::size_t offset, auto... marks) {
    return (start.substr(std::min(offset, start.size())).starts_with(marks) || ...);
  };
  if (has(0, "RIFF", "RIFX", "RF64", "riff", "fLaC", "ID3\2", "ID3\3", "ID3\4", "OggS", ".snd") ||
      (has(0, "FORM") && has(8, "AIF")) || (has(0, "caff") && has(8, "desc"))) {
    return Kind::audio;
  }
  if (has(0, npy_magic)) return Kind::npy;
  if (has(0, "PK\3\4", "\x1f\x8b", "\3757zXZ", "\x28\xb5\x2f\xfd") || has(4, "1AY&SY") ||
      (has(257, "ustar") && start[99] == '\0')) {
    return Kind::archive;
  }
  if (has(0, "MATLAB ") && has(126, "IM", "MI")) return Kind::matlab;
  if (!request.encoding.empty() || !encoding_of(start).empty()) return Kind::table;
  if (matches(request.path, R"(\.mat$)")) return Kind::matlab;  // version 4 has no signature
  const bool may_be_mp3 = has(0, "\xff\xfa", "\xff\xfb", "\xff\xf2", "\xff\xf3", "\xff\xe3");
  return may_be_mp3 || matches(request.path, R"(\.mp[23]$)") ? Kind::audio : Kind::other;
}

}  // namespace

std::string encoding_of(std::string_view start) {
  // libmagic calls these binary: UTF-16 without a mark, and text with padding or stray controls.
  for (const std::size_t low : {0, 1}) {
    bool is_wide = start.size() >= 16;
    for (std::size_t i = low; is_wide && i < 16; i += 2)
      is_wide = start[i] > 8 && start[i ^ 1] == 0;
    if (is_wide) return low == 0 ? "UTF-16LE" : "UTF-16BE";
  }
  start = start.substr(0, judged_bytes);
  std::string plain(start.substr(0, start.find_last_not_of('\0') + 1));
  const auto is_control = [](unsigned char c) { return std::iscntrl(c) && !std::isspace(c); };
  const bool is_narrow =
      std::erase_if(plain, is_control) <= 1 + plain.size() / 50 && !plain.empty();
  const std::string name = ask_libmagic(is_narrow ? plain : start, true);
  if (name.starts_with("utf-16") || name.starts_with("utf-32")) return "UTF" + name.substr(3, 3);
  return !is_narrow ? "" : (matches(name, "8859|8bit") ? "Windows-1252" : "UTF-8");
}

InputFile open_input(const SignalRequest& request) {
  const auto stem = sigmf_stem(request);
  InputFile file =
      naming(request.path, [&] { return InputFile(stem ? *stem + ".sigmf-meta" : request.path); });
  // Text whose last MiBs have no line break is sure to be refused.
  const auto is_promising = [&](std::string_view start) {
    const Kind kind = kind_of(start, request);
    const std::size_t last_line = start.size() - (start.find_last_of("\r\n") + 1);
    return kind != Kind::other && (kind != Kind::table || last_line < 3 << 20);
  };
  if (!is_raw(request)) naming(request.path, [&] { file.make_seekable(is_promising); });
  return file;
}

Signal open_by_kind(InputFile file, const SignalRequest& request, bool is_member) {
  if (const auto stem = is_member ? std::nullopt : sigmf_stem(request)) {
    const auto beside = [&](const std::string& name) {
      fs::path path = *stem + ".sigmf-data";
      if (!name.empty() && !fs::exists(path)) path.replace_filename(name);
      return naming(path, [&] { return InputFile(path); });
    };
    return open_sigmf(file, beside, request);
  }
  const std::string start = is_raw(request) ? "" : InputFile(file).read(judged_bytes);
  const Kind kind = start.empty() ? Kind::other : kind_of(start, request);
  if (const std::string format = raw_format(request); kind != Kind::archive && !format.empty()) {
    if (request.chosen_by.empty()) return open_binary(file, type_named(format), 1, request);
    throw UsageError(request.chosen_by +
                     " needs two channels, but raw samples have one; for I and "
                     "Q in turn, give --format cu8, ci8, ci16 or cf32");
  }
  if (start.empty()) refuse("the file is empty");
  const auto lacks = [](const char* package) {
    refuse("this command was built without what reads it; install ", package, " and rebuild");
  };
  if (kind == Kind::archive) {
    if (is_member) refuse("it holds another archive; unpack the outer one first");
    if constexpr (CROSSFFT_HAS_ARCHIVES) return open_archive(file, request);
    lacks("libarchive-dev");
  } else if (kind == Kind::audio) {
    if constexpr (CROSSFFT_HAS_AUDIO) return open_audio(file, request);
    lacks("libsndfile1-dev");
  } else if (kind == Kind::matlab) {
    if constexpr (CROSSFFT_HAS_MATLAB) return open_matlab(file, request);
    lacks("libmatio-dev");
  }
  if (kind == Kind::table) return open_table(file, request);
  if (kind == Kind::npy) {
    const ArrayHeader header = read_npy_header(file);
    return open_array(file, header, request);
  }
  const std::string name = ask_libmagic(start, false);
  refuse("it is a binary file that cannot be read",
         name == "data" ? "" : ", perhaps " + excerpt(name),
         "; export its signal as WAV, NPY, MAT or CSV, or if it is only raw samples name their "
         "type with --format, such as cu8, ci16, cf32, i16 or f32");
}

}  // namespace cli
