// Tells the kinds of file apart.
#if CROSSFFT_HAS_MAGIC
#include <magic.h>
#endif

#include <filesystem>

#include "cli/input/readers.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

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
  std::string format = lower_case(request.path.substr(request.path.rfind('.') + 1));
  if (!matches(format, "^(cfile|(c[sui]|sc)(8|16|32)|(fc|c?f)(32|64)|i16)$")) return "";
  for (auto* other : {"cs", "sc"}) replace_all(format, other, "ci");
  replace_all(format, "fc", "cf");
  return format == "cfile" ? "cf32" : format;
}

bool is_raw(const SignalRequest& request) {
  return !raw_format(request).empty() &&
         !matches(request.path, R"(\.(t?(gz|bz2|xz)|zst|zip|tar|npz|sigmf)$)");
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

using Reader = Signal (*)(InputFile, const SignalRequest&);

Signal open_npy(InputFile file, const SignalRequest& request) {
  const ArrayHeader header = read_npy_header(file);
  return open_array(std::move(file), header, request);
}

template <int kind>
Signal unbuilt(InputFile /*file*/, const SignalRequest& /*request*/) {  // NOLINT: as the others
  constexpr std::array libraries{"libarchive", "libsndfile", "matio"};
  refuse("this command was built without ", libraries[kind], ", which reads such files");
}

constexpr Reader archive_reader = CROSSFFT_HAS_ARCHIVES ? open_archive : unbuilt<0>;
constexpr Reader audio_reader = CROSSFFT_HAS_AUDIO ? open_audio : unbuilt<1>;
constexpr Reader matlab_reader = CROSSFFT_HAS_MATLAB ? open_matlab : unbuilt<2>;

/// Signatures decide, since libmagic finds a format in many a file of raw samples.
Reader reader_for(std::string_view start, const SignalRequest& request) {
  const auto has = [&](std::size_t offset, auto... marks) {
    return (start.substr(std::min(offset, start.size())).starts_with(marks) || ...);
  };
  if (has(0, "RIFF", "RIFX", "RF64", "riff", "fLaC", "ID3\2", "ID3\3", "ID3\4", "OggS") ||
      (has(0, "FORM") && has(8, "AIF")) || has(0, ".snd\0"sv, "caff\0"sv)) {
    return audio_reader;
  }
  if (has(0, npy_magic)) return open_npy;
  if (has(0, "PK\3\4", "\x1f\x8b", "\3757zXZ", "\x28\xb5\x2f\xfd") || has(4, "1AY&SY") ||
      has(257, "ustar\0"sv, "ustar  \0"sv)) {
    return archive_reader;
  }
  if (has(0, "MATLAB ") && has(126, "IM", "MI")) return matlab_reader;
  if (!request.encoding.empty() || !encoding_of(start).empty()) return open_table;
  if (matches(request.path, R"(\.mat$)")) return matlab_reader;  // version 4 has no signature
  const bool may_be_mp3 = has(0, "\xff\xfa", "\xff\xfb", "\xff\xf2", "\xff\xf3", "\xff\xe3");
  return may_be_mp3 || matches(request.path, R"(\.mp[23]$)") ? audio_reader : nullptr;
}

}  // namespace

std::string encoding_of(std::string_view start) {
  // libmagic calls these binary: UTF-16 without a mark, and text with padding or stray controls.
  std::string zeros(start.substr(0, 16));
  for (char& c : zeros) c = c == 0 ? '0' : 'a';
  const auto wide = search(zeros, "^(aa)?((a0){2,}|(0a){2,})$");
  if (!wide.empty() && (wide[1].empty() || start[0] + start[1] == '\xff' + '\xfe')) {
    return wide[3].empty() ? "UTF-16BE" : "UTF-16LE";
  }
  start = start.substr(0, judged_bytes);
  std::string plain(start.substr(0, start.find_last_not_of('\0') + 1));
  const auto is_control = [](unsigned char c) { return std::iscntrl(c) && !std::isspace(c); };
  const std::size_t controls = std::erase_if(plain, is_control);
  const bool is_narrow = !plain.empty() && controls <= 1 + plain.size() / 50;
  const std::string name = ask_libmagic(is_narrow ? plain : start, true);
  if (name.starts_with("utf-16") || name.starts_with("utf-32")) return "UTF" + name.substr(3, 3);
  return !is_narrow ? "" : (matches(name, "8859|8bit") ? "Windows-1252" : "UTF-8");
}

InputFile open_input(const SignalRequest& request) {
  const auto stem = sigmf_stem(request);
  const std::string path = stem ? *stem + ".sigmf-meta" : request.path;
  InputFile file = naming(path, [&] { return InputFile(path); });
  // Text without line breaks is sure to be refused.
  const auto is_promising = [&](std::string_view start) {
    const Reader reader = reader_for(start, request);
    return reader == open_table ? start.find_first_of("\r\n", 1 << 20) != npos : reader != nullptr;
  };
  if (!is_raw(request)) naming(path, [&] { file.make_seekable(is_promising); });
  return file;
}

Signal open_by_kind(const InputFile& file, const SignalRequest& request, bool is_member) {
  if (const auto stem = is_member ? std::nullopt : sigmf_stem(request)) {
    const auto beside = [&](const std::string& name) {
      fs::path path = fs::path(*stem).replace_filename(name);
      if (!fs::exists(path) || fs::is_directory(path)) path = *stem + ".sigmf-data";
      return naming(path, [&] { return InputFile(path); });
    };
    return open_sigmf(file, beside, request);
  }
  const std::string start = is_raw(request) ? "" : InputFile(file).read(judged_bytes);
  const Reader reader = start.empty() ? nullptr : reader_for(start, request);
  if (const std::string format = raw_format(request); reader != archive_reader && !format.empty()) {
    if (request.chosen_by.empty()) return open_binary(file, type_named(format), 1, request);
    throw UsageError(text(request.chosen_by, " needs two channels, but raw samples have one; ",
                          "for I and Q in turn, give --format cu8, ci8, ci16 or cf32"));
  }
  if (start.empty()) refuse("the file is empty");
  if (is_member && reader == archive_reader) refuse("it holds another archive; unpack it first");
  if (reader != nullptr) return reader(file, request);
  const std::string name = ask_libmagic(start, false);
  refuse("it is a binary file that cannot be read", name == "data" ? "" : ": " + excerpt(name),
         "; export its signal as WAV, NPY, MAT or CSV, or ", is_member ? "unpack it and " : "",
         "give --format, such as cu8, ci16, cf32, i16 or f32, if it is only raw samples");
}

}  // namespace cli
