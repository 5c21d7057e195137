# A sanitized library needs its runtime in the program too, and would check the same text again.
if get_option('b_sanitize') == 'none'
  test(
    'docs', find_program('python3'),
    args: [files('snippets.py'), meson.project_source_root(), crossfft.full_path(), simulated_library.full_path()]
      + (has_fortran ? ['--fortran-object', fortran_object] : [])
      + (get_option('werror') ? ['--werror'] : []),
    depends: [crossfft, simulated_library],
    env: settings + {'CC': ' '.join(meson.get_compiler('c').cmd_array()), 'CXX': ' '.join(cpp.cmd_array())},
    protocol: 'tap', suite: 'docs', timeout: 900,
  )
endif
