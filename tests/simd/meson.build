simd_tests = executable(
  'test-simd', 'transforms.cpp',
  link_with: [harness, reference],
  dependencies: internals_dep,
  override_options: quickly,
)
foreach name : instruction_set_names
  forced = tap + {'env': settings + {'CROSSFFT_ISA': name}}
  test('simd-' + name, simd_tests, args: '-tse=large', suite: ['cpu', 'simd'], kwargs: forced)
  test('simd-large-' + name, simd_tests, args: '-ts=large', suite: ['cpu', 'large'], kwargs: forced)
endforeach

real_time = executable(
  'test-real-time', 'real_time.cpp',
  include_directories: includes,
  link_with: harness,
  dependencies: [crossfft_dep, dependency('dl')],
  export_dynamic: true,
  override_options: quickly,
)
test('real-time', real_time, suite: 'cpu', kwargs: tap)
