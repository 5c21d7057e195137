mpirun = find_program('mpirun', required: get_option('mpi'))
if not mpirun.found()
  subdir_done()
endif

mpi_tests = executable(
  'test-mpi',
  'boxes.cpp', 'collective.cpp', 'fftw_mpi.cpp', 'huge.cpp', 'many_cpus.cpp', 'ranks.cpp', 'transforms.cpp',
  'ways.cpp',
  message_sources,
  include_directories: includes,
  link_with: [harness, reference, support],
  dependencies: [mpi_dep, fftw_mpi, dependency('threads')],
  override_options: quickly,
  export_dynamic: true,
)

# For Open MPI: any number of ranks on this machine alone, in a container too. It leaks by design.
launched = {'suite': 'mpi', 'timeout': 900, 'is_parallel': false, 'env': settings + {
  'OMPI_ALLOW_RUN_AS_ROOT': '1',
  'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
  'OMPI_MCA_rmaps_base_oversubscribe': '1',
  'PRTE_MCA_rmaps_default_mapping_policy': ':oversubscribe',
  'OMPI_MCA_plm': 'isolated',
  'OMPI_MCA_oob_tcp_if_include': 'lo',
  'OMPI_MCA_pml': 'ob1',
  'OMPI_MCA_btl': 'self,vader',
  'ASAN_OPTIONS': 'detect_leaks=0:verify_asan_link_order=0',
}}
rank_counts = {'cpu': [1, 2, 3, 4], 'simulated': [2, 4], 'gpu': has_cuda ? [1, 2, 3, 4, 5, 6, 7, 8] : []}
if get_option('b_sanitize') != 'none'  # which makes them several times slower
  rank_counts += {'cpu': [4], 'simulated': [2]}
endif
foreach backend, counts : rank_counts
  program = backend == 'simulated' ? ['env', 'LD_PRELOAD=' + simulated_library.full_path(), mpi_tests] : [mpi_tests]
  foreach ranks : counts
    test(
      'mpi-@0@-@1@'.format(backend, ranks), mpirun,
      args: ['-n', ranks.to_string(), program, '--backend=' + (backend == 'cpu' ? 'cpu' : 'gpu')],
      depends: simulated_library, protocol: 'tap', kwargs: launched,
    )
  endforeach
endforeach
foreach ranks : ['1', '4']
  test('poisson-' + ranks, mpirun, args: ['-n', ranks, poisson_solver], kwargs: launched)
endforeach
