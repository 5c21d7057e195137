project(
  'crossfft', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release'],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')

public_includes = include_directories('api')
includes = [public_includes, include_directories('.')]

# Each layer adds to these.
sources = []
version_define = '-DCROSSFFT_VERSION="@0@"'.format(meson.project_version())
defines = [version_define]
# Meson does not always find a Boost of headers alone, which is all that PFR needs.
boost = dependency('boost', include_type: 'system', required: false)
cpp.has_header('boost/pfr.hpp', dependencies: boost, required: true)
dependencies = [dependency('threads'), boost]
json = dependency('nlohmann_json', include_type: 'system')
dependencies += json

subdir('core')
subdir('backends/fftw')
subdir('backends/cufft')
subdir('routes')
subdir('dispatch')
subdir('spectral')

internals = static_library(
  'crossfft-internals', sources,
  cpp_args: defines + cpp.get_supported_arguments('-fno-semantic-interposition'),
  dependencies: dependencies,
  include_directories: includes,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)

# Tests and benchmarks reach the hooks that the shared library hides.
internals_dep = declare_dependency(link_with: internals, dependencies: dependencies, include_directories: includes)

# Never unloaded, since its worker threads and exit handlers stay.
exports = meson.current_source_dir() / 'api/crossfft.map'
crossfft = shared_library(
  'crossfft',
  link_whole: internals,
  dependencies: dependencies,
  link_args: ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete'],
  link_depends: exports,
  version: meson.project_version(),
  install: true,
)
crossfft_dep = declare_dependency(link_with: crossfft, include_directories: public_includes)
meson.override_dependency('crossfft', crossfft_dep)

install_subdir('api/crossfft', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  libraries: crossfft,
  name: 'crossfft',
  description: 'One plan/execute FFT interface over FFTW and cuFFT',
)

subdir('cli')
# Ubuntu's doctest has no pkg-config file.
if cpp.has_header('doctest/doctest.h', required: get_option('tests').disable_auto_if(meson.is_subproject()))
  subdir('examples')
  subdir('tests')
endif
if get_option('benchmarks')
  subdir('bench')
endif

summary({
  'CPU': fftw_is_private ? 'FFTW, a private copy' : 'FFTW, shared with the program',
  'GPU': has_cuda ? 'cuFFT, CUDA ' + nvcc_release : 'none: no CUDA toolkit is used',
}, section: 'Backends')
