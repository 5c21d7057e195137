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

# Not as a language of Meson's, which would give it the flags of C++, its sanitizers and unity builds.
gfortran = find_program('gfortran', required: false)
has_fortran = gfortran.found() and get_option('b_sanitize') == 'none' and not meson.is_cross_build()
if has_fortran
  compile_fortran = [
    gfortran, '-std=f2018', '-Wall', '-Wextra', get_option('werror') ? '-Werror' : [], '-fcheck=bounds',
    '-I', meson.current_build_dir(), '-J', '@OUTDIR@', '@INPUT@', '-o', '@OUTPUT@',
  ]
  fortran_object = custom_target(input: fortran_module, output: 'crossfft.o', command: compile_fortran + '-c')
  flow_in_fortran = custom_target(
    input: ['flow_in_fortran.f90', fortran_object, crossfft],
    output: 'flow_in_fortran',
    command: compile_fortran + '-Wl,-rpath,$ORIGIN/..',
    build_by_default: true,
  )
endif

if mpi.found()
  poisson_solver = executable('poisson_solver', 'poisson_solver.cpp', dependencies: mpi_dep)
endif
