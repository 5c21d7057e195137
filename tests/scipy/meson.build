scipy_tests = executable(
  'test-scipy', 'main.cpp', 'oracle.cpp', 'spectra.cpp', 'transforms.cpp',
  include_directories: includes,
  link_with: harness,
  dependencies: [crossfft_dep, dependency('threads')],
  override_options: quickly,
)
foreach backend : ['cpu', 'gpu']
  test('scipy-' + backend, scipy_tests, suite: [backend, 'slow'], kwargs: tap + {'env': settings + {'CROSSFFT_POLICY': backend}})
endforeach
