# These two depend on nothing else here, and the libraries in interop/ compile them too.
affinity_source = files('system/affinity.cpp')
limits_source = files('system/limits.cpp')

sources += affinity_source + limits_source + files(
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
  'system/failure.cpp',
  'system/fork.cpp',
  'system/host.cpp',
  'system/thread_pool.cpp',
  'system/timing.cpp',
)
