// Finds the functions of the real FFTW, whose names the drop-in has taken.
#pragma once

#include <string>

namespace crossfft::fftw3 {

enum class Library { base, threads };

/// From the FFTW that the program has loaded, or else the system's. If there is none the program
/// ends, as it would have at its start.
void* find_real(const char* name, Library library);

/// The real function behind `ours`.
template <auto ours>
decltype(ours) real(const char* name, Library library = Library::base) {
  static const auto found = reinterpret_cast<decltype(ours)>(find_real(name, library));
  return found;
}

/// FFTW's functions cannot return errors, so they go to stderr.
void warn(const std::string& message);
[[noreturn]] void give_up(const std::string& message);

}  // namespace crossfft::fftw3
