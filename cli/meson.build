has_command = cpp.has_header('CLI/CLI.hpp', required: get_option('cli'))
if not has_command
  subdir_done()
endif

sndfile = dependency('sndfile', include_type: 'system', required: get_option('audio'))
cairo = dependency('cairo', include_type: 'system', required: get_option('plots'))

command = executable(
  'crossfft',
  'bench.cpp',
  'crossover.cpp',
  'explain.cpp',
  'machine.cpp',
  'main.cpp',
  'output.cpp',
  'read_csv.cpp',
  'signal.cpp',
  'spectrum.cpp',
  'table.cpp',
  'terminal_plot.cpp',
  sndfile.found() ? 'read_audio.cpp' : 'read_audio_absent.cpp',
  cairo.found() ? 'crossover_plot.cpp' : 'crossover_plot_absent.cpp',
  cpp_args: version_define,
  include_directories: includes,
  dependencies: [crossfft_dep, json, sndfile, cairo],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
