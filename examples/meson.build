examples = {}
foreach name : [
  'choose_backend',
  'in_place_layout',
  'radar_front_end',
  'real_round_trip',
  'single_transform',
  'spaced_signals',
  'spectrum_and_filter',
  'streaming_loop',
]
  examples += {name: executable(name, name + '.cpp', dependencies: crossfft_dep)}
endforeach

examples += {'tones_in_c': executable('tones_in_c', 'tones_in_c.c', dependencies: [crossfft_dep, maths])}

if mpi.found()
  poisson_solver = executable('poisson_solver', 'poisson_solver.cpp', dependencies: mpi_dep)
endif

if has_cuda
  kernels = custom_target(input: 'heat_solver.cu', output: 'heat_solver.o', depfile: 'heat_solver.d', command: nvcc_command)
  examples += {'heat_solver': executable(
    'heat_solver', 'heat_solver.cpp', kernels,
    include_directories: includes,
    dependencies: [crossfft_dep, cuda_runtime, dependency('threads')],
  )}
endif
