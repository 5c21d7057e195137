// Takes the backend's place in a build without FFTW.
#include "backends/fftw/engine.hpp"

namespace crossfft::fftw {

core::CpuEngine* engine() { return nullptr; }

}  // namespace crossfft::fftw
