#include <sndfile.h>

#include <memory>
#include <sstream>
#include <stdexcept>

#include "cli/signal.hpp"

namespace cli {
namespace {

/// libsndfile reads what there is of a damaged file, and mentions the damage only in its log.
bool log_corrects(SNDFILE* file, std::string_view field) {
  std::string log(1 << 14, '\0');
  log.resize(sf_command(file, SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size())));
  std::istringstream lines(log);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with(field) && line.find("should be") != std::string::npos) return true;
  }
  return false;
}

}  // namespace

Signal read_audio(const SignalRequest& request) {
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open(request.path.c_str(), SFM_READ, &info), sf_close);
  if (!file) throw std::runtime_error(std::string("libsndfile cannot read it: ") + sf_strerror(nullptr));
  if (log_corrects(file.get(), "Block Align")) throw std::runtime_error("its header's block size contradicts its channels and sample width");
  const std::int64_t channel = request.channel.value_or(1);
  if (channel > info.channels) throw std::runtime_error("--channel is " + std::to_string(channel) + ", but the file has " + std::to_string(info.channels));

  Signal signal{{}, info.samplerate};
  if (info.channels > 1) signal.source = "channel " + std::to_string(channel) + " of " + std::to_string(info.channels);
  // Block by block, so that no size in the header is trusted for allocation.
  constexpr sf_count_t block_frames = 1024;
  std::vector<double> block(block_frames * info.channels);
  for (sf_count_t frames = 0; (frames = sf_readf_double(file.get(), block.data(), block_frames)) > 0;) {
    for (sf_count_t frame = 0; frame < frames; ++frame) signal.samples.push_back(block[frame * info.channels + channel - 1]);
  }
  const bool ends_early = std::ssize(signal.samples) < info.frames || log_corrects(file.get(), "data") || log_corrects(file.get(), "Riff size");
  if (ends_early && !request.allow_truncated) {
    throw std::runtime_error("it ends after " + std::to_string(signal.samples.size()) + " samples, fewer than its header says; --allow-truncated uses those");
  }
  return signal;
}

}  // namespace cli
