#include <stdexcept>

#include "cli/input/source.hpp"

namespace cli {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real reader keeps the file
std::unique_ptr<Source> open_audio(InputFile /*file*/, const SignalRequest& /*request*/) {
  throw std::runtime_error(
      "this command was built without libsndfile, which reads WAV and FLAC; install "
      "libsndfile1-dev and rebuild");
}

}  // namespace cli
