sources += files(
  'convolver.cpp',
  'framing.cpp',
  'inverse_stft.cpp',
  'plans.cpp',
  'segments.cpp',
  'stft.cpp',
  'welch.cpp',
  'window.cpp',
  'streaming/operations.cpp',
  'streaming/stream_state.cpp',
)
