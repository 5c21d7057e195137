stored_profile = executable(
  'test-stored-profile', 'profile.cpp',
  cpp_args: '-DCROSSFFT_HAS_FFTW=@0@'.format(has_fftw.to_int()),
  link_with: harness,
  dependencies: internals_dep,
  override_options: quickly,
)
foreach release : fs.read('list').split()
  # With a GPU in sight, the profile would be of other hardware.
  profile = {'CROSSFFT_PROFILE': meson.current_source_dir() / release / 'profile.json', 'CUDA_VISIBLE_DEVICES': ''}
  test('profile-of-' + release, stored_profile, suite: 'cpu', kwargs: tap + {'env': settings + profile})
endforeach
