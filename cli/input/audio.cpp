// Audio, through libsndfile. That trusts the size in a WAV or AIFF header, and does not say when
// the file is shorter or longer, so the chunks of those two are found here.
#include <sndfile.h>

#include "cli/input/readers.hpp"

namespace cli {
namespace {

struct Chunks {
  explicit Chunks(InputFile from) : file(std::move(from)) {
    const std::string kind = file.read(4);
    is_big_endian = kind == "RIFX" || kind == "FORM";
    if (!is_big_endian && kind != "RIFF" && kind != "RF64") return;
    std::uint64_t at = 12;
    const auto field = [&](std::uint64_t offset, std::size_t bytes) {
      return file.seek(at + offset).read_number(bytes, is_big_endian);
    };
    for (std::uint64_t long_size = 0; starts_chunk(at);) {
      const std::string name = file.seek(at).read(4);
      std::uint64_t size = field(4, 4);
      if (name == "ds64") long_size = field(16, 8);
      if (name == "fmt ") block_bytes = field(20, 2);
      if (name == "data" || name == "SSND") {
        const std::uint64_t lead = name == "SSND" ? 8 + field(8, 4) : 0;
        size = true_size(at + 8, long_size > 0 ? long_size : size);
        if (size >= lead) samples.push_back({at + 8 + lead, size - lead});
      }
      at += 8 + size;
      if (size % 2 == 1 && !starts_chunk(at)) ++at;  // some writers leave this padding out
    }
    if (!samples.empty() && at < file.size()) unread = file.size() - at;
  }

  /// Samples may spell a name by chance, but hardly a size that fits too.
  bool starts_chunk(std::uint64_t at) {
    const std::string name = file.seek(at).read(4);
    const std::uint64_t size = file.read_number(4, is_big_endian);
    if (at + 8 > file.size() || matches(name, "^(RIFF|RF64|FORM)")) return false;
    if (matches(name, "^(data|SSND|LIST|JUNK|id3 |bext|iXML)")) return true;
    return size < 1 << 26 && at + 8 + size <= file.size() && matches(name, "^.[a-z0-9_ )]{3}");
  }

  /// A size is confirmed by what follows it: another chunk, or the end of the file.
  std::uint64_t true_size(std::uint64_t start, std::uint64_t size) {
    constexpr std::uint64_t gib = 1 << 30;
    const std::uint64_t rest = file.size() - start;
    for (std::uint64_t tried = size; tried <= rest; tried += 4 * gib) {
      const std::uint64_t end = start + tried;
      if (rest - tried > 1 && !starts_chunk(end + tried % 2) && !starts_chunk(end)) continue;
      is_size_wrong = is_size_wrong || tried > size;
      return tried;
    }
    // A recorder that was stopped, or that wrote to a pipe, leaves 0 or nearly the most that fits.
    const bool is_mark = size > gib && (size + gib / 32) % (2 * gib) <= gib / 32 + 64;
    if (size > 8 && !is_mark && rest < 4 * gib && size <= rest) {
      std::string tail = file.seek(start + size + size % 2).read(1 << 16);
      tail.erase(0, tail.find_first_not_of(tail[0] == '\xff' ? '\xff' : '\0'));  // padding
      const char* const others = "^(TAG|ID3|APETAG|RIFF|RF64|FORM|LIST|<[?a-z]{4})";
      if (tail.empty() || rest - size <= size / 4 || matches(tail, others)) return size;
    }
    (size > rest && !is_mark ? is_cut : is_size_wrong) = true;
    return rest;
  }

