examples = {}
foreach name : [
  'choose_backend',
  'deblur',
  'heat_solver',
  'in_place_layout',
  'radar_front_end',
  'range_doppler',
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
