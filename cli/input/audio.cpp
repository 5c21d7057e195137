#include <sndfile.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include "cli/input/source.hpp"

namespace cli {
namespace {

/// The size that a file declares for a chunk, and the chunk's first bytes.
class Chunk {
 public:
  Chunk(SNDFILE* file, std::string_view name, bool big_endian) : big_endian_(big_endian) {
    SF_CHUNK_INFO info{};
    info.id_size = static_cast<unsigned>(name.copy(info.id, name.size()));
    const SF_CHUNK_ITERATOR* const found = sf_get_chunk_iterator(file, &info);
    if (found == nullptr || sf_get_chunk_size(found, &info) != SF_ERR_NO_ERROR) return;
    size_ = info.datalen;
    info.datalen = static_cast<unsigned>(start_.size());
    info.data = start_.data();
    sf_get_chunk_data(found, &info);
  }

  std::uint64_t size() const { return size_; }

  std::uint64_t number(std::size_t offset, std::size_t bytes) const {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes; ++i) {
      value = value << 8 | start_[offset + (big_endian_ ? i : bytes - 1 - i)];
    }
    return value;
  }

 private:
  bool big_endian_;
  std::uint64_t size_ = 0;
  std::array<unsigned char, 16> start_{};
};

/// libsndfile reads what there is of a damaged WAV file and does not say so; the header does.
std::uint64_t declared_frames(SNDFILE* file, const SF_INFO& info) {
  const int container = info.format & SF_FORMAT_TYPEMASK;
  const int coding = info.format & SF_FORMAT_SUBMASK;
  const bool is_wav =
      container == SF_FORMAT_WAV || container == SF_FORMAT_WAVEX || container == SF_FORMAT_RF64;
  if (!is_wav || coding > SF_FORMAT_ALAW) return info.frames == SF_COUNT_MAX ? 0 : info.frames;

  const bool big_endian = (info.format & SF_FORMAT_ENDMASK) == SF_ENDIAN_BIG;
  const Chunk format(file, "fmt ", big_endian);
  const std::uint64_t block_bytes = format.number(12, 2);
  if (block_bytes < std::max<std::uint64_t>((format.number(14, 2) + 7) / 8, 1) * info.channels) {
    throw std::runtime_error("its header's block size contradicts its channels and sample width");
  }
  if (container == SF_FORMAT_RF64) return Chunk(file, "ds64", false).number(8, 8) / block_bytes;
  // A program that wrote to a pipe could not go back to fill the size in, and left a mark.
  const std::uint64_t bytes = Chunk(file, "data", big_endian).size();
  constexpr std::array<std::uint64_t, 3> unknown{0xffffffff, 0x80000000, 0x7ffff000};
  const auto stands_for = [&](std::uint64_t mark) {
    return bytes <= mark && mark - bytes < block_bytes;
  };
  return std::any_of(unknown.begin(), unknown.end(), stands_for) ? 0 : bytes / block_bytes;
}

class AudioSource final : public Source {
 public:
  AudioSource(InputFile file, SignalRequest request)
      : file_(std::move(file)), request_(std::move(request)) {
    lseek(file_.descriptor(), 0, SEEK_SET);
    sound_.reset(sf_open_fd(file_.descriptor(), SFM_READ, &format_, SF_FALSE));
    if (!sound_) {
      throw std::runtime_error(std::string("libsndfile cannot read it: ") + sf_strerror(nullptr));
    }
    declared_ = declared_frames(sound_.get(), format_);
    channel_ = chosen_channel(request_, format_.channels, info());
    info().rate = format_.samplerate;
  }

  std::size_t read(std::span<double> numbers) override {
    constexpr sf_count_t most_numbers = 1 << 16;
    const sf_count_t wanted =
        std::min<sf_count_t>(std::ssize(numbers), most_numbers / format_.channels);
    block_.resize(wanted * format_.channels);
    const sf_count_t frames = sf_readf_double(sound_.get(), block_.data(), wanted);
    for (sf_count_t frame = 0; frame < frames; ++frame) {
      numbers[frame] = block_[frame * format_.channels + channel_];
    }
    samples_ += frames;
    // A decoder may go on past damage, with samples lost.
    if (sf_error(sound_.get()) != SF_ERR_NO_ERROR) damage_ = sf_strerror(sound_.get());
    if (frames > 0 || (samples_ >= declared_ && damage_.empty())) return frames;
    ends_early("it ends after " + std::to_string(samples_) + " samples" +
                   (samples_ < declared_ ? ", fewer than its header says" : "") +
                   (damage_.empty() ? "" : " (" + damage_ + ')'),
               request_, info());
    return 0;
  }

 private:
  InputFile file_;
  SignalRequest request_;
  SF_INFO format_{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound_{nullptr, sf_close};
  std::int64_t channel_ = 0;
  std::uint64_t declared_ = 0, samples_ = 0;
  std::string damage_;
  std::vector<double> block_;
};

}  // namespace

std::unique_ptr<Source> open_audio(InputFile file, const SignalRequest& request) {
  return std::make_unique<AudioSource>(std::move(file), request);
}

}  // namespace cli
