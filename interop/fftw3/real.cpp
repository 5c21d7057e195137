#include "interop/fftw3/real.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace crossfft::fftw3 {
namespace {

// By precision and Library. Each is opened only once, since a child that was forked while another
// thread was loading a library cannot open any. None is closed.
constinit std::array<std::array<std::atomic<void*>, 2>, 2> handles{};

}  // namespace

void* find_real(const char* name, Library library) {
  const bool is_float = std::string_view(name).starts_with("fftwf");
  std::atomic<void*>& kept = handles[is_float ? 1 : 0][static_cast<std::size_t>(library)];
  Dl_info next{};
  if (void* const found = dlsym(RTLD_NEXT, name); found != nullptr && dladdr(found, &next) != 0) {
    // So that it outlasts a plug-in that needs it.
    if (kept == nullptr) kept = dlopen(next.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    return found;
  }

  // A module of Python or Octave keeps its libraries to itself, out of RTLD_NEXT's sight.
  void* found = kept != nullptr ? dlsym(kept, name) : nullptr;
  const auto look_in = [&](const std::string& file, int mode) {
    void* const handle = found == nullptr ? dlopen(file.c_str(), RTLD_LAZY | mode) : nullptr;
    if (handle == nullptr) return;
    found = dlsym(handle, name);
    if (found != nullptr) kept = handle;
  };
  const std::string base = is_float ? "libfftw3f" : "libfftw3";
  const std::string file = base + (library == Library::threads ? "_threads.so.3" : ".so.3");
  look_in(base + ".so.3", RTLD_NOLOAD);
  look_in(file, RTLD_NOLOAD);
  look_in(base + "_omp.so.3", RTLD_NOLOAD);
  look_in(file, 0);
  look_in(CROSSFFT_FFTW_LIBDIR "/" + file, 0);
  if (found == nullptr) {
    give_up(std::string(name) + " needs " + file + " of FFTW 3.3.9 or later; install it");
  }
  dlerror();  // the failed attempts are not the program's
  return found;
}

void warn(const std::string& message) { std::fprintf(stderr, "crossfft: %s\n", message.c_str()); }

void give_up(const std::string& message) {
  warn(message);
  std::abort();
}

}  // namespace crossfft::fftw3
