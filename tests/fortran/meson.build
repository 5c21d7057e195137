if has_fortran
  from_fortran = custom_target(
    input: ['checks.f90', 'transforms.f90', 'spectra.f90', 'main.f90', fortran_object, crossfft],
    output: 'test-fortran',
    command: compile_fortran + '-Wl,-rpath,$ORIGIN/../..',
    build_by_default: true,
  )
  launch = find_program('env')  # Meson runs a custom target only as an argument
  test('flow_in_fortran', launch, args: flow_in_fortran, suite: ['fortran', 'examples'], kwargs: common)
  test('fortran', launch, args: from_fortran, suite: ['fortran', 'cpu'], kwargs: tap)
  test(
    'fortran-simulated', launch, args: [from_fortran, 'gpu'], depends: simulated_library, suite: ['fortran', 'simulated'],
    kwargs: tap + on_simulated,
  )
  test('fortran-gpu', launch, args: [from_fortran, 'gpu'], suite: ['fortran', 'gpu'], is_parallel: false, kwargs: tap)
  test(
    'fortran-stop', find_program('sh'),
    args: ['-c', 'said=$("$0" stop 2>&1) && exit 1; echo "$said" | grep "crossfft: axes is"', from_fortran],
    suite: 'fortran', kwargs: common,
  )
  test(
    'fortran-layouts', find_program('python3'),
    args: [files('layouts.py'), meson.project_source_root(), gfortran.full_path(), meson.get_compiler('c').cmd_array()],
    suite: 'fortran', kwargs: common,
  )
  test(
    'installed-fortran', find_program('../installed.sh'),
    args: [meson.global_build_root(), 'fortran'],
    depends: [crossfft, has_fftw ? drop_in : [], has_command ? command : [], mpi.found() ? crossfft_mpi : []],
    suite: 'fortran', is_parallel: false, kwargs: common,
  )
elif get_option('b_sanitize') == 'none'  # a sanitized library needs its runtime in the program too
  test('fortran', find_program('echo'), args: '1..0 # SKIP no gfortran compiles for this machine', suite: 'fortran', kwargs: tap)
endif
