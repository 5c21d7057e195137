exchange_sources = files('exchange.cpp', 'group.cpp')
mpi_sources = exchange_sources + files('node.cpp', 'plan.cpp', 'problem.cpp', 'program.cpp', 'schedule.cpp')

# MPI's own C++ bindings are obsolete, and would need a further library.
mpi = dependency('mpi', language: 'c', required: get_option('mpi'))
without_bindings = ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX']
mpi_for_cpp = declare_dependency(compile_args: without_bindings, dependencies: mpi.as_system())
