array_sources = ['fftn.cpp', 'indexed.cpp', 'plans.cpp']
array_libraries = []

# The other libraries take long to compile, and would show nothing new when sanitized.
if get_option('b_sanitize') == 'none'
  # Each one's folder of headers, one header in it, and what it links. Debian's package of OpenCV's
  # core has no pkg-config file.
  other_libraries = {
    'eigen': ['/usr/include/eigen3', 'Eigen/Core', []],
    'xtensor': ['/usr/include', 'xtensor/xarray.hpp', []],
    'opencv': ['/usr/include/opencv4', 'opencv2/core.hpp', ['-lopencv_core']],
  }
  array_flags = []
  foreach name, library : other_libraries
    if fs.exists(library[0] / library[1])
      search = ['-idirafter' + library[0]]
      array_sources += name + '.cpp'
      array_libraries += declare_dependency(compile_args: search, link_args: library[2])
      array_flags += search + ['-DHAS_' + name.to_upper()]
    else
      test('arrays-' + name, find_program('sh'), args: ['-c', 'echo it is not installed; exit 77'], suite: 'arrays')
    endif
  endforeach

  foreach compiler : ['g++', 'clang++']
    test(
      'refused-by-' + compiler, find_program('python3'),
      args: [files('refused.py'), compiler, array_flags], suite: 'arrays', kwargs: tap,
    )
  endforeach
endif

array_tests = executable(
  'test-arrays', array_sources,
  link_with: [harness, reference],
  dependencies: [crossfft_dep, array_libraries, dependency('threads')],
  override_options: quickly,
  kwargs: unsanitized,
)
test('arrays', array_tests, suite: 'arrays', kwargs: tap)
test(
  'arrays-simulated', array_tests, depends: simulated_library, suite: 'arrays',
  kwargs: tap + {'env': settings + preloading + {'LD_PRELOAD': simulated_library.full_path(), 'CROSSFFT_POLICY': 'gpu'}},
)