  InputFile file;
  std::vector<Extent> samples;
  std::uint64_t block_bytes = 0, unread = 0;
  bool is_big_endian = false, is_cut = false, is_size_wrong = false;
};

/// libsndfile takes ID3 tags for damage, or miscounts them.
InputFile without_tags(InputFile file) {
  const std::string tag = file.read(10);
  std::uint64_t start = 0;
  for (const char c : tag.starts_with("ID3") ? tag.substr(6) : "") start = start << 7 | (c & 127);
  const std::uint64_t end = file.size() - (file.seek(file.size() - 128).read(3) == "TAG" ? 128 : 0);
  start = std::min(start + (tag.starts_with("ID3") ? 10 : 0), end);
  return file.joined({{start, end - start}});
}

class AudioSource final : public Source {
 public:
  AudioSource(const InputFile& file, SignalRequest request)
      : request_(std::move(request)), chunks_(file) {
    // An MP3's length is known only if its first frame gives it. libsndfile would stop at a guess.
    const std::string start = InputFile(file).read(64);
    const bool is_mp3 = start[0] == '\xff' || matches(request_.path, R"(\.mp[23]$)");
    hides_end_ = is_mp3 && start.find("Xing") == npos && start.find("Info") == npos;
    info.note_if(is_mp3 && !matches(request_.path, R"(\.mp[23]$)"), "it is taken for MP3");
    const std::vector<Extent>& samples = chunks_.samples;
    const bool is_odd = samples.size() > 1 || (samples.size() == 1 && chunks_.is_size_wrong);
    const auto end = is_odd ? samples[0].start + samples[0].size : file.size() - chunks_.unread;
    open(file.joined({{0, end}}));
    const int coding = format_.format & SF_FORMAT_SUBMASK;
    const std::uint64_t frame_bytes = sf_current_byterate(sound_.get()) / format_.samplerate;
    const bool is_plain = coding <= SF_FORMAT_ALAW && !start.starts_with("fLaC");
    if (is_plain && !samples.empty()) {
      const std::uint64_t block = chunks_.block_bytes;
      refuse_if(block > 0 && (block < frame_bytes || 3 * block == 4 * frame_bytes),
                "its header's block size contradicts its channels and sample width");
      const bool is_big = chunks_.is_big_endian && (format_.format & SF_ENDIAN_LITTLE) == 0;
      format_.format = SF_FORMAT_RAW | coding | (is_big ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE);
      open(file.joined(samples));
      info.note_if(chunks_.is_size_wrong, "its header's size is wrong, so all its data is read");
    } else if (is_odd) {
      refuse("its compressed samples have a wrong size, or several chunks; convert it to PCM");
    } else if (samples.empty()) {
      std::string log(1 << 14, '\0');
      sf_command(sound_.get(), SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size()));
      const auto size = search(log, R"((data|riff|size) +: ([0-9]+) \(should be ([0-9]+))");
      chunks_.is_cut = !size.empty() && std::stod(size[2]) > std::stod(size[3]) + 8;
      if (start.starts_with("OggS")) chunks_.is_cut = format_.frames == SF_COUNT_MAX;
      const std::uint64_t used = format_.frames * frame_bytes;  // beside a header of up to 4 KiB
      if (is_plain && used + 5000 < file.size()) chunks_.unread = file.size() - used;
    }
    channel_ = chosen_channel(request_, format_.channels, info);
    info.rate = format_.samplerate;
  }

  std::size_t read(std::span<double> numbers) override {
    const auto wanted = std::min<sf_count_t>(std::ssize(numbers), (1 << 16) / format_.channels);
    block_.resize(wanted * format_.channels);
    const sf_count_t frames = sf_readf_double(sound_.get(), block_.data(), wanted);
    for (sf_count_t i = 0; i < frames; ++i) numbers[i] = block_[i * format_.channels + channel_];
    samples_ += frames;
    // A decoder may go on past damage, with samples lost.
    if (sf_error(sound_.get()) != 0) damage_ = text(" (", sf_strerror(sound_.get()), ")");
    if (frames > 0) return frames;
    const bool is_known = format_.frames < SF_COUNT_MAX && !hides_end_;
    const bool is_cut = chunks_.is_cut || (is_known && samples_ < format_.frames);
    const bool has_rest = chunks_.samples.empty() && file_.place() + 1024 < file_.size();
    if (has_rest) chunks_.unread = std::max(chunks_.unread, file_.size() - file_.place());
    if (is_cut || !damage_.empty()) {
      const char* const how = is_cut ? ", fewer than its header says" : "";
      ends_early(text("it ends after ", samples_, " samples", how, damage_), request_, info);
    }
    info.note_if(chunks_.unread > 0, chunks_.unread, " more bytes are not read");
    return 0;
  }

 private:
  void open(InputFile file) {
    static constexpr auto self = [](void* own) { return static_cast<AudioSource*>(own); };
    static constexpr auto size = [](void* own) -> sf_count_t { return self(own)->file_.size(); };
    static constexpr auto tell = [](void* own) -> sf_count_t { return self(own)->file_.place(); };
    const auto seek = [](sf_count_t offset, int from, void* own) -> sf_count_t {
      if (from != SEEK_SET) offset += from == SEEK_END ? size(own) : tell(own);
      if (offset < 0 || (from == SEEK_END && self(own)->hides_end_)) return -1;
      return self(own)->file_.seek(offset).place();
    };
    const auto read = [](void* to, sf_count_t count, void* own) -> sf_count_t {
      try {
        return self(own)->file_.read(std::span(static_cast<char*>(to), count));
      } catch (const std::runtime_error& error) {
        self(own)->damage_ = text(" (", error.what(), ")");
        return 0;
      }
    };
    SF_VIRTUAL_IO calls{size, seek, read, nullptr, tell};
    file_ = std::move(file);
    sound_.reset(sf_open_virtual(&calls, SFM_READ, &format_, this));
    if (!sound_) refuse("libsndfile cannot read it: ", sf_strerror(nullptr));
  }

  InputFile file_;
  SignalRequest request_;
  Chunks chunks_;
  SF_INFO format_{};
  std::string damage_;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound_{nullptr, sf_close};
  std::int64_t channel_ = 0, samples_ = 0;
  bool hides_end_ = false;
  std::vector<double> block_;
};

}  // namespace

Signal open_audio(InputFile file, const SignalRequest& request) {
  return std::make_unique<AudioSource>(without_tags(std::move(file)), request);
}

}  // namespace cli
