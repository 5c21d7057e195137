sources += files(
  'convolver.cpp',
  'inverse_stft.cpp',
  'plans.cpp',
  'segments.cpp',
  'stft.cpp',
  'stream.cpp',
  'streams.cpp',
  'sweep.cpp',
  'welch.cpp',
  'window.cpp',
)
