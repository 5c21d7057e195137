# Unoptimised tests compile several times faster; the heavy work is in the references and the simulated device.
quickly = ['optimization=0']
harness = static_library('harness', 'support/check.cpp', include_directories: includes, override_options: quickly)
# For code that only judges the product, and takes twice as long to build and run when sanitized.
unsanitized = {'include_directories': includes, 'cpp_args': '-fno-sanitize=all'}
oracle = unsanitized + {'override_options': ['optimization=2']}
reference = static_library('reference', 'support/reference.cpp', 'support/spectral_reference.cpp', kwargs: oracle)
checked_plan = static_library('checked-plan', 'support/checked_plan.cpp', kwargs: oracle)

# No test reads the user's settings.
settings = {
  'CROSSFFT_POLICY': '',
  'CROSSFFT_ENGINE': '',
  'CROSSFFT_ISA': '',
  'CROSSFFT_LOG': '',
  'CROSSFFT_PROFILE': meson.current_build_dir() / 'no-profile.json',
  'CROSSFFT_TEST_SOURCES': meson.project_source_root(),
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}
common = {'env': settings, 'timeout': 900}
tap = common + {'protocol': 'tap'}

simulated = static_library(
  'simulated', 'simulated/capture.cpp', 'simulated/device.cpp', 'simulated/fft.cpp', 'simulated/launcher.cpp',
  'simulated/queues.cpp',
  include_directories: includes,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: ['optimization=1'],
)
simulated_library = shared_library(
  'crossfft-simulated', 'simulated/library.cpp',
  link_whole: [internals, simulated],
  dependencies: dependencies,
  include_directories: includes,
  gnu_symbol_visibility: 'inlineshidden',
  link_args: '-Wl,--version-script=' + exports,
)
preloading = {'ASAN_OPTIONS': 'verify_asan_link_order=0'}

routes = executable(
  'test-routes',
  '../bench/support/grid.cpp',
  'core/foundations.cpp',
  'core/limits.cpp',
  'dispatch/policies.cpp',
  'dispatch/recorded.cpp',
  'dispatch/tune.cpp',
  'dispatch/untuned.cpp',
  'products/elementwise.cpp',
  'products/weights.cpp',
  'routes/beyond_memory.cpp',
  'routes/faults.cpp',
  'routes/field_cases.cpp',
  'routes/graphs.cpp',
  'routes/huge.cpp',
  'routes/load.cpp',
  'routes/main.cpp',
  'routes/promises.cpp',
  'routes/random.cpp',
  'routes/second_engine.cpp',
  'routes/second_gpu.cpp',
  'routes/streams.cpp',
  'routes/tasks.cpp',
  'routes/transforms.cpp',
  'spectral/blocks.cpp',
  'spectral/filters.cpp',
  'spectral/fused.cpp',
  'spectral/spectra.cpp',
  'spectral/whole_signals.cpp',
  'support/generator.cpp',
  'support/graph.cpp',
  'support/signals.cpp',
  'support/targets.cpp',
  'support/instrumented.cpp',
  has_cuda ? 'cuda/status.cpp' : [],
  has_fftw ? 'dispatch/wisdom.cpp' : [],
  link_with: [harness, checked_plan, reference, simulated],
  dependencies: internals_dep,
  override_options: quickly,
)
# The CPU runs them on each engine and instruction set.
subjects = {'simulated': ['simulated', {}], 'gpu': ['gpu', {}]}
foreach name : instruction_set_names
  subjects += {name: ['cpu', {'CROSSFFT_ENGINE': 'simd', 'CROSSFFT_ISA': name}]}
endforeach
if has_fftw
  subjects += {'fftw': ['cpu', {'CROSSFFT_ENGINE': 'fftw'}]}
endif
test('once', routes, args: ['--backend=cpu', '-ts=once'], suite: 'cpu', priority: 1, kwargs: tap)
foreach name, subject : subjects
  backend = subject[0]
  flag = '--backend=' + backend
  chosen = tap + {'env': settings + subject[1]}
  # Each backend leaves out the suites that are not about it.
  others = {'cpu': ',device', 'simulated': ',hardware', 'gpu': ''}[backend]
  # Some tests watch the GPU's free memory, which another process would change.
  alone = chosen + {'is_parallel': backend != 'gpu', 'priority': backend == 'gpu' ? -1 : 1}
  # The narrower instruction sets share all but their kernels with the widest, and FFTW plans slowly.
  fewer = chosen
  if backend == 'cpu' and name != instruction_set_names[0] and get_option('b_sanitize') == 'none'
    fewer += {'env': chosen['env'] + {'CROSSFFT_TEST_CASES': '50'}}
  endif
  test('routes-' + name, routes, args: [flag, '-tse=threads,large,once' + others], suite: backend, kwargs: alone)
  test('large-' + name, routes, args: [flag, '-ts=large'], suite: [backend, 'large'], priority: 1, kwargs: fewer)
  test('threads-' + name, routes, args: [flag, '-ts=threads'], suite: [backend, 'threads'], kwargs: chosen)
