# C programs that know only fftw3.h: each linked to FFTW, and to the drop-in in its place.
in_c = {'include_directories': includes, 'override_options': ['optimization=1']}
clients = [executable('fftw-fortran', 'fortran.c', dependencies: fftw_system, kwargs: in_c)]
foreach precision, flags : {'double': [], 'float': ['-DSINGLE']}
  client_code = static_library('client-' + precision, 'client.c', 'planners.c', 'sums.c', c_args: flags, dependencies: fftw_headers, kwargs: in_c)
  foreach name, library : {'fftw-': fftw_system, 'fftw-linked-': drop_in_dep}
    clients += executable(name + precision, link_whole: client_code, dependencies: [library, maths, dependency('threads')], kwargs: in_c)
  endforeach
  clients += executable('fftw-copies-' + precision, 'copies.c', 'sums.c', c_args: flags, dependencies: [drop_in_dep, maths], kwargs: in_c)
endforeach
listener = executable('listener', 'listener.c')

drop_in_tests = executable(
  'test-drop-in', 'arbiter.cpp', 'drop_in.cpp', 'supervision.cpp',
  include_directories: includes,
  link_with: [harness, launcher],
  dependencies: [crossfft_dep, json, dependency('threads')],
  override_options: quickly,
)
test(
  'drop-in', drop_in_tests,
  depends: [clients, command, drop_in, listener, simulated_library],
  env: command_settings + preloading + {
    'CROSSFFT_TEST_CLIENTS': meson.current_build_dir(),
    'CROSSFFT_TEST_SIMULATED': simulated_library.full_path(),
  },
  protocol: 'tap', suite: 'drop-in', timeout: 900,
)
