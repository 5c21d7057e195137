sources += files(
  'failure.cpp',
  'fork.cpp',
  'host.cpp',
  'layout.cpp',
  'overlap.cpp',
  'problem.cpp',
  'remap.cpp',
  'thread_pool.cpp',
  'tiling.cpp',
  'validate.cpp',
)
