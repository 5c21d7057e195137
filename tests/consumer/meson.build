# A user's project. tests/subproject.sh copies it out of the checkout, with the examples that it names.
project('consumer', 'c', 'cpp', default_options: 'cpp_std=c++20')

maths = meson.get_compiler('c').find_library('m')
foreach source, name : {'spaced_signals.cpp': 'crossfft', 'tones_in_c.c': 'crossfft', 'only_fftw.c': 'crossfft-fftw3'}
  test(source, executable(source.split('.')[0], source, dependencies: [dependency(name), maths]))
endforeach
