#include <sndfile.h>

#include <array>
#include <limits>
#include <memory>
#include <stdexcept>

#include "cli/signal.hpp"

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
  // A program that wrote to a pipe could not go back to fill the size in.
  const std::uint64_t bytes = Chunk(file, "data", big_endian).size();
  return bytes == std::numeric_limits<std::uint32_t>::max() ? 0 : bytes / block_bytes;
}

}  // namespace

Signal read_audio(const SignalRequest& request) {
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(
      sf_open(request.path.c_str(), SFM_READ, &info), sf_close);
  if (!file) {
    throw std::runtime_error(std::string("libsndfile cannot read it: ") + sf_strerror(nullptr));
  }
  const std::uint64_t declared = declared_frames(file.get(), info);
  const std::int64_t channel = request.channel.value_or(1);
  if (channel > info.channels) {
    throw std::runtime_error("--channel is " + std::to_string(channel) + ", but the file has " +
                             std::to_string(info.channels));
  }

  Signal signal{{}, info.samplerate};
  if (info.channels > 1) {
    signal.source = "channel " + std::to_string(channel) + " of " + std::to_string(info.channels);
  }
  // Block by block, so that no size in the header is trusted for allocation.
  constexpr sf_count_t block_frames = 1024;
  std::vector<double> block(block_frames * info.channels);
  for (sf_count_t frames = 0;
       (frames = sf_readf_double(file.get(), block.data(), block_frames)) > 0;) {
    for (sf_count_t frame = 0; frame < frames; ++frame) {
      signal.samples.push_back(block[frame * info.channels + channel - 1]);
    }
  }
  if (signal.samples.size() < declared && !request.allow_truncated) {
    throw std::runtime_error("it ends after " + std::to_string(signal.samples.size()) +
                             " samples, fewer than its header says; --allow-truncated uses those");
  }
  return signal;
}

}  // namespace cli
