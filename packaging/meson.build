# What finds an installed tree. All of it is relative, so that the tree can be moved.
install_subdir('../api/crossfft', install_dir: get_option('includedir'), exclude_files: mpi.found() ? [] : ['mpi.hpp'])

# Compiled modules suit only one compiler, so Fortran programs get the source. Each part uses those before it.
fortran_parts = []
foreach part : [
  'constants', 'structs', 'functions', 'outcomes', 'lists', 'views', 'buffers', 'settings', 'results', 'plans',
  'transforms', 'spectral', 'streams', 'crossfft',
]
  fortran_parts += files('../interop/fortran' / part + '.f90.in')
endforeach
fortran_module = configure_file(
  input: fortran_parts,
  output: 'crossfft.f90',
  command: [find_program('python3'), files('../interop/fortran/assemble.py'), '@INPUT@'],
  capture: true,
  install_dir: get_option('includedir') / 'crossfft',
)

pkgconfig = import('pkgconfig')
pkgconfig.generate(
  libraries: crossfft,
  name: 'crossfft',
  variables: 'fortran_module=${includedir}/crossfft/crossfft.f90',
  description: 'One plan/execute FFT interface for the CPU and the GPU',
)
if has_fftw
  pkgconfig.generate(
    libraries: drop_in,
    requires_private: 'fftw3',
    name: 'crossfft-fftw3',
    description: 'FFTW\'s interface, with crossfft\'s CPU engine or the GPU where they are faster',
  )
endif
if mpi.found()
  pkgconfig.generate(
    libraries: [crossfft_mpi, mpi],
    requires: 'crossfft',
    extra_cflags: without_bindings,
    name: 'crossfft-mpi',
    description: 'crossfft\'s transforms across the ranks of an MPI program',
  )
endif

cmake_dir = get_option('libdir') / 'cmake/crossfft'
configure_file(
  input: 'crossfftConfig.cmake.in',
  output: 'crossfftConfig.cmake',
  configuration: {
    'libdir': get_option('prefix') / get_option('libdir'),
    'includedir': get_option('prefix') / get_option('includedir'),
    'soversion': soversion,
    'fftw_includedir': has_fftw ? fftw_system[0].get_variable(pkgconfig: 'includedir') : '',
  },
  format: 'cmake@',
  install_dir: cmake_dir,
)
configure_file(
  input: 'crossfftConfigVersion.cmake.in',
  output: 'crossfftConfigVersion.cmake',
  configuration: {'version': meson.project_version()},
  format: 'cmake@',
  install_dir: cmake_dir,
)
