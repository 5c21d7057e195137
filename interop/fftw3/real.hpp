// Finds the functions of the real FFTW, whose names the drop-in has taken.
#pragma once

#include <atomic>
#include <string>

namespace crossfft::fftw3 {

enum class Library { base, threads };

/// From the FFTW that the program has loaded, or else the system's. If there is none the program
/// ends, as it would have at its start.
void* find_real(const char* name, Library library);

/// The real function behind `ours`. It takes no lock, which a forked child might find held.
template <auto ours>
decltype(ours) real(const char* name, Library library = Library::base) {
  static constinit std::atomic<void*> found{nullptr};
  if (found == nullptr) found = find_real(name, library);
  return reinterpret_cast<decltype(ours)>(found.load());
}

/// FFTW's functions cannot return errors, so they go to stderr.
void warn(const std::string& message);
[[noreturn]] void give_up(const std::string& message);

}  // namespace crossfft::fftw3
