message_sources = files('group.cpp', 'messages.cpp')
mpi_sources = message_sources + files(
  'exchange.cpp',
  'layout/boxes.cpp',
  'layout/division.cpp',
  'layout/problem.cpp',
  'layout/schedule.cpp',
  'layout/trips.cpp',
  'node.cpp',
  'plan.cpp',
  'program.cpp',
  'shared_memory.cpp',
  'state.cpp',
  'stores.cpp',
  'way.cpp',
)

mpi = dependency('', required: false)
if get_option('mpi').allowed()
  mpi = dependency('mpi', language: 'c', required: false)
  # Meson 1.0 does not look for MPICH.
  if not mpi.found()
    mpi = dependency('mpich', required: false)
  endif
endif
get_option('mpi').require(mpi.found(), error_message: 'neither Open MPI nor MPICH was found')

# MPI's own C++ bindings are obsolete, and would need a further library.
without_bindings = ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX']
mpi_for_cpp = declare_dependency(compile_args: without_bindings, dependencies: mpi.as_system())
