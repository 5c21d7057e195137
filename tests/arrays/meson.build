# These take long to compile, so sanitized builds leave them out.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

# Each one's folder of headers, one header in it, and what it links. Debian's package of OpenCV's
# core has no pkg-config file.
other_libraries = {
  'eigen': ['/usr/include/eigen3', 'Eigen/Core', []],
  'xtensor': ['/usr/include', 'xtensor/xarray.hpp', []],
  'opencv': ['/usr/include/opencv4', 'opencv2/core.hpp', ['-lopencv_core']],
}
array_sources = ['fftn.cpp', 'indexed.cpp', 'plans.cpp']
array_libraries = []
array_flags = {}
foreach name, library : other_libraries
  if fs.exists(library[0] / library[1])
    search = '-idirafter' + library[0]
    array_sources += name + '.cpp'
    array_libraries += declare_dependency(compile_args: search, link_args: library[2])
    array_flags += {name: [search, '-DHAS_' + name.to_upper()]}
  else
    test('arrays-' + name, find_program('sh'), args: ['-c', 'echo it is not installed; exit 77'], suite: 'arrays')
  endif
endforeach

array_tests = executable(
  'test-arrays', array_sources,
  include_directories: includes,
  link_with: [harness, reference],
  dependencies: [crossfft_dep, array_libraries, dependency('threads')],
  override_options: quickly,
)
test('arrays', array_tests, suite: 'arrays', kwargs: tap)
test(
  'arrays-simulated', array_tests, depends: simulated_library, suite: 'arrays',
  kwargs: tap + {'env': settings + {'LD_PRELOAD': simulated_library.full_path(), 'CROSSFFT_POLICY': 'gpu'}},
)

# The compilers differ in how they word an error, which one library is enough to show.
foreach compiler, names : {'g++': other_libraries.keys(), 'clang++': ['eigen']}
  arguments = [files('refused.py'), compiler]
  foreach name : names
    arguments += array_flags.get(name, [])
  endforeach
  test('refused-by-' + compiler, find_program('python3'), args: arguments, suite: 'arrays', kwargs: tap)
endforeach
