// doctest, and what every test adds to it.
#pragma once

#define DOCTEST_CONFIG_SUPER_FAST_ASSERTS
#include <doctest/doctest.h>

#include <crossfft/crossfft.hpp>
#include <functional>
#include <string>

namespace cf = crossfft;

namespace testing {

using c64 = std::complex<float>;
using c128 = std::complex<double>;

/// Reports the running test as skipped.
void skip(const std::string& reason);

/// Whether the library was built with FFTW.
inline bool has_fftw() { return cf::system_info().cpu_library.find("fftw") != std::string::npos; }
inline bool shares_fftw() {
  return cf::system_info().cpu_library.find("shared") != std::string::npos;
}

/// Runs the tests and prints TAP. With a reason, it reports them all as skipped instead.
int run_tests(int argc, char** argv, const std::string& reason_to_skip = {});

/// Why the instruction set that CROSSFFT_ISA names cannot run here; empty if it can.
inline std::string why_no_instruction_set() try {
  cf::system_info();
  return {};
} catch (const cf::Error& error) {
  return error.what();
}

inline bool says(const cf::Decision& decision, const std::string& words) {
  return decision.reason.find(words) != std::string::npos;
}

/// Checks that `call` throws that code, with `words` in its message.
void check_error(cf::Errc code, const std::string& words, const std::function<void()>& call);

inline void check_refused(const std::string& words, const std::function<void()>& call) {
  check_error(cf::Errc::invalid_argument, words, call);
}

/// The number in an environment variable, or `otherwise`.
std::int64_t setting(const char* name, std::int64_t otherwise);

/// Calls `test(seed)` for `usual_count` seeds, or those that the environment names.
void on_seeds(std::int64_t usual_count, const std::function<void(std::int64_t)>& test);

/// Runs `work` in a forked child. False if it returns false, throws, crashes or hangs.
bool succeeds_in_child(const std::function<bool()>& work);

/// Calls `work(0)` to `work(count - 1)` at once, each on a thread of its own.
void on_threads(int count, const std::function<void(int)>& work);

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

}  // namespace testing
