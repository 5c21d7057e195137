has_command = builds['cli']
if not has_command
  subdir_done()
endif

sndfile = dependency('sndfile', include_type: 'system', required: get_option('audio'))
cairo = dependency('cairo', include_type: 'system', required: get_option('plots'))

magic = dependency('libmagic', include_type: 'system', required: get_option('magic'))
libarchive = dependency('libarchive', include_type: 'system', required: get_option('archives'))
zlib = dependency('zlib', include_type: 'system', required: get_option('archives'))
matio = dependency('matio', include_type: 'system', required: get_option('matlab'))
reads = {
  'ARCHIVES': libarchive.found() and zlib.found(),
  'AUDIO': sndfile.found(),
  'MAGIC': magic.found(),
  'MATLAB': matio.found(),
}
reads_defines = []
foreach name, found : reads
  reads_defines += '-DCROSSFFT_HAS_@0@=@1@'.format(name, found.to_int())
endforeach

readers = static_library(
  'readers',
  'input/array.cpp',
  'input/binary.cpp',
  'input/file.cpp',
  'input/kinds.cpp',
  'input/sigmf.cpp',
  'input/source.cpp',
  'input/table/cells.cpp',
  'input/table/clock.cpp',
  'input/table/columns.cpp',
  'input/table/headings.cpp',
  'input/table/layout.cpp',
  'input/table/lines.cpp',
  'input/table/marks.cpp',
  'input/table/settings.cpp',
  'input/table/stamps.cpp',
  'input/table/table.cpp',
  'input/table/timeline.cpp',
  'wording.cpp',
  reads['ARCHIVES'] ? 'input/archive.cpp' : [],
  reads['AUDIO'] ? 'input/audio.cpp' : [],
  reads['MATLAB'] ? 'input/matlab.cpp' : [],
  cpp_args: reads_defines,
  include_directories: includes,
  dependencies: [boost, json, dependency('threads'), sndfile, magic, libarchive, zlib, matio],
)

# What parses arguments, prints, draws and waits. Optimising it would gain little and take minutes.
unoptimised = static_library(
  'unoptimised',
  'analysis/findings.cpp',
  'analysis/preview.cpp',
  'analysis/sources.cpp',
  'arguments.cpp',
  'commands/bench.cpp',
  'commands/explain.cpp',
  'commands/info.cpp',
  'commands/run.cpp',
  'commands/run_report.cpp',
  'commands/supervise.cpp',
  'commands/transform_spec.cpp',
  'commands/tune.cpp',
  'console.cpp',
  'json_answers.cpp',
  'output_file.cpp',
  'plot/terminal.cpp',
  cairo.found() ? ['plot/canvas.cpp', 'plot/crossover.cpp', 'plot/spectra.cpp', 'plot/spectrogram.cpp'] : 'plot/absent.cpp',
  cpp_args: [version_define, '-DCROSSFFT_DROP_IN="libcrossfft-fftw3.so.@0@"'.format(soversion), '-DCROSSFFT_HAS_DROP_IN=@0@'.format(has_fftw.to_int())],
  include_directories: includes,
  dependencies: [boost, json, cairo, dependency('dl')],
  override_options: ['optimization=0'],
)

# What touches every sample or bin. The linker keeps the first copy of an inline function that it
# meets, so all optimised code must come before the rest: link_whole puts the readers there.
command = executable(
  'crossfft',
  'analysis/analysis.cpp',
  'analysis/bins.cpp',
  'analysis/peaks.cpp',
  'analysis/powers.cpp',
  'analysis/recording.cpp',
  'analysis/response.cpp',
  'analysis/spectrogram.cpp',
  'analysis/spectrum.cpp',
  'commands/crossover.cpp',
  'commands/fft.cpp',
  'main.cpp',
  'plot/curve.cpp',
  'plot/picture.cpp',
  include_directories: includes,
  link_whole: readers,
  link_with: [unoptimised, support],
  dependencies: crossfft_dep,
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
install_man('crossfft.1')
