python = import('python').find_installation(get_option('python'), pure: false)
nanobind_root = run_command(python, '-c', 'import nanobind; print(*nanobind.__path__)', check: true).stdout().strip()
nanobind_headers = declare_dependency(
  compile_args: ['-isystem', nanobind_root / 'include', '-isystem', nanobind_root / 'ext/robin_map/include'],
  dependencies: python.dependency().as_system(),
)
# -O3 would take twice as long here, and gain nothing.
lightly = get_option('optimization') == '3' ? ['optimization=2'] : []
nanobind = static_library(
  'nanobind', nanobind_root / 'src/nb_combined.cpp',
  cpp_args: ['-w', '-fno-strict-aliasing', '-DNDEBUG', '-DNB_COMPACT_ASSERTIONS'],
  dependencies: nanobind_headers,
  gnu_symbol_visibility: 'hidden',
  override_options: lightly + 'unity=off',
  pic: true,
)
bindings = static_library(
  'bindings', 'arrays.cpp', 'gil.c', 'module.cpp', 'plans.cpp', 'settings.cpp', 'streams.cpp',
  cpp_args: [version_define, '-DCROSSFFT_CUDA_RELEASE="@0@"'.format(has_cuda ? nvcc_release.split('.')[0] : '')],
  dependencies: [dependencies, nanobind_headers],
  override_options: lightly,
  kwargs: internal_code,
)
# The module holds the whole library, and shows none of it to another copy in the process.
python_exports = meson.current_source_dir() / 'exports.map'
extension = {
  'link_whole': bindings,
  'dependencies': [dependencies, nanobind_headers],
  'link_args': own_runtime + ['-Wl,--version-script=' + python_exports, '-Wl,-z,nodelete'],
  'link_depends': python_exports,
}
subdir('crossfft')
