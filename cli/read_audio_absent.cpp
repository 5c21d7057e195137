#include <stdexcept>

#include "cli/signal.hpp"

cli::Signal cli::read_audio(const SignalRequest& /*request*/) {
  throw std::runtime_error(
      "this command was built without libsndfile, which reads recordings; install libsndfile1-dev "
      "and rebuild");
}
