from_c = executable(
  'test-c', 'check.c', 'filters.c', 'interface.c', 'spectral.c', 'streams.c', 'sums.c',
  include_directories: includes,
  dependencies: [crossfft_dep, maths, dependency('threads')],
  override_options: quickly,
)
on_simulated = {'env': settings + preloading + {'LD_PRELOAD': simulated_library.full_path()}}
test('c', from_c, suite: ['cpu', 'public'], kwargs: tap)
test('c-simulated', from_c, args: 'gpu', depends: simulated_library, suite: 'simulated', kwargs: tap + on_simulated)
test('c-gpu', from_c, args: 'gpu', suite: 'gpu', is_parallel: false, kwargs: tap)