endforeach

public = executable(
  'test-public',
  'public/decisions.cpp',
  'public/errors.cpp',
  'public/filters.cpp',
  'public/hosting.cpp',
  'public/interface.cpp',
  'public/main.cpp',
  'public/profiles.cpp',
  'public/spectral.cpp',
  has_fftw ? 'public/beside_fftw.cpp' : [],
  include_directories: includes,
  link_with: [harness, reference],
  dependencies: [crossfft_dep, fftw_system, dependency('threads')],
  override_options: quickly,
)
test('public', public, args: '-tse=threads', suite: ['cpu', 'public'], kwargs: tap)
if has_fftw
  test('threads-public', public, args: '-ts=threads', suite: ['cpu', 'threads'], kwargs: tap)
endif

subdir('arrays')
subdir('releases')
subdir('scipy')
subdir('simd')

subdir('c')
subdir('fortran')

process = executable(
  'test-process', 'public/process.cpp',
  include_directories: includes,
  link_with: harness,
  dependencies: [crossfft_dep, dependency('openmp', required: false), dependency('threads')],
  override_options: quickly,
)
test('process', process, suite: 'cpu', kwargs: tap)

static_storage = executable('test-static-storage', 'public/static_storage.cpp', dependencies: crossfft_dep, override_options: quickly)
foreach backend : ['cpu', 'gpu']
  test('static-storage-' + backend, static_storage, env: settings + {'CROSSFFT_POLICY': backend}, suite: backend)
endforeach

if has_cuda
  beside_cuda = executable(
    'test-beside-cuda', 'cuda/beside_cuda.cpp',
    include_directories: includes,
    link_with: harness,
    dependencies: [crossfft_dep, cuda_runtime, dependency('threads')],
    override_options: quickly,
  )
  test('beside-cuda', beside_cuda, suite: 'gpu', is_parallel: false, kwargs: tap)
endif

foreach name, example : examples
  test(name, example, suite: 'examples', kwargs: common)
endforeach

# A sanitized library needs its runtime in the program too.
if get_option('b_sanitize') == 'none'
  foreach way : ['pkg-config', 'cmake', 'contents']
    test(
      'installed-' + way, find_program('installed.sh'),
      args: [meson.global_build_root(), way],
      depends: [crossfft, has_fftw ? drop_in : [], has_command ? command : [], mpi.found() ? crossfft_mpi : []],
      env: settings + {'CC': ' '.join(meson.get_compiler('c').cmd_array()), 'CXX': ' '.join(cpp.cmd_array())},
      suite: 'packaging', timeout: 900, is_parallel: false,
    )
  endforeach
endif

if has_command
  launcher = static_library('launcher', 'command/run.cpp', dependencies: json, override_options: quickly, kwargs: unsanitized)
  command_tests = executable(
    'test-command',
    'command/binaries.cpp',
    'command/clocks.cpp',
    'command/containers.cpp',
    'command/diagnosis.cpp',
    'command/guesses.cpp',
    'command/machine.cpp',
    'command/messages.cpp',
    'command/outputs.cpp',
    'command/recordings.cpp',
    'command/signals.cpp',
    'command/tables.cpp',
    include_directories: includes,
    link_with: [harness, launcher],
    dependencies: [crossfft_dep, json, dependency('threads')],
    override_options: quickly,
  )
  command_settings = settings + {
    'CROSSFFT_TEST_COMMAND': command.full_path(),
    'CROSSFFT_TEST_PLOTS': cairo.found() ? '1' : '0',
  }
  foreach name, found : reads
    command_settings += {'CROSSFFT_TEST_' + name: found ? '1' : '0'}
  endforeach
  with_command = tap + {'depends': [command, has_fftw ? drop_in : []], 'env': command_settings}
  test('command', command_tests, args: '-tse=slow', suite: 'command', kwargs: with_command)
  test('command-slow', command_tests, args: '-ts=slow', suite: ['command', 'slow'], kwargs: with_command)
  if has_fftw
    subdir('fftw3')
  endif
endif

if mpi.found()
  subdir('mpi')
endif

subdir('python')
subdir('docs')
