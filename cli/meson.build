has_command = builds['cli']
if not has_command
  subdir_done()
endif

sndfile = dependency('sndfile', include_type: 'system', required: get_option('audio'))
cairo = dependency('cairo', include_type: 'system', required: get_option('plots'))

readers = static_library(
  'readers',
  'input/binary.cpp',
  'input/cells.cpp',
  'input/dialect.cpp',
  'input/file.cpp',
  'input/gaps.cpp',
  'input/headings.cpp',
  'input/lines.cpp',
  'input/npy.cpp',
  'input/raw.cpp',
  'input/settings.cpp',
  'input/source.cpp',
  'input/stamps.cpp',
  'input/table.cpp',
  'input/timeline.cpp',
  sndfile.found() ? 'input/audio.cpp' : 'input/audio_absent.cpp',
  include_directories: includes,
  dependencies: [json, sndfile],
)

command = executable(
  'crossfft',
  'analysis.cpp',
  'bench.cpp',
  'crossover.cpp',
  'explain.cpp',
  'fft.cpp',
  'machine.cpp',
  'main.cpp',
  'output.cpp',
  'output_file.cpp',
  'plot/picture.cpp',
  'plot/terminal.cpp',
  'report.cpp',
  'run.cpp',
  'spectrogram.cpp',
  'spectrum.cpp',
  'supervise.cpp',
  cairo.found() ? ['plot/canvas.cpp', 'plot/crossover.cpp', 'plot/spectra.cpp'] : 'plot/absent.cpp',
  cpp_args: [version_define, '-DCROSSFFT_DROP_IN="libcrossfft-fftw3.so.@0@"'.format(soversion)],
  include_directories: includes,
  link_with: readers,
  dependencies: [crossfft_dep, json, cairo, dependency('dl')],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
install_man('crossfft.1')
