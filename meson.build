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
defines = ['-DCROSSFFT_VERSION="@0@"'.format(meson.project_version())]
dependencies = [dependency('threads')]

subdir('core')
subdir('backends/fftw')
subdir('backends/cufft')

internals = static_library(
  'crossfft-internals', sources,
  cpp_args: defines,
  dependencies: dependencies,
  include_directories: includes,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true,
)
