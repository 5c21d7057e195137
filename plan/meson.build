sources += files(
  'bins.cpp',
  'error.cpp',
  'many.cpp',
  'memory.cpp',
  'one_call.cpp',
  'operands.cpp',
  'plan_cache.cpp',
  'plan_handle.cpp',
  'plan_state.cpp',
  'system.cpp',
  'task.cpp',
)
