#include "interop/fftw3/real.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

namespace crossfft::fftw3 {
namespace {

void* in_file(const std::string& file, int mode, const char* name) {
  void* const handle = dlopen(file.c_str(), RTLD_LAZY | mode);  // never closed
  return handle != nullptr ? dlsym(handle, name) : nullptr;
}

}  // namespace

void* find_real(const char* name, Library library) {
  Dl_info next{};
  if (void* const found = dlsym(RTLD_NEXT, name); found != nullptr && dladdr(found, &next) != 0) {
    dlopen(next.dli_fname, RTLD_LAZY | RTLD_NOLOAD);  // so that it outlasts a plug-in that needs it
    return found;
  }

  // A module of Python or Octave keeps its libraries to itself, out of RTLD_NEXT's sight.
  const std::string base = std::string_view(name).starts_with("fftwf") ? "libfftw3f" : "libfftw3";
  const std::string file = base + (library == Library::threads ? "_threads.so.3" : ".so.3");
  void* found = in_file(base + ".so.3", RTLD_NOLOAD, name);
  if (found == nullptr) found = in_file(file, RTLD_NOLOAD, name);
  if (found == nullptr) found = in_file(base + "_omp.so.3", RTLD_NOLOAD, name);
  if (found == nullptr) found = in_file(file, 0, name);
  if (found == nullptr) found = in_file(CROSSFFT_FFTW_LIBDIR "/" + file, 0, name);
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
