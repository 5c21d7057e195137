#include <crossfft/error.hpp>

namespace crossfft {

Error::Error(Errc code, const std::string& message) : std::runtime_error(message), code_(code) {}
Error::~Error() = default;

}  // namespace crossfft
