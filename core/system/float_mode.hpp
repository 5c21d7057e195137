// Rounding and flushing to zero, which each thread sets for itself.
#pragma once

#include <cfenv>

namespace crossfft::core {

inline femode_t float_mode() {
  femode_t mode;
  fegetmode(&mode);
  return mode;
}

/// Work that is done for another thread gives the bits that it would have got itself.
class FloatModeScope {
 public:
  explicit FloatModeScope(const femode_t* mode) { fesetmode(mode); }
  FloatModeScope(const FloatModeScope&) = delete;
  FloatModeScope& operator=(const FloatModeScope&) = delete;
  ~FloatModeScope() { fesetmode(&before_); }

 private:
  femode_t before_ = float_mode();
};

}  // namespace crossfft::core
