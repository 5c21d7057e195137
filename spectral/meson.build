sources += files(
  'welch.cpp',
  'window.cpp',
)
