# These two depend on nothing else here, and the libraries in interop/ compile them too.
affinity_source = files('affinity.cpp')
limits_source = files('limits.cpp')

sources += affinity_source + limits_source + files(
  'failure.cpp',
  'fork.cpp',
  'host.cpp',
  'host_kernels.cpp',
  'layout.cpp',
  'overlap.cpp',
  'problem.cpp',
  'race.cpp',
  'remap.cpp',
  'split.cpp',
  'streaming.cpp',
  'thread_pool.cpp',
  'tiling.cpp',
  'untangling.cpp',
  'validate.cpp',
)
