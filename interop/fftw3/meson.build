print_strings = executable('print-strings', 'print_strings.cpp', dependencies: fftw_system)
drop_in_sources = files('double.cpp', 'float.cpp', 'library.cpp', 'plans.cpp', 'real.cpp', 'request.cpp', 'settings.cpp', 'work.cpp')
drop_in_sources += custom_target(output: 'strings.cpp', command: print_strings, capture: true)
drop_in_exports = meson.current_source_dir() / 'exports.map'
