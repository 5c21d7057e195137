#include "cli/input/source.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <map>

#include "cli/input/gaps.hpp"
#include "cli/input/npy.hpp"
#include "cli/input/table/lines.hpp"
#include "cli/usage_error.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

std::string format_by_name(const std::string& path) {
  const std::map<std::string, std::string> others{
      {"cs8", "ci8"}, {"cs16", "ci16"}, {"cfile", "cf32"}, {"fc32", "cf32"}};
  std::string extension = path.substr(path.rfind('.') + 1);
  const std::vector<std::string> formats = raw_formats();
  if (std::find(formats.begin(), formats.end(), extension) != formats.end()) return extension;
  return others.contains(extension) ? others.at(extension) : "";
}

std::optional<std::string> sigmf_stem(const std::string& path) {
  if (path.ends_with(".sigmf-meta") || path.ends_with(".sigmf-data")) {
    return path.substr(0, path.rfind('.'));
  }
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored) &&
      std::filesystem::exists(path + ".sigmf-meta", ignored)) {
    return path;
  }
  return std::nullopt;
}

constexpr std::size_t judged_bytes = 512;

bool is_audio(std::string_view start) {
  constexpr std::array marks{"RIFF", "RIFX", "RF64", "riff", "fLaC", "ID3\x03", "ID3\x04", "OggS"};
  const bool is_aiff = start.starts_with("FORM") && start.find("AIF") == 8;
  return is_aiff || std::any_of(marks.begin(), marks.end(),
                                [&](const char* mark) { return start.starts_with(mark); });
}

/// Text whose last MiBs have no line break is sure to be refused.
bool is_promising(std::string_view start) {
  constexpr std::size_t overlong = 3 << 20;
  const bool has_lines =
      start.size() < overlong ||
      start.substr(start.size() - overlong).find_first_of("\r\n") != std::string_view::npos;
  return is_audio(start) || is_npy(start) ||
         (looks_like_text(start.substr(0, judged_bytes)) && has_lines);
}

std::unique_ptr<Source> open_by_kind(const SignalRequest& request, const std::string& place) {
  if (const auto stem = sigmf_stem(request.path); stem && request.format.empty()) {
    return open_sigmf(*stem, request);
  }
  InputFile file(place);
  const std::string format = request.format.empty() ? format_by_name(request.path) : request.format;
  if (!format.empty()) return open_raw(std::move(file), format, request);

  file.make_seekable(is_promising);
  const std::string start = file.read(judged_bytes);
  file.seek(0);
  if (start.empty()) throw std::runtime_error("the file is empty");
  if (is_audio(start)) return open_audio(std::move(file), request);
  if (is_npy(start)) return open_npy(std::move(file), request);
  if (start.starts_with("PK\x03\x04") || start.starts_with("\x1f\x8b")) {
    throw std::runtime_error("it is an archive or a workbook; unpack it, or save it as CSV");
  }
  if (!looks_like_text(start)) {
    throw std::runtime_error(
        "it is not WAV, FLAC, NPY or CSV; for raw samples give --format cu8, ci8, ci16, cf32, i16 "
        "or f32");
  }
  return open_table(std::move(file), request);
}

template <class Work>
auto naming(const std::string& path, const Work& work) try {
  return work();
} catch (const UsageError&) {
  throw;
} catch (const std::runtime_error& error) {
  throw std::runtime_error((path == "-" ? "standard input" : path) + ": " + error.what());
}

class NamedSource final : public Source {
 public:
  NamedSource(const SignalRequest& request, const std::string& place)
      : path_(request.path), inner_(without_gaps(open_by_kind(request, place), request.gaps)) {
    SignalInfo& found = inner_->info();
    if (request.rate) {
      found.rate = request.rate;
      found.unit = "Hz";
    }
    if (!found.rate) found.unit = "per sample";
    if (const double rate = found.rate.value_or(1); !(rate >= 1e-30 && rate <= 1e30)) {
      throw std::runtime_error("its sample rate is absurd; --rate replaces it");
    }
  }

  std::size_t read(std::span<double> numbers) override {
    return naming(path_, [&] {
      const std::size_t count = inner_->read(numbers);
      samples_ += count / (info().is_complex ? 2 : 1);
      if (count == 0 && samples_ < 2) {
        throw std::runtime_error("a spectrum needs at least 2 samples, but it holds " +
                                 std::to_string(samples_));
      }
      return count;
    });
  }

  SignalInfo& info() override { return inner_->info(); }

 private:
  std::string path_;
  std::unique_ptr<Source> inner_;
  std::uint64_t samples_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_signal(const SignalRequest& request) {
  return open_signal(request, request.path);
}

std::unique_ptr<Source> open_signal(const SignalRequest& request, const std::string& place) {
  return naming(request.path, [&] { return std::make_unique<NamedSource>(request, place); });
}

SharedFile::SharedFile(const SignalRequest& request) : place_(request.path) {
  if (sigmf_stem(request.path) || !request.format.empty() ||
      !format_by_name(request.path).empty()) {
    return;
  }
  naming(request.path, [&] {
    InputFile& file = file_.emplace(request.path);
    file.make_seekable(is_promising);
    place_ = "/proc/self/fd/" + std::to_string(file.descriptor());
  });
}

std::string channel_asked(const SignalRequest& request, std::int64_t channel) {
  const std::string flag = request.column.empty() ? "--channel is " : "--column is ";
  return (request.chosen_by.empty() ? flag : request.chosen_by + " asks for channel ") +
         std::to_string(channel);
}

std::int64_t chosen_channel(const SignalRequest& request, std::int64_t channels, SignalInfo& info) {
  if (request.is_wrapped) throw UsageError("--wrapped is for tables, which this file is not");
  std::int64_t channel = request.channel.value_or(1);
  if (const std::string_view column = request.column;
      !column.empty() &&
      (std::from_chars(column.begin(), column.end(), channel).ptr != column.end() || channel < 1)) {
    throw UsageError(
        request.chosen_by.empty()
            ? "--column is for tables; choose among a recording's channels with --channel"
            : request.chosen_by + " is " + excerpt(column) +
                  ", but a recording's channels have numbers from 1");
  }
  if (channel > channels) {
    throw std::runtime_error(channel_asked(request, channel) + ", but the file has " +
                             std::to_string(channels));
  }
  if (channels > 1) {
    info.part = "channel " + std::to_string(channel) + " of " + std::to_string(channels);
  }
  return channel - 1;
}

void ends_early(const std::string& words, const SignalRequest& request, SignalInfo& info) {
  if (!request.allow_truncated) {
    throw std::runtime_error(words + "; --allow-truncated uses what there is");
  }
  info.notes.push_back(words);
}

}  // namespace cli
