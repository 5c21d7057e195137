has_command = builds['cli']
if not has_command
  subdir_done()
endif

sndfile = dependency('sndfile', include_type: 'system', required: get_option('audio'))
cairo = dependency('cairo', include_type: 'system', required: get_option('plots'))

readers = static_library(
  'readers',
  'input/binary.cpp',
  'input/table/cells.cpp',
  'input/table/dialect.cpp',
  'input/file.cpp',
  'input/gaps.cpp',
  'input/table/headings.cpp',
  'input/table/lines.cpp',
  'input/npy.cpp',
  'input/raw.cpp',
  'input/table/settings.cpp',
  'input/source.cpp',
  'input/table/stamps.cpp',
  'input/table/table.cpp',
  'input/table/timeline.cpp',
  sndfile.found() ? 'input/audio.cpp' : 'input/audio_absent.cpp',
  include_directories: includes,
  dependencies: [json, sndfile],
)

command = executable(
  'crossfft',
  'commands/analysis.cpp',
  'commands/bench.cpp',
  'commands/crossover.cpp',
  'commands/explain.cpp',
  'commands/fft.cpp',
  'commands/info.cpp',
  'arguments.cpp',
  'console.cpp',
  'output_file.cpp',
  'plot/picture.cpp',
  'plot/terminal.cpp',
  'commands/run_report.cpp',
  'commands/run.cpp',
  'commands/spectrogram.cpp',
  'commands/spectrum.cpp',
  'commands/supervise.cpp',
  cairo.found() ? ['plot/canvas.cpp', 'plot/crossover.cpp', 'plot/spectra.cpp'] : 'plot/absent.cpp',
  cpp_args: [version_define, '-DCROSSFFT_DROP_IN="libcrossfft-fftw3.so.@0@"'.format(soversion)],
  include_directories: includes,
  link_with: readers,
  dependencies: [crossfft_dep, json, cairo, dependency('dl')],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
install_man('crossfft.1')
