if not has_fftw
  error('the benchmarks compare with FFTW, so they cannot be built with -Dfftw=disabled')
endif

fixture = static_library('fixture', 'support/fixture.cpp', 'support/grid.cpp', include_directories: includes, link_with: support)
alone = {'include_directories': includes, 'link_with': fixture}

with_cli11 = cpp.get_supported_arguments('-Wno-restrict')  # g++ 12 misreads CLI11's strings
with_mkl = alone + {'cpp_args': with_cli11, 'dependencies': [crossfft_dep, fftw_system, dependency('dl')]}
executable('bench-cpu', 'cpu.cpp', 'peers/mkl.cpp', 'peers/fftw.cpp', kwargs: with_mkl)
executable('bench-whole-run', 'whole_run.cpp', 'peers/mkl.cpp', kwargs: with_mkl)
executable('bench-spectral', 'spectral.cpp', dependencies: crossfft_dep, kwargs: alone)
executable('bench-accuracy', 'accuracy.cpp', '../tests/support/reference.cpp', dependencies: crossfft_dep, kwargs: alone)

# The others compare with cuFFT.
if not has_cuda
  subdir_done()
endif

cufft = cpp.find_library('cufft', dirs: cuda_libdir)
peers = shared_library(
  'peers', 'peers/cufft.cpp', 'peers/fftw.cpp',
  custom_target(input: 'peers/products.cu', output: 'products.o', depfile: 'products.d', command: nvcc_command),
  include_directories: includes,
  dependencies: [fftw_system, cuda_runtime, cufft],
  link_args: '-Wl,--exclude-libs,ALL',
)
common = {'include_directories': includes, 'link_with': [fixture, peers]}

executable('bench-fused', 'fused.cpp', dependencies: crossfft_dep, kwargs: common)
executable('bench-overhead', 'overhead.cpp', dependencies: crossfft_dep, kwargs: common)
executable('bench-drop-in', 'drop_in.cpp', dependencies: [crossfft_dep, drop_in_dep, dependency('dl')], include_directories: includes, link_with: fixture)
cufftw = [cuda_runtime, cpp.find_library('cufftw', dirs: cuda_libdir)]
executable('fftw-program', 'fftw_program.c', dependencies: [fftw_system, maths])
executable('cufftw-program', 'fftw_program.c', c_args: '-DCUFFTW', dependencies: [cufftw, maths])
if mpi.found()
  executable('bench-mpi', 'mpi.cpp', dependencies: [mpi_dep, fftw_mpi, cuda_runtime], include_directories: includes, link_with: fixture)
endif
if fftw_is_private
  executable('bench-cufftw', 'cufftw.cpp', dependencies: [crossfft_dep, cufftw], include_directories: includes, link_with: fixture)
endif

# These force routes, so they hold the library's objects, and must not lend its FFTW to the peers.
foreach name : ['dispatch', 'limits']
  executable('bench-' + name, name + '.cpp', cpp_args: with_cli11, dependencies: internals_dep, link_args: '-Wl,--exclude-libs,ALL', kwargs: common)
endforeach
