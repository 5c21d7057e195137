# These need nothing else of the library, so the drop-in, the MPI library and the command link them too.
support = static_library(
  'crossfft-support',
  'system/affinity.cpp',
  'system/failure.cpp',
  'system/limits.cpp',
  'system/timing.cpp',
  kwargs: internal_code,
)

sources += files(
  'kernels/host_kernels.cpp',
  'kernels/nontemporal_copy.cpp',
  'kernels/real_butterflies.cpp',
  'kernels/remap.cpp',
  'problem/layout.cpp',
  'problem/overlap.cpp',
  'problem/problem.cpp',
  'problem/split.cpp',
  'problem/tiling.cpp',
  'problem/validate.cpp',
  'system/fork.cpp',
  'system/host.cpp',
  'system/thread_pool.cpp',
  'table.cpp',
)
