sources += files(
  'failure.cpp',
  'fork.cpp',
  'host.cpp',
  'layout.cpp',
  'overlap.cpp',
  'problem.cpp',
  'race.cpp',
  'remap.cpp',
  'split.cpp',
  'thread_pool.cpp',
  'tiling.cpp',
  'validate.cpp',
)
