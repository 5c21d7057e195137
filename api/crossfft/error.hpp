#pragma once

#include <crossfft/detail/export.hpp>
#include <stdexcept>
#include <string>

namespace crossfft {

/// Why a call failed.
enum class Errc { invalid_argument = 1, unsupported, no_device, out_of_memory, backend_failure };

/// What every failure throws. The message names the argument, its value and what would be right.
class CROSSFFT_API Error : public std::runtime_error {
 public:
  Error(Errc code, const std::string& message);
  ~Error() override;

  Errc code() const noexcept { return code_; }

 private:
  Errc code_;
};

}  // namespace crossfft
