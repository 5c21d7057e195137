project(
  'crossfft', 'cpp', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20', 'c_std=c99', 'buildtype=release', 'pkgconfig.relocatable=true',
    # Most of a small file's compiling goes on the standard library, so files share that work.
    'unity=on', 'unity_size=24',
  ],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')

# g++ stops inlining once a large unit has grown by 40%, which would slow a unity build's small calls.
if cpp.get_id() == 'gcc'
  add_project_arguments('--param=inline-unit-growth=1000', language: 'cpp')
endif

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

internal_code = {'include_directories': includes, 'gnu_symbol_visibility': 'inlineshidden', 'pic': true}

subdir('core')
subdir('backends/simd')
subdir('backends/fftw')
subdir('backends/cuda')
subdir('routes')
subdir('dispatch')
subdir('plan')
subdir('spectral')
subdir('interop/c')

internals = static_library(
  'crossfft-internals', sources,
  cpp_args: defines + cpp.get_supported_arguments('-fno-semantic-interposition'),
  dependencies: dependencies,
  link_whole: [support, simd],
  kwargs: internal_code,
)

# Tests and benchmarks reach the hooks that the shared library hides.
internals_dep = declare_dependency(link_with: internals, dependencies: dependencies, include_directories: includes)

# The libraries are made here so that they lie side by side, as they do once installed.
soversion = '0'
installed = {'version': meson.project_version(), 'soversion': soversion, 'install': true}
exports = meson.current_source_dir() / 'api/crossfft.map'

# Never unloaded, since its worker threads and exit handlers stay.
crossfft = shared_library(
  'crossfft',
  link_whole: internals,
  dependencies: dependencies,
  link_args: ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete'],
  link_depends: exports,
  kwargs: installed,
)
crossfft_dep = declare_dependency(link_with: crossfft, include_directories: public_includes)
meson.override_dependency('crossfft', crossfft_dep)

# For libraries that are loaded into programs that may bring another C++ runtime.
own_runtime = ['-static-libstdc++', '-static-libgcc']
if not cpp.links('int start() { throw 0; }', args: own_runtime + ['-shared', '-fPIC'], name: 'a static C++ runtime')
  own_runtime = []
endif

if has_fftw
  subdir('interop/fftw3')
  drop_in = shared_library(
    'crossfft-fftw3', drop_in_sources,
    cpp_args: [
      '-DCROSSFFT_FFTW_LIBDIR="@0@"'.format(fftw_libdir),
      '-DCROSSFFT_LIBRARY="libcrossfft.so.@0@"'.format(soversion),
    ],
    include_directories: includes,
    link_with: support,
    dependencies: [fftw_headers, dependency('dl'), dependency('threads')],
    link_args: own_runtime + ['-Wl,--version-script=' + drop_in_exports, '-Wl,-z,nodelete'],
    link_depends: [drop_in_exports, crossfft],
    override_options: ['unity=off'],  # one header is compiled in two precisions
    kwargs: installed,
  )
  drop_in_dep = declare_dependency(link_with: drop_in, dependencies: fftw_headers)
  meson.override_dependency('crossfft-fftw3', drop_in_dep)
endif

subdir('interop/mpi')
if mpi.found()
  crossfft_mpi = shared_library(
    'crossfft-mpi', mpi_sources,
    link_with: support,
    dependencies: [crossfft_dep, mpi_for_cpp, dependency('dl'), dependency('threads')],
    gnu_symbol_visibility: 'inlineshidden',
    link_args: '-Wl,--version-script=' + exports,
    link_depends: exports,
    include_directories: includes,
    install_rpath: '$ORIGIN',
    kwargs: installed,
  )
  mpi_dep = declare_dependency(link_with: crossfft_mpi, dependencies: [crossfft_dep, mpi_for_cpp])
  meson.override_dependency('crossfft-mpi', mpi_dep)
endif

# A sanitized library needs its runtime in the interpreter too.
has_python = get_option('wheel') or (get_option('python') != '' and get_option('b_sanitize') == 'none')
if has_python
  subdir('interop/python')
endif

# Neither library has a pkg-config file everywhere. The compiler is asked directly, since Meson keeps
# a "no" from has_header even after the header is installed.
builds = {}
foreach part, header : {'cli': 'CLI/CLI.hpp', 'tests': 'doctest/doctest.h'}
  probe = run_command(cpp.cmd_array(), get_option('cpp_args'), '-M', '-include', header, '-xc++', '/dev/null', check: false)
  wanted = get_option(part).disable_auto_if(meson.is_subproject())
  builds += {part: wanted.require(probe.returncode() == 0, error_message: header + ' was not found').allowed()}
endforeach

subdir('packaging')
subdir('cli')

# For the tests, examples and benchmarks.
maths = cpp.find_library('m')
fftw_mpi = dependency('', required: false)
if has_fftw
  fftw_mpi = cpp.find_library('fftw3_mpi', dirs: fftw_libdir, required: false)
endif
fftw_mpi = declare_dependency(
  compile_args: '-DCROSSFFT_HAS_FFTW_MPI=@0@'.format(fftw_mpi.found().to_int()),
  dependencies: [fftw_mpi, fftw_system],
)

if builds['tests']
  subdir('examples')
  subdir('tests')
endif
if get_option('benchmarks')
  subdir('bench')
endif

summary({
  'CPU': 'simd, and ' + fftw_summary,
  'GPU': has_cuda ? 'cuFFT, CUDA ' + nvcc_release : 'none: no CUDA toolkit is used',
}, section: 'Backends')
summary({'MPI': mpi.found(), 'Python': has_python, 'Command': has_command, 'Tests': builds['tests']}, section: 'Parts', bool_yn: true)
